/* Chooses what each client is told of, and how urgent each thing is to it. */
#ifndef AMBLE_NET_SERVER_RELEVANCE_H
#define AMBLE_NET_SERVER_RELEVANCE_H

#include "net/server/records.h"

/* Once in a tick, before any client's survey. */
amble_result amble_relevance_prepare(amble_net_server *server);

/* Brings the client's interests up to date. A failure leaves them as they were. Different clients
 * may be surveyed at once. */
amble_result amble_relevance_survey(const amble_net_server *server, uint32_t client,
                                    packet_scratch *scratch);

#endif
