/* Who owns whom. A client goes on steering a character until it hears that it has lost it, so
 * such ids are remembered, and the rest of its packets still count. */
#ifndef AMBLE_NET_SERVER_OWNERSHIP_H
#define AMBLE_NET_SERVER_OWNERSHIP_H

#include "net/server/records.h"

/* Gives it to that client, or to nobody, from whoever had it. */
void amble_ownership_transfer(amble_net_server *server, server_character *subject, uint32_t owner);

/* Makes room to remember that its owner has lost it, so that a tick need not. */
bool amble_ownership_prepare_loss(amble_net_server *server, const server_character *subject);

/* Call these as a character leaves the server, and before a new one is given its owner. */
void amble_ownership_end(amble_net_server *server, server_character *subject);
void amble_ownership_begin(amble_net_server *server, server_character *subject);

/* Null unless that client had a character with this id. */
former_character *amble_ownership_find_former(const server_peer *peer, uint32_t id);

/* After one of its packets: forgets those that it has stopped naming. */
void amble_ownership_expire(const endpoint *end, server_peer *peer);

#endif
