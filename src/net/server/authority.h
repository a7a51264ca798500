/* Epochs, switches, and the pushes and teleports that belong to an epoch. */
#ifndef AMBLE_NET_SERVER_AUTHORITY_H
#define AMBLE_NET_SERVER_AUTHORITY_H

#include "net/server/correction.h"

void amble_server_add_effect(amble_net_server *server, server_character *subject, effect record);

/* Applies the oldest `count` of the pending effects, or as many as there are. */
void amble_server_apply_effects(amble_net_server *server, server_character *subject,
                                uint32_t count);
void amble_server_release(amble_net_server *server, server_character *subject);

/* As a tick ends: carries out a switch, and starts an epoch if one is due. */
void amble_server_settle_authority(amble_net_server *server, server_character *subject);

#endif
