/* A headless server over ENet. It changes each player's mode every second and knocks it back now
 * and then. With --port 0 the system picks a free port. */
#include <stdio.h>

#include "level.h"

typedef struct game {
    demo_level level;
    amble_net_server *server;
    ENetHost *host;
    uint32_t joined_at[PLAYER_COUNT]; /* tick; 0 for an empty seat */
    bool someone_left;
} game;

static void on_correction(void *context, uint32_t id, amble_net_reason reason, uint32_t tick) {
    (void)context;
    if (reason >= AMBLE_NET_REASON_CLOCK)
        printf("server: tick %u, rejected player %u: %s\n", tick, id,
               amble_net_reason_name(reason));
}

static void create_server(game *state) {
    amble_net_def def = demo_net_def();
    def.on_correction = on_correction;
    state->level = demo_level_create();
    demo_check(amble_net_server_create(state->level.world, &def, &state->server));
    demo_check(amble_net_server_add_body(state->server, DECK_ID, state->level.deck,
                                         AMBLE_NET_BODY_SCRIPTED));
    for (uint32_t id = 1; id <= PLAYER_COUNT; id++) {
        amble_net_character_def character = demo_character_def(&state->level, id);
        demo_check(amble_net_server_add_character(state->server, &character));
    }
}

static void remove_player(game *state, uint32_t player) {
    amble_net_stats stats;
    amble_character_state character;
    demo_check(amble_net_server_get_stats(state->server, player, &stats, sizeof stats));
    demo_check(amble_character_get_state(state->level.world, state->level.characters[player - 1],
                                         &character, sizeof character));
    demo_report("server", &state->level, player, character.position, &stats);
    demo_check(amble_net_server_remove_client(state->server, player));
    state->joined_at[player - 1] = 0;
    state->someone_left = true;
}

static void handle_event(game *state, const ENetEvent *event) {
    uint32_t player = (uint32_t)(event->peer - state->host->peers) + 1;
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        demo_check(amble_net_server_add_client(state->server, player));
        demo_check(
            amble_net_server_set_authority(state->server, player, player, AMBLE_NET_PREDICT));
        state->joined_at[player - 1] = amble_net_server_get_tick(state->server) + 1;

    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        /* A packet that is refused has been counted, and needs nothing more. */
        amble_net_server_receive(state->server, player, event->packet->data,
                                 event->packet->dataLength);
        enet_packet_destroy(event->packet);
    } else if (state->joined_at[player - 1] != 0) {
        remove_player(state, player);
    }
}

static void apply_rules(game *state, uint32_t player, uint32_t ticks_played) {
    if (ticks_played % TICK_RATE == 0) {
        amble_net_mode mode = (AMBLE_NET_PREDICT + ticks_played / TICK_RATE) % 3;
        demo_check(amble_net_server_set_authority(state->server, player, player, mode));
    }
    if (ticks_played % (8 * TICK_RATE) == 5 * TICK_RATE / 4)
        demo_check(amble_net_server_push(state->server, player, (amble_vec3){4, 3, 0}));
}

static void run_tick(game *state) {
    uint32_t tick = amble_net_server_get_tick(state->server) + 1;
    for (uint32_t player = 1; player <= PLAYER_COUNT; player++)
        if (state->joined_at[player - 1] != 0)
            apply_rules(state, player, tick - state->joined_at[player - 1]);

    demo_level_step(&state->level, tick);
    demo_check(amble_net_server_tick(state->server));

    for (uint32_t player = 1; player <= PLAYER_COUNT; player++) {
        if (state->joined_at[player - 1] == 0)
            continue;
        unsigned char packet[AMBLE_NET_MAX_PACKET];
        size_t size;
        demo_check(amble_net_server_write(state->server, player, packet, sizeof packet, &size));
        demo_send(&state->host->peers[player - 1], packet, size);
    }
}

int main(int argc, char **argv) {
    demo_options options = demo_start(argc, argv);
    game state = {.host = enet_host_create(&options.address, PLAYER_COUNT, 1, 0, 0)};
    if (state.host == NULL)
        demo_fail("cannot listen on that address and port");
    state.host->checksum = enet_crc32;
    create_server(&state);
    printf("server: listening on port %u\n", (unsigned)state.host->address.port);

    while (demo_seconds() < options.seconds &&
           !(options.once && state.someone_left && state.host->connectedPeers == 0)) {
        ENetEvent event;
        for (enet_uint32 wait = 1; enet_host_service(state.host, &event, wait) > 0; wait = 0)
            handle_event(&state, &event);
        while (amble_net_server_get_tick(state.server) < demo_seconds() * TICK_RATE)
            run_tick(&state);
    }

    for (uint32_t player = 1; player <= PLAYER_COUNT; player++)
        enet_peer_disconnect_now(&state.host->peers[player - 1], 0);
    enet_host_destroy(state.host);
    amble_net_server_destroy(state.server);
    amble_world_destroy(state.level.world);
    return 0;
}
