/* One machine in a networked scene: the server, or a client. Network ids are the scene's indices
 * plus one, and client n plays character n. */
#ifndef TOOL_NET_PEER_H
#define TOOL_NET_PEER_H

#include "amble/net.h"
#include "scene/stage.h"

/* What every machine knows before it starts. */
typedef struct peer_rules {
    const scene *script;
    stage_options stage;
    double history;      /* s */
    uint32_t start_tick; /* network ticks spent before the scene, while clocks settle */
    uint32_t client_count;
    amble_net_mode first_mode;
} peer_rules;

typedef struct peer {
    const peer_rules *rules;
    stage live;
    amble_net_server *server; /* one of these two is null */
    amble_net_client *client;
    bool scene_started;
    bool callback_failed;
    problem callback_error;
} peer;

/* The peer and the rules must stay where they are. A failure leaves the peer to be destroyed. */
bool peer_create_server(peer *host, const peer_rules *rules, problem *error);
bool peer_create_client(peer *guest, const peer *host, problem *error);
void peer_destroy(peer *machine);

/* Adds the scene to the server, just before the scene's first tick. */
bool peer_start_server(peer *host, problem *error);
bool peer_tick_server(peer *host, problem *error);
bool peer_tick_client(peer *guest, uint32_t character, problem *error);

#endif
