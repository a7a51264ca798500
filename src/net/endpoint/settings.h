/* Defaults and checks for the defs. */
#ifndef AMBLE_NET_ENDPOINT_SETTINGS_H
#define AMBLE_NET_ENDPOINT_SETTINGS_H

#include "net/endpoint/endpoint.h"

amble_result amble_endpoint_init(endpoint *end, amble_world *world, const amble_net_def *def);
amble_result amble_endpoint_read_character_def(const endpoint *end,
                                               const amble_net_character_def *given,
                                               amble_net_character_def *def);

#endif
