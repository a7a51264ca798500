/* A client goes on steering a character until its game hears that it was removed. Such ids are
 * remembered, so that the rest of its packets still count. */
#ifndef AMBLE_NET_SERVER_REMOVED_H
#define AMBLE_NET_SERVER_REMOVED_H

#include "net/server/records.h"

/* Call these as a character leaves the server, and once one has been added. */
void amble_removed_remember(amble_net_server *server, const server_character *subject);
void amble_removed_replace(amble_net_server *server, server_character *subject);

/* Null unless that client had a character with this id. */
removed_character *amble_removed_find(const server_peer *peer, uint32_t id);

/* After one of its packets: forgets those that it has stopped naming. */
void amble_removed_expire(const endpoint *end, server_peer *peer);

#endif
