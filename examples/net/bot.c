/* A client over ENet. It runs in curves and jumps, then stands still for its last second. */
#include <math.h>
#include <stdio.h>

#include "demo.h"

typedef struct bot {
    demo_level level;
    amble_net_client *client;
    ENetHost *host;
    ENetPeer *server;
    uint32_t own_id; /* 0 until the server gives it a character */
    amble_net_view own_view;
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
}

static void create_client(bot *self) {
    amble_net_def def;
    amble_net_def_init(&def, sizeof def);
    def.tick_rate = TICK_RATE;
    self->level = demo_level_create();
    demo_check(amble_net_client_create(self->level.world, &def, &self->client));
    demo_check(amble_net_client_add_body(self->client, DECK_ID, self->level.deck,
                                         AMBLE_NET_BODY_SCRIPTED));
    for (uint32_t id = 1; id <= PLAYER_COUNT; id++) {
        amble_net_character_def character = demo_character_def(&self->level, id);
        demo_check(amble_net_client_add_character(self->client, &character));
    }
}

static void receive_packets(bot *self) {
    ENetEvent event;
    for (enet_uint32 wait = 1; enet_host_service(self->host, &event, wait) > 0; wait = 0) {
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
        double heading = 0.8 * tick / TICK_RATE;
        command.move = (amble_vec3){4 * cos(heading), 0, 4 * sin(heading)};
        command.jump = tick % 100 == 0;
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
        if (self->own_id == 0 || view.mode != self->own_view.mode)
            printf("bot: tick %u, mode %s\n", amble_net_client_get_tick(self->client),
                   amble_net_mode_name(view.mode));
        self->own_id = id;
        self->own_view = view;
    }
}

static void leave(bot *self) {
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
    bot self = {0};
    create_client(&self);
    connect_to(&self, &options.address);

    /* Counted in ticks, so that a busy machine cuts nothing short. */
    double ticks_left = options.seconds * TICK_RATE;
    double before = demo_seconds();
    while (ticks_left > 0) {
        receive_packets(&self);
        double now = demo_seconds();
        uint32_t due;
        demo_check(amble_net_client_advance(self.client, now - before, &due, NULL));
        before = now;
        for (uint32_t i = 0; i < due; i++)
            run_tick(&self, --ticks_left < TICK_RATE);
        look_around(&self);
    }

    amble_net_stats stats;
    demo_check(amble_net_client_get_stats(self.client, &stats, sizeof stats));
    demo_report("bot", &self.level, self.own_view.pose.position, &stats);
    leave(&self);
    return 0;
}
