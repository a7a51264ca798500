/* A client can be early through no fault of its own: a queue drains, or the server stalls. So one
 * that is early is told how far past a snapshot it may run, and only disobeying that is blamed. */
#ifndef AMBLE_NET_SERVER_CLOCK_CHECK_H
#define AMBLE_NET_SERVER_CLOCK_CHECK_H

#include "net/server/records.h"

/* For each packet that is taken, with the snapshot that it acknowledges. */
bool amble_clock_runs_fast(const endpoint *end, server_peer *peer, uint32_t snapshot_tick);

/* For the snapshot of this tick; 0 for none. */
uint32_t amble_clock_run_limit(const endpoint *end, const server_peer *peer);

#endif
