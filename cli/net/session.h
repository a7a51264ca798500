/* A server, its clients and the simulated links between them, run on one clock. */
#ifndef TOOL_NET_SESSION_H
#define TOOL_NET_SESSION_H

#include "net/comparison.h"
#include "net/peer.h"
#include "trace.h"

/* Each client is a whole world. The server plays any further characters itself. */
#define SESSION_MAX_CLIENTS 8

typedef struct session_options {
    int mode;
    double switch_every; /* s; 0 is never */
    double round_trip_ms, jitter_ms, loss_percent;
    uint64_t seed;
    stage_options stage;
} session_options;

/* Counts are sums over the clients; rates are those of the busiest. */
typedef struct session_result {
    uint32_t clients, switches;
    uint64_t corrections, rejections, missed_commands, stale_packets;
    double max_error; /* m */
    double bytes_up_per_second, bytes_down_per_second;
} session_result;

typedef struct session_seat {
    peer guest;
    amble_net_link *up, *down;
    amble_net_stats server_before, client_before; /* as the scene started */
} session_seat;

typedef struct session {
    const session_options *options;
    peer_rules rules;
    peer host;
    session_seat seats[SESSION_MAX_CLIENTS];
    comparison record;
    uint32_t switches;
} session;

/* The session must stay where it is. A failure leaves nothing to destroy. */
bool session_create(const scene *script, const session_options *options, session *game,
                    problem *error);
void session_destroy(session *game);
bool session_play(session *game, trace *csv, session_result *result, problem *error);

#endif
