/* What each client is known to have. */
#ifndef AMBLE_NET_SERVER_DELIVERY_H
#define AMBLE_NET_SERVER_DELIVERY_H

#include "net/server/records.h"

bool amble_delivery_confirmed(delivery *sent, const server_peer *peer);

/* Whether the client may lack this version. */
bool amble_delivery_needed(delivery *sent, const server_peer *peer, uint32_t version);

/* For the packet that is being written in this tick. */
void amble_delivery_note_sent(delivery *sent, const server_peer *peer, uint32_t tick);

#endif
