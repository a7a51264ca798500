/* Clients over ENet, each with a world and a socket of its own. They run in curves, jump and dash,
 * then stand still for their last second. */
#include <math.h>
#include <stdio.h>

#include "level.h"

typedef struct bot {
    demo_level level;
    amble_net_client *client;
    ENetHost *host;
    ENetPeer *server;
    uint32_t own_id; /* 0 until the server gives it a character */
    amble_net_view own_view;
    double ticks_left; /* not seconds, so that a busy machine cuts nothing short */
    double clock;      /* s */
    bool is_quiet;
} bot;

static void connect_to(bot *self, const ENetAddress *address) {
    /* A bot that plays on loopback listens only there. */
    ENetAddress local = {.host = address->host};
    bool loopback = ENET_NET_TO_HOST_32(address->host) >> 24U == 127;
    self->host = enet_host_create(loopback ? &local : NULL, 1, 1, 0, 0);
    if (self->host == NULL)
        demo_fail("cannot open a socket");
    self->host->checksum = enet_crc32;
    self->server = enet_host_connect(self->host, address, 1, 0);
    ENetEvent event;
    if (self->server == NULL || enet_host_service(self->host, &event, 5000) <= 0 ||
        event.type != ENET_EVENT_TYPE_CONNECT)
        demo_fail("no server answers at that address and port");
    enet_host_flush(self->host);
}

static void create_client(bot *self) {
    amble_net_def def = demo_net_def();
    self->level = demo_level_create();
    demo_check(amble_net_client_create(self->level.world, &def, &self->client));
    demo_check(amble_net_client_add_body(self->client, DECK_ID, self->level.deck,
                                         AMBLE_NET_BODY_SCRIPTED));
    for (uint32_t id = 1; id <= PLAYER_COUNT; id++) {
        amble_net_character_def character = demo_character_def(&self->level, id);
        demo_check(amble_net_client_add_character(self->client, &character));
    }
}

static void receive_packets(bot *self, enet_uint32 wait) {
    ENetEvent event;
    for (; enet_host_service(self->host, &event, wait) > 0; wait = 0) {
        if (event.type == ENET_EVENT_TYPE_DISCONNECT)
            demo_fail("the server has gone");
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            amble_net_client_receive(self->client, event.packet->data, event.packet->dataLength);
            enet_packet_destroy(event.packet);
        }
    }
}

static void run_tick(bot *self, bool resting) {
    uint32_t tick = amble_net_client_get_tick(self->client) + 1;
    amble_command command = {0};
    if (!resting) {
        double heading = 0.8 * tick / TICK_RATE + self->own_id;
        command.move = (amble_vec3){4 * cos(heading), 0, 4 * sin(heading)};
        command.jump = tick % 100 == 0;
        if (self->own_id != 0 && tick % 20 == 0)
            dasher_press(self->level.world, self->level.characters[self->own_id - 1]);
    }
    if (self->own_id != 0)
        demo_check(
            amble_net_client_set_command(self->client, self->own_id, &command, sizeof command));

    demo_level_step(&self->level, tick);
    demo_check(amble_net_client_tick(self->client));

    unsigned char packet[AMBLE_NET_MAX_PACKET];
    size_t size;
    demo_check(amble_net_client_write(self->client, packet, sizeof packet, &size));
    demo_send(self->server, packet, size);
}

/* A game would draw each view here. */
static void look_around(bot *self) {
    for (uint32_t id = 1; id <= PLAYER_COUNT; id++) {
        amble_net_view view;
        demo_check(amble_net_client_get_view(self->client, id, 1, &view, sizeof view));
        if (!view.owned)
            continue;
        if (!self->is_quiet && (self->own_id == 0 || view.mode != self->own_view.mode))
            printf("bot: tick %u, mode %s\n", amble_net_client_get_tick(self->client),
                   amble_net_mode_name(view.mode));
        self->own_id = id;
        self->own_view = view;
    }
}

static void run_frame(bot *self) {
    double now = demo_seconds();
    uint32_t due;
    demo_check(amble_net_client_advance(self->client, now - self->clock, &due, NULL));
    self->clock = now;
    for (uint32_t i = 0; i < due; i++)
        run_tick(self, --self->ticks_left < TICK_RATE);
    if (due > 0)
        look_around(self);
}

static void leave(bot *self) {
    if (self->own_id == 0)
        demo_fail("the server gave this bot no character");
    amble_net_stats stats;
    demo_check(amble_net_client_get_stats(self->client, &stats, sizeof stats));
    demo_report("bot", &self->level, self->own_id, self->own_view.pose.position, &stats);
    enet_peer_disconnect(self->server, 0);
    ENetEvent event;
    while (enet_host_service(self->host, &event, 2000) > 0 && event.type == ENET_EVENT_TYPE_RECEIVE)
        enet_packet_destroy(event.packet);
    enet_host_destroy(self->host);
    amble_net_client_destroy(self->client);
    amble_world_destroy(self->level.world);
}

int main(int argc, char **argv) {
    demo_options options = demo_start(argc, argv);
    static bot bots[PLAYER_COUNT];
    for (uint32_t i = 0; i < options.bots; i++) {
        bots[i] = (bot){.ticks_left = options.seconds * TICK_RATE, .is_quiet = i > 0};
        create_client(&bots[i]);
    }
    for (uint32_t i = 0; i < options.bots; i++)
        connect_to(&bots[i], &options.address);

    for (bool playing = true; playing;) {
        playing = false;
        for (uint32_t i = 0; i < options.bots; i++) {
            receive_packets(&bots[i], i == 0);
            run_frame(&bots[i]);
            playing = playing || bots[i].ticks_left > 0;
        }
    }
    for (uint32_t i = 0; i < options.bots; i++)
        leave(&bots[i]);
    return 0;
}
