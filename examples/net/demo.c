#include "demo.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double deck_turn_rate = 0.3; /* rad/s */

void demo_fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

void demo_check(amble_result result) {
    if (result != AMBLE_OK)
        demo_fail(amble_result_message(result));
}

static double parse_number(const char *text, double max, const char *complaint) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end != '\0' || !(number >= 0 && number <= max))
        demo_fail(complaint);
    return number;
}

demo_options demo_start(int argc, char **argv) {
    if (enet_initialize() != 0)
        demo_fail("ENet could not start");
    atexit(enet_deinitialize);
    enet_time_set(0);
    setvbuf(stdout, NULL, _IONBF, 0);

    demo_options options = {.address.port = 27960, .seconds = 10};
    const char *host = "127.0.0.1";
    for (int i = 1; i < argc; i++) {
        bool has_value = i + 1 < argc;
        if (strcmp(argv[i], "--once") == 0)
            options.once = true;
        else if (has_value && strcmp(argv[i], "--address") == 0)
            host = argv[++i];
        else if (has_value && strcmp(argv[i], "--port") == 0)
            options.address.port =
                (enet_uint16)parse_number(argv[++i], 65535, "--port must be from 0 to 65535");
        else if (has_value && strcmp(argv[i], "--seconds") == 0)
            options.seconds = parse_number(argv[++i], 1e6, "--seconds must be from 0 to 1000000");
        else
            demo_fail("options: [--address 127.0.0.1] [--port 27960] [--seconds 10] [--once]");
    }
    if (enet_address_set_host_ip(&options.address, host) != 0)
        demo_fail("--address must be an IPv4 address, such as 127.0.0.1");
    return options;
}

static amble_shape_id create_deck_shape(amble_world *world) {
    static const struct {
        amble_vec3 size, center;
    } boxes[] = {{{24, 1, 24}, {0, -0.5, 0}}, {{1, 4, 24}, {12, 2, 0}},
                 {{1, 4, 24}, {-12, 2, 0}},   {{24, 4, 1}, {0, 2, 12}},
                 {{24, 4, 1}, {0, 2, -12}},   {{4, 0.25, 4}, {0, 0.125, 0}}};
    enum { BOX_COUNT = sizeof boxes / sizeof boxes[0] };
    amble_shape_id parts[BOX_COUNT];
    amble_pose poses[BOX_COUNT];
    for (int i = 0; i < BOX_COUNT; i++) {
        demo_check(amble_shape_create_box(world, boxes[i].size, &parts[i]));
        poses[i] = (amble_pose){boxes[i].center, {0, 0, 0, 1}};
    }
    amble_shape_id deck;
    demo_check(amble_shape_create_compound(world, parts, poses, BOX_COUNT, &deck));
    return deck;
}

demo_level demo_level_create(void) {
    demo_level level;
    demo_check(amble_world_create(NULL, &level.world));

    amble_body_def deck;
    amble_body_def_init(&deck, sizeof deck);
    deck.shape = create_deck_shape(level.world);
    demo_check(amble_body_create(level.world, &deck, &level.deck));

    for (int i = 0; i < PLAYER_COUNT; i++) {
        amble_character_def def;
        amble_character_def_init(&def, sizeof def);
        def.position = (amble_vec3){2.5 * i - 9, 0, i == 0 ? 0 : -10};
        demo_check(amble_character_create(level.world, &def, &level.characters[i]));
    }
    return level;
}

static amble_quat deck_rotation(uint32_t tick) {
    double half_angle = deck_turn_rate * tick / TICK_RATE / 2;
    return (amble_quat){0, sin(half_angle), 0, cos(half_angle)};
}

void demo_level_step(const demo_level *level, uint32_t tick) {
    /* A client's tick can leap, and the deck must not be seen to travel all that way. */
    amble_vec3 origin = {0, 0, 0};
    amble_body_motion motion;
    demo_check(amble_body_get_motion(level->world, level->deck, &motion));
    amble_quat start = deck_rotation(tick - 1);
    if (fabs(motion.rotation.y - start.y) + fabs(motion.rotation.w - start.w) > 1e-9)
        demo_check(amble_body_teleport(level->world, level->deck, origin, start));

    demo_check(amble_body_move(level->world, level->deck, origin, deck_rotation(tick)));
    demo_check(amble_world_step(level->world, 1.0 / TICK_RATE));
}

amble_net_character_def demo_character_def(const demo_level *level, uint32_t id) {
    amble_net_character_def def;
    amble_net_character_def_init(&def, sizeof def);
    def.id = id;
    def.character = level->characters[id - 1];
    def.max_move_speed = 5;
    def.forbid_root_motion = true; /* this game has none, so a client that sends some is cheating */
    return def;
}

void demo_send(ENetPeer *peer, const void *bytes, size_t size) {
    if (size == 0)
        return;
    /* ENet takes a rise in the round trip for congestion, and would drop packets unsent. */
    if (peer->packetThrottleDeceleration != 0)
        enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                     ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
    /* Amble does its own ordering and repeating. */
    ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet != NULL && enet_peer_send(peer, 0, packet) != 0)
        enet_packet_destroy(packet);
}

double demo_seconds(void) {
    return enet_time_get() / 1000.0;
}

void demo_report(const char *who, const demo_level *level, amble_vec3 position,
                 const amble_net_stats *stats) {
    amble_body_motion deck;
    demo_check(amble_body_get_motion(level->world, level->deck, &deck));
    double angle = 2 * atan2(deck.rotation.y, deck.rotation.w);
    printf("%s: at %.3f %.3f on the deck, corrections %llu rejections %llu malformed %llu "
           "sent %llu B received %llu B\n",
           who, position.x * cos(angle) - position.z * sin(angle),
           position.x * sin(angle) + position.z * cos(angle),
           (unsigned long long)stats->corrections, (unsigned long long)stats->rejections,
           (unsigned long long)stats->packets_malformed, (unsigned long long)stats->bytes_sent,
           (unsigned long long)stats->bytes_received);
}
