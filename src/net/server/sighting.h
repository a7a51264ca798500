/* A client's word on where it drew its target, held to what an honest one could have drawn. */
#ifndef AMBLE_NET_SERVER_SIGHTING_H
#define AMBLE_NET_SERVER_SIGHTING_H

#include "net/server/records.h"

/* The believable foot that is nearest to the moment's. `truth` is the target in `shown_tick`. */
vec3 amble_sighting_believe(const amble_net_server *server, const server_character *subject,
                            const amble_net_moment *moment, double shown_tick, const stance *truth);

#endif
