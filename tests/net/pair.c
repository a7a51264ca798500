#include "pair.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        amble_result tried = (call);                                                               \
        if (tried != AMBLE_OK) {                                                                   \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

#define DT (1.0 / 60)

static amble_result create_end(pair_end *end, const amble_world_def *world) {
    TRY(amble_world_create(world, &end->world));
    amble_body_def deck;
    amble_body_def_init(&deck, sizeof deck);
    TRY(amble_shape_create_box(end->world, (amble_vec3){60, 1, 60}, &deck.shape));
    deck.kind = AMBLE_BODY_KINEMATIC;
    deck.position.y = -0.5;
    TRY(amble_body_create(end->world, &deck, &end->deck));
    for (int i = 0; i < PAIR_CHARACTERS; i++) {
        amble_character_def def;
        amble_character_def_init(&def, sizeof def);
        def.position.z = 4.0 * i;
        TRY(amble_character_create(end->world, &def, &end->characters[i]));
    }
    return AMBLE_OK;
}

static amble_result add_character(pair *p, uint32_t id) {
    static const uint32_t owners[PAIR_CHARACTERS] = {1, 1, 1, 2, 0};
    amble_net_character_def def;
    amble_net_character_def_init(&def, sizeof def);
    def.id = id;
    def.mode = (id - 1) % 3;
    def.interpolate = id == 5;
    def.character = p->guest.characters[id - 1];
    TRY(amble_net_client_add_character(p->client, &def));
    def.owner = owners[id - 1];
    def.character = p->host.characters[id - 1];
    return amble_net_server_add_character(p->server, &def);
}

amble_result pair_create(pair *p, const amble_world_def *world) {
    *p = (pair){0};
    TRY(create_end(&p->host, world));
    TRY(create_end(&p->guest, world));
    TRY(amble_body_set_velocity(p->host.world, p->host.deck, (amble_vec3){2, 0, 0},
                                (amble_vec3){0, 0.125, 0}));
    amble_net_def def;
    amble_net_def_init(&def, sizeof def);
    def.max_rewind = 0.25;
    TRY(amble_net_server_create(p->host.world, &def, &p->server));
    TRY(amble_net_client_create(p->guest.world, NULL, &p->client));
    TRY(amble_net_server_add_client(p->server, 1));
    TRY(amble_net_server_add_client(p->server, 2));
    TRY(amble_net_server_add_body(p->server, 1, p->host.deck, AMBLE_NET_BODY_REPLICATED));
    TRY(amble_net_client_add_body(p->client, 1, p->guest.deck, AMBLE_NET_BODY_REPLICATED));
    for (uint32_t id = 1; id <= PAIR_CHARACTERS; id++) {
        TRY(add_character(p, id));
    }
    return AMBLE_OK;
}

void pair_destroy(pair *p) {
    amble_net_server_destroy(p->server);
    amble_net_client_destroy(p->client);
    amble_world_destroy(p->host.world);
    amble_world_destroy(p->guest.world);
}

static amble_command command_for(uint32_t tick) {
    double way = tick / 40 % 2 == 0 ? 1 : -1;
    return (amble_command){
        .move = {3 * way, 0, 0}, .height = tick % 100 > 80 ? 1.2 : 0, .jump = tick % 90 == 25};
}

amble_result pair_tick_server(pair *p) {
    uint32_t tick = amble_net_server_get_tick(p->server) + 1;
    amble_command command = command_for(tick);
    TRY(amble_walker_set_command(p->host.world, p->host.characters[4], &command, sizeof command));
    if (tick % 60 == 20) {
        TRY(amble_net_server_push(p->server, 1, (amble_vec3){0, 4, 0}));
        TRY(amble_net_server_push(p->server, 3, (amble_vec3){0, 4, 0}));
    }
    if (tick % 60 == 40 || tick % 60 == 50) {
        TRY(amble_net_server_set_authority(p->server, 2, tick % 60 == 50, AMBLE_NET_FOLLOW_SERVER));
    }
    TRY(amble_world_step(p->host.world, DT));
    TRY(amble_net_server_tick(p->server));
    return amble_net_server_write(p->server, 1, p->down.bytes, sizeof p->down.bytes, &p->down.size);
}

amble_result pair_tick_client(pair *p) {
    uint32_t due;
    TRY(amble_net_client_advance(p->client, DT, &due, NULL));
    p->up.size = 0;
    for (; due > 0; due--) {
        amble_command command = command_for(amble_net_client_get_tick(p->client) + 1);
        for (uint32_t id = 1; id <= PAIR_CHARACTERS; id++) {
            TRY(amble_net_client_set_command(p->client, id, &command, sizeof command));
        }
        TRY(amble_world_step(p->guest.world, DT));
        TRY(amble_net_client_tick(p->client));
        TRY(amble_net_client_write(p->client, p->up.bytes, sizeof p->up.bytes, &p->up.size));
    }
    return AMBLE_OK;
}

static amble_result unless_stale(amble_result received) {
    return received == AMBLE_ERROR_PACKET_REJECTED ? AMBLE_OK : received;
}

amble_result pair_play(pair *p, int ticks) {
    for (; ticks > 0; ticks--) {
        TRY(pair_tick_server(p));
        if (p->down.size > 0) {
            TRY(unless_stale(amble_net_client_receive(p->client, p->down.bytes, p->down.size)));
        }
        TRY(pair_tick_client(p));
        if (p->up.size > 0) {
            TRY(unless_stale(amble_net_server_receive(p->server, 1, p->up.bytes, p->up.size)));
        }
    }
    return AMBLE_OK;
}
