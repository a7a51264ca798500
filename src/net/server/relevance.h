/* Chooses what each client is told of, and how urgent each thing is to it. */
#ifndef AMBLE_NET_SERVER_RELEVANCE_H
#define AMBLE_NET_SERVER_RELEVANCE_H

#include "net/server/records.h"

/* Brings the client's interests up to date. A failure leaves them as they were. */
amble_result amble_relevance_update(amble_net_server *server, uint32_t client);

#endif
