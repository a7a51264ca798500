#include "level.h"

#include <math.h>
#include <stdio.h>

static const double deck_turn_rate = 0.1; /* rad/s */

static amble_shape_id create_deck_shape(amble_world *world) {
    static const struct {
        amble_vec3 size, center;
    } boxes[] = {{{60, 1, 60}, {0, -0.5, 0}}, {{1, 4, 60}, {30, 2, 0}},
                 {{1, 4, 60}, {-30, 2, 0}},   {{60, 4, 1}, {0, 2, 30}},
                 {{60, 4, 1}, {0, 2, -30}},   {{4, 0.25, 4}, {0, 0.125, 0}}};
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
        int row = i / 8;
        level.characters[i] =
            dasher_create(level.world, (amble_vec3){6 * (i % 8) - 21, 0, 6 * row - 21});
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

amble_net_def demo_net_def(void) {
    amble_net_def def;
    amble_net_def_init(&def, sizeof def);
    def.tick_rate = TICK_RATE;
    def.max_clients = PLAYER_COUNT;
    def.relevance_radius = 15;
    return def;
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

void demo_report(const char *who, const demo_level *level, uint32_t id, amble_vec3 position,
                 const amble_net_stats *stats) {
    amble_body_motion deck;
    demo_check(amble_body_get_motion(level->world, level->deck, &deck));
    double angle = 2 * atan2(deck.rotation.y, deck.rotation.w);
    printf("%s: at %.3f %.3f on the deck, corrections %llu rejections %llu malformed %llu "
           "sent %llu B received %llu B; player %u dashed %u times\n",
           who, position.x * cos(angle) - position.z * sin(angle),
           position.x * sin(angle) + position.z * cos(angle),
           (unsigned long long)stats->corrections, (unsigned long long)stats->rejections,
           (unsigned long long)stats->packets_malformed, (unsigned long long)stats->bytes_sent,
           (unsigned long long)stats->bytes_received, id,
           dasher_count_dashes(level->world, level->characters[id - 1]));
}
