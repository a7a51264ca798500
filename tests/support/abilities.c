#include "support/abilities.h"

static void add_maybe_moving(scene *s, dice *d, amble_body_def def) {
    amble_vec3 velocity = random_within(d, 0.7);
    if (random_below(d, 2) == 0) {
        add_kinematic(s, def, velocity);
    } else {
        add_body(s, def);
    }
}

void add_random_attractions(scene *s, dice *d, double reach) {
    amble_body_def pool = block_def(s, vec(-2 * reach, -1, -2 * reach),
                                    random_in_box(d, vec(0, 0.5, 0), vec(reach, 3, reach)));
    pool.volume = AMBLE_VOLUME_WATER;
    pool.surface_velocity = random_below(d, 2) == 0 ? ZERO : horizontal(random_within(d, 1));
    add_maybe_moving(s, d, pool);

    amble_vec3 corner = random_in_box(d, vec(0.3 * reach, 1.2, 0), vec(0.6 * reach, 2.1, reach));
    add_block(s, vec(corner.x, 0, -reach), vec(reach, corner.y, corner.z));
    add_volume(s, AMBLE_VOLUME_LADDER, vec(corner.x - 0.2, 0, -reach), corner);

    for (int i = 0; i < 3; i++) {
        amble_vec3 size = random_in_box(d, vec(1, 0.05, 1), vec(reach, 0.5, reach));
        amble_body_def platform = shape_def(
            box_shape(s, size), random_in_box(d, vec(-reach, 0.1, -reach), vec(0, 1.6, reach)));
        platform.rotation = turn(AXIS_X, i == 0 ? random_between(d, -30, 30) : 0);
        platform.one_way = true;
        add_maybe_moving(s, d, platform);
    }
}

void choose_random_abilities(dice *d, amble_character_def *def) {
    def->mantle_height = random_below(d, 3) == 0 ? 0 : 1.2;
    def->air_braking = 4 * random_below(d, 2);
    def->project_on_landing = random_below(d, 2);
    def->impact_threshold = 2;
}

void choose_random_outline(dice *d, amble_character_def *def) {
    int kind = random_below(d, 4);
    def->shape = kind == LYING ? AMBLE_CHARACTER_CAPSULE : (amble_character_shape)kind;
    def->length = kind == LYING ? def->radius * random_between(d, 2, 5) : 0;
    def->resize_anchor = (amble_resize_anchor)random_below(d, 3);
    def->guard_ledges = random_below(d, 4) == 0;
    def->ground_hold = random_below(d, 2) == 0 ? 2 : 1e9;
}

static void start_random_move(const scene *s, dice *d, amble_character_id id, amble_body_id goal) {
    amble_timed_move_def def;
    amble_timed_move_def_init(&def, sizeof def);
    def.path = (amble_timed_path)random_below(d, 3);
    def.blend = (amble_timed_blend)random_below(d, 3);
    def.tag = 1 + (uint32_t)random_below(d, 2);
    def.duration = random_between(d, 0.2, 0.6);
    def.delay = random_below(d, 3) == 0 ? random_between(d, 0, 0.3) : 0;
    def.end_speed = 2 * random_below(d, 3);
    amble_vec3 vector = random_within(d, 2);
    def.vector = world_vector(s, random_below(d, 2) == 0 ? vector : horizontal(vector));
    if (def.path == AMBLE_PATH_TO) {
        def.vector = world_point(s, along(vector, AXIS_Y, 1));
        def.body = goal;
    }
    EXPECT_OK(amble_timed_move_start(s->world, id, &def));
}

void use_random_ability(const scene *s, dice *d, amble_character_id id, amble_body_id goal) {
    switch (random_below(d, 8)) {
    case 0:
        EXPECT_OK(amble_character_launch(s->world, id, world_vector(s, random_within(d, 7))));
        break;
    case 1:
        EXPECT_OK(amble_character_drop_through(s->world, id));
        break;
    case 2:
        EXPECT_OK(amble_character_set_mode(s->world, id, (amble_mode)random_below(d, 5)));
        break;
    case 3:
        EXPECT_OK(amble_character_set_mode(s->world, id, AMBLE_MODE_WALK));
        break;
    case 4:
        EXPECT_OK(amble_timed_move_stop(s->world, id, (uint32_t)random_below(d, 3)));
        break;
    default:
        start_random_move(s, d, id, goal);
    }
}
