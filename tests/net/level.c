#include "net/rig.h"

#define SHIP_SPEED 20.0     /* m/s */
#define SHIP_TURN_RATE 10.0 /* degrees/s */

typedef struct deck_parts {
    amble_shape_id shapes[32];
    amble_pose poses[32];
    uint32_t count;
} deck_parts;

static void add_box(amble_world *world, deck_parts *parts, amble_vec3 size, amble_vec3 center,
                    double tilt) {
    OK(amble_shape_create_box(world, size, &parts->shapes[parts->count]));
    parts->poses[parts->count++] = (amble_pose){center, turn(vec(0, 0, 1), tilt)};
}

static amble_shape_id create_deck_shape(amble_world *world) {
    deck_parts parts = {0};
    add_box(world, &parts, vec(42, 1, 42), vec(0, -0.5, 0), 0);
    for (int side = -1; side <= 1; side += 2) {
        add_box(world, &parts, vec(1, 12, 42), vec(20.5 * side, 6, 0), 0);
        add_box(world, &parts, vec(42, 12, 1), vec(0, 6, 20.5 * side), 0);
    }
    for (int step = 1; step <= 8; step++) {
        add_box(world, &parts, vec(8, 0.18 * step, 0.3), vec(-10, 0.09 * step, 6 + 0.3 * step), 0);
    }
    add_box(world, &parts, vec(8, 1.44, 4), vec(-10, 0.72, 10.55), 0);
    add_box(world, &parts, vec(8, 1, 6), vec(2, 0.5, 9), 20);
    add_box(world, &parts, vec(4, 1, 4), vec(14, 0.8, 15), 60);
    add_box(world, &parts, vec(3, 0.3, 3), vec(12, 0.15, 7), 0);
    add_box(world, &parts, vec(2, 1, 2), vec(-2, 0.5, 16), 0);
    add_box(world, &parts, vec(4, 0.2, 4), vec(-15, 1.6, 17), 0);
    add_box(world, &parts, vec(0.05, 4, 8), vec(10, 2, -15), 0);
    amble_shape_id deck;
    OK(amble_shape_create_compound(world, parts.shapes, parts.poses, parts.count, &deck));
    return deck;
}

/* A ship gathers way over its first two seconds, while its riders find their feet. */
static amble_pose deck_pose(const rig_options *options, uint32_t tick) {
    if (options->deck == FIXED_GROUND) {
        return options->place;
    }
    double time = tick / options->tick_rate;
    double sailed = time < 2 ? time * time / 4 : time - 1;
    double heading = SHIP_TURN_RATE * sailed;
    double radius = SHIP_SPEED / radians(SHIP_TURN_RATE);
    amble_vec3 position =
        vec(radius * (1 - cos(radians(heading))), 0, radius * sin(radians(heading)));
    double roll = options->deck == SHIP ? 5 * sin(sailed) : 0;
    amble_quat rotation = combine(turn(vec(0, 1, 0), heading), turn(vec(0, 0, 1), roll));
    return (amble_pose){out_of_frame(options->place, position),
                        combine(options->place.rotation, rotation)};
}

static void count_impulse(void *context, const amble_impulse *impulse) {
    rig_end *end = context;
    end->deck_impulses += impulse->character.index == end->characters[0].index;
}

void level_create(rig_end *end, const rig_options *options) {
    amble_world_def world;
    amble_world_def_init(&world, sizeof world);
    counting_allocator_attach(&end->allocator, &world);
    world.gravity = rotate(options->place.rotation, world.gravity);
    OK(amble_world_create(&world, &end->world));

    amble_body_def deck;
    amble_body_def_init(&deck, sizeof deck);
    deck.shape = create_deck_shape(end->world);
    deck.position = options->place.position;
    deck.rotation = options->place.rotation;
    deck.context = end;
    deck.take_impulse = count_impulse;
    OK(amble_body_create(end->world, &deck, &end->deck));

    if (options->furnish) {
        options->furnish(end);
    }
    for (uint32_t i = 0; i <= options->bystanders; i++) {
        amble_character_def def;
        amble_character_def_init(&def, sizeof def);
        uint32_t row = i / 25;
        amble_vec3 start = i == 0 ? options->start : vec(i % 25 - 18.0, 0, -4.0 - row);
        def.position = out_of_frame(options->place, start);
        def.solid = !options->ghosts;
        def.face_mode = options->play == ANALOG ? AMBLE_FACE_LOOK : AMBLE_FACE_MOTION;
        OK(amble_character_create(end->world, &def, &end->characters[i]));
        if (options->equip) {
            options->equip(end, end->characters[i]);
        }
    }
}

amble_body_id level_add_box(rig_end *end, amble_vec3 low, amble_vec3 high, bool sensor) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    OK(amble_shape_create_box(end->world, minus(high, low), &def.shape));
    def.position = times(plus(low, high), 0.5);
    def.sensor = sensor;
    amble_body_id box;
    OK(amble_body_create(end->world, &def, &box));
    return box;
}

void level_step(rig_end *end, const rig_options *options, uint32_t tick, bool move_deck) {
    if (move_deck && options->deck != FIXED_GROUND) {
        amble_pose from = deck_pose(options, tick - 1), to = deck_pose(options, tick);
        if (distance(rig_deck_pose(end).position, from.position) > 1e-6) {
            OK(amble_body_teleport(end->world, end->deck, from.position, from.rotation));
        }
        OK(amble_body_move(end->world, end->deck, to.position, to.rotation));
    }
    OK(amble_world_step(end->world, 1 / options->tick_rate));
}
