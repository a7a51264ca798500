/* What each end counts about a connection. */
#ifndef AMBLE_NET_ENDPOINT_STATS_H
#define AMBLE_NET_ENDPOINT_STATS_H

#include "net/endpoint/endpoint.h"

amble_result amble_stats_copy(const amble_net_stats *from, amble_net_stats *to, size_t size);

/* Counts a packet and what became of it, and passes the result on. */
amble_result amble_stats_count_packet(amble_net_stats *stats, size_t size, amble_result result,
                                      bool forbidden);
void amble_stats_add_round_trip(amble_net_stats *stats, double seconds);

/* Counts a full state and tells the game of it, unless it is only a switch. */
void amble_endpoint_report(const endpoint *end, amble_net_stats *stats, uint32_t id,
                           amble_net_reason reason, uint32_t tick);

#endif
