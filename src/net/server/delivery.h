/* What each client is known to have. */
#ifndef AMBLE_NET_SERVER_DELIVERY_H
#define AMBLE_NET_SERVER_DELIVERY_H

#include "net/server/records.h"

bool amble_delivery_confirmed(delivery *sent, const server_peer *peer);

/* Has everything sent to that client again. */
void amble_server_forget_deliveries(amble_net_server *server, uint32_t client);

#endif
