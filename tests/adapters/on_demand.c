/* A tick mirrors only what is close, and may be told of changes. Neither may show in play. */
#include "rig.h"

#define WALL V(0.2, 3, 6)

/* m from the capsule's centre with the defaults: half its height, a step, a tick at max_speed, and
 * `reach`. */
#define WITHIN_REACH (HEIGHT / 2 + 0.35 + 150.0 / 60 + 1)

enum { POLLED, ANNOUNCED, WHOLE_REACH, MODES };

static void use_mode(rig *r, int mode) {
    amble_host_def def;
    amble_host_def_init(&def, sizeof def);
    def.announces_changes = mode == ANNOUNCED;
    def.mirror_whole_reach = mode == WHOLE_REACH;
    EXPECT_OK(amble_host_destroy(r->host));
    r->physics.host = NULL;
    EXPECT_OK(native()->solver.create_host(r->physics.solver, r->world, &def, &r->physics.host));
    r->host = r->physics.host;
}

/* Takes the mode from the case, and returns the rest of it. */
static int begin(rig *r) {
    use_mode(r, r->case_index % MODES);
    return r->case_index / MODES;
}

static void announce(rig *r, amble_vec3 center, amble_vec3 size) {
    const amble_bounds bounds = {vector_add_scaled(center, size, -0.5),
                                 vector_add_scaled(center, size, 0.5)};
    if (r->case_index % MODES == ANNOUNCED) {
        EXPECT_OK(amble_host_announce(r->host, &bounds));
    }
}

static double ray_length(const rig *r, amble_vec3 from, amble_vec3 travel) {
    amble_hit hit;
    amble_bool found;
    EXPECT_OK(amble_world_cast_ray(r->world, from, travel, NULL, &hit, sizeof hit, &found));
    return found ? hit.distance : INFINITY;
}

static amble_character_def def_of_hero(rig *r) {
    amble_character_def def;
    EXPECT_OK(amble_character_get_def(r->world, r->hero, &def, sizeof def));
    def.context = r;
    return def;
}

static void calls_see_all_within_reach(rig *r) {
    const int call = begin(r);
    const double face = WITHIN_REACH - 0.05;
    add_floor(r);
    const uint32_t wall = add_block(r, V(face + 0.1, 1.5, 0), WALL);
    spawn(r, ZERO);
    run_for(r, 0.1);
    const amble_capsule ball = {V(face - 0.1, 1, 0), V(face - 0.1, 1, 0), 0.15};
    amble_bool found;
    switch (call) {
    case 0:
        EXPECT_NEAR(ray_length(r, V(0, 1, 0), V(5, 0, 0)), face, MILLIMETRE);
        break;
    case 1: /* from far off, and backwards */
        EXPECT_NEAR(ray_length(r, V(face + 300.2, 401, 0), V(-600, -800, 0)), 500, MILLIMETRE);
        break;
    case 2:
        EXPECT_OK(amble_world_find_penetration(r->world, &ball, NULL, NULL, 0, &found));
        EXPECT(found);
        break;
    case 3:
        EXPECT(amble_host_find_body(r->host, object_of(r, wall)).generation);
        break;
    case 4:
        EXPECT_OK(amble_character_teleport(r->world, r->hero, V(face - 0.1, SKIN, 0)));
        EXPECT_NEAR(state_of(r, r->hero).position.x, face - RADIUS - SKIN, SKIN);
        break;
    default:
        EXPECT_OK(amble_character_move(r->world, r->hero, V(6, 0, 0), 0, NULL));
        EXPECT_NEAR(state_of(r, r->hero).position.x, face - RADIUS - SKIN, MILLIMETRE);
        break;
    }
}

/* There are enough of them, and far enough apart, to be found by a grid. */
static void each_of_many_has_its_reach(rig *r) {
    begin(r);
    amble_vec3 feet[49];
    for (int i = 0; i < COUNT(feet); i++) {
        const int column = i % 7 - 3, row = i / 7 - 3;
        feet[i] = V(21.0 * column, 0, 19.0 * row);
        add_block(r, vector_add(feet[i], V(0, -0.5, 0)), V(2, 1, 2));
        add_block(r, vector_add(feet[i], V(4.1, 1.5, 0)), WALL);
        spawn(r, feet[i]);
    }
    run_for(r, 0.1);
    for (int i = 0; i < COUNT(feet); i++) {
        EXPECT_NEAR(ray_length(r, vector_add(feet[i], V(3.5, 1, 0)), V(1, 0, 0)), 0.5, MILLIMETRE);
    }
}

static void look_ahead(void *context, const amble_tick *tick) {
    rig *r = context;
    amble_hit hit = {0};
    amble_bool found;
    amble_world_cast_ray(tick->world, V(0, 1, 0), V(5, 0, 0), NULL, &hit, sizeof hit, &found);
    *(double *)r->data = hit.distance;
}

static void hook_sees_all_within_reach(rig *r) {
    static double distance;
    begin(r);
    add_floor(r);
    add_block(r, V(4.1, 1.5, 0), WALL);
    spawn(r, ZERO);
    run_for(r, 0.1);
    amble_character_def def = def_of_hero(r);
    def.after_update = look_ahead;
    r->data = &distance;
    EXPECT_OK(amble_character_set_def(r->world, r->hero, &def));
    step(r);
    EXPECT_NEAR(distance, 4, MILLIMETRE);
}

static amble_bool look_ahead_from_filter(void *context, const amble_filter_query *query) {
    (void)query;
    look_ahead(context, &(amble_tick){.world = ((rig *)context)->world});
    return true;
}

/* A query inside another is to the host as one on a second thread. */
static void overlapping_queries_are_served_from_the_next_tick(rig *r) {
    static double distance;
    add_floor(r);
    add_block(r, V(4.1, 1.5, 0), WALL);
    spawn(r, ZERO);
    amble_query_def nesting;
    amble_query_def_init(&nesting, sizeof nesting);
    nesting.filter = look_ahead_from_filter;
    nesting.context = r;
    r->data = &distance;
    for (int i = 0; i < 2; i++) {
        amble_bool found;
        run_for(r, 1);
        EXPECT_OK(
            amble_world_cast_ray(r->world, V(0, 1, 0), V(0, -1.1, 0), &nesting, NULL, 0, &found));
    }
    EXPECT_NEAR(distance, 4, MILLIMETRE);
}

#define DASH V(145, 0, 0)

static void dash_from_hook(void *context, const amble_tick *tick) {
    (void)context;
    amble_character_set_velocity(tick->world, tick->character, DASH);
}

/* From rest, the tick would take it 2.4 m. */
static void sudden_dash_meets_wall(rig *r) {
    const int way = begin(r);
    add_floor(r);
    add_block(r, V(2.6, 1.5, 0), WALL);
    spawn(r, ZERO);
    run_for(r, 0.1);
    amble_character_def def = def_of_hero(r);
    def.update_velocity = way == 0 ? dash_from_hook : def.update_velocity;
    def.restitution = 0;
    EXPECT_OK(amble_character_set_def(r->world, r->hero, &def));
    if (way == 1) {
        EXPECT_OK(amble_character_add_force(r->world, r->hero, DASH, AMBLE_VELOCITY_CHANGE));
    }
    if (way < 3) {
        walk(r, r->hero, way == 2 ? DASH : ZERO);
        step(r);
    } else {
        EXPECT_OK(amble_host_begin_tick(r->host, r->dt));
        walk(r, r->hero, DASH);
        EXPECT_OK(amble_world_step(r->world, r->dt));
    }
    EXPECT_NEAR(state_of(r, r->hero).position.x, 2.5 - RADIUS - SKIN, MILLIMETRE);
}

static void change_counts_in_the_next_tick(rig *r) {
    begin(r);
    const uint32_t floor = add_floor(r);
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    run_for(r, 0.5);
    const double x = r->now.position.x + 0.02;
    const amble_vec3 center = V(x + RADIUS + SKIN + 0.1, 1.5, 0);
    add_block(r, center, WALL);
    announce(r, center, WALL);
    step(r);
    EXPECT_NEAR(r->now.position.x, x, MILLIMETRE);
    run_for(r, 0.5);
    if (r->case_index == ANNOUNCED) {
        EXPECT_OK(amble_host_forget(r->host, object_of(r, floor)));
    }
    simulation_remove(&r->physics, floor);
    step(r);
    EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_AIR);
}

/* It has no velocity, and goes just slowly enough not to be teleported. */
static void wall_moved_by_hand_pushes(rig *r) {
    const double start = -10 - 0.1 * begin(r);
    add_floor(r);
    scene_body *def = new_block(r, V(start, 1.6, 0), V(0.02, 3, 6));
    def->kind = AMBLE_BODY_KINEMATIC;
    const uint32_t wall = add_body(r, def);
    spawn(r, ZERO);
    for (int i = 1; i < 20; i++) {
        const amble_vec3 center = V(start + 49 * r->dt * i, 1.6, 0);
        simulation_set_motion(&r->physics, wall,
                              &(amble_body_motion){center, UNTURNED, ZERO, ZERO});
        announce(r, center, V(2, 3, 6));
        step(r);
        EXPECT_AT_LEAST(r->now.position.x - center.x, RADIUS);
    }
}

/* Nobody announces it, and a query may be the first to bring it. */
static void moving_body_is_not_missed(rig *r) {
    const int way = begin(r);
    const double speeds[] = {3, 45, 140};
    spawn(r, ZERO);
    EXPECT_OK(amble_character_set_gravity(r->world, r->hero, ZERO));
    run_for(r, 0.1);
    const double speed = speeds[way % 3];
    scene_body *def = new_block(r, V(way < 3 ? -6 - speed * 0.021 : -0.45, 1, 0), WALL);
    def->kind = AMBLE_BODY_KINEMATIC;
    def->start.linear_velocity = V(speed, 0, 0);
    const uint32_t wall = add_body(r, def);
    while (motion_of(r, wall).position.x < 3) {
        step_engine(r);
        if (way >= 3) {
            ray_length(r, V(-5, 1, 0), V(10, 0, 0));
        }
        step_amble(r);
        EXPECT_AT_LEAST(r->now.position.x - motion_of(r, wall).position.x, 0.1 + RADIUS - 0.01);
    }
}

/* The short way out of the block is to the right, where a wall that was not close is in the way. */
static void way_out_meets_what_was_not_close(rig *r) {
    amble_vec3 ends[MODES];
    for (int mode = MODES; mode-- > 0;) {
        r->case_index = mode;
        rig_open(r, NULL);
        begin(r);
        add_floor(r);
        add_block(r, V(3.6, 5, 0), V(4, 10, 10));
        spawn(r, ZERO);
        run_for(r, 0.1);
        add_block(r, V(-1.3, 0, 0), V(5, 10, 3));
        announce(r, V(-1.3, 0, 0), V(5, 10, 3));
        step(r);
        ends[mode] = r->now.position;
        EXPECT_AT_MOST(ends[mode].x, 1.6 - RADIUS);
        EXPECT_AT_MOST(vector_distance(ends[mode], ends[WHOLE_REACH]), MILLIMETRE);
    }
    r->case_index = 0;
}

/* Runs and jumps among crates and walls. Returns where it ends. */
static amble_vec3 roam(rig *r, int mode, uint64_t seed) {
    random_stream dice = {seed};
    rig_open(r, NULL);
    use_mode(r, mode);
    add_floor(r);
    for (int i = 0; i < 150; i++) {
        const double x = random_between(&dice, -20, 20), z = random_between(&dice, -20, 20);
        const double height = random_between(&dice, 0.2, 5), width = random_between(&dice, 0.2, 2);
        add_block(r, V(x, 0, z), V(width, height, 2.2 - width));
    }
    spawn(r, V(0, 3, 0));
    for (int leg = 0; leg < 8; leg++) {
        amble_command command = {.jump = leg % 2};
        command.move.x = random_between(&dice, -12, 12);
        command.move.z = random_between(&dice, -12, 12);
        EXPECT_OK(amble_walker_set_command(r->world, r->hero, &command, sizeof command));
        run_for(r, 0.4);
    }
    return r->now.position;
}

static void every_mode_plays_the_same(rig *r) {
    const uint64_t seed = 1 + (uint64_t)r->case_index;
    const amble_vec3 end = roam(r, WHOLE_REACH, seed);
    EXPECT_AT_MOST(vector_distance(roam(r, POLLED, seed), end), MILLIMETRE);
    EXPECT_AT_MOST(vector_distance(roam(r, ANNOUNCED, seed), end), MILLIMETRE);
}

static void little_is_mirrored_and_read(rig *r) {
    if (!native()->finds_movers) {
        skip_variant();
    }
    begin(r);
    add_floor(r);
    add_block(r, V(4.1, 1.5, 0), WALL);
    spawn(r, ZERO);
    ray_length(r, V(0, 1, 0), V(5, 0, 0));
    run_for(r, 1);
    const uint64_t before = counters_of(r).objects_visited;
    step(r);
    EXPECT_EQUAL(counters_of(r).bodies, r->case_index == WHOLE_REACH ? 2 : 1);
    EXPECT_EQUAL(counters_of(r).objects_visited == before, r->case_index == ANNOUNCED);
}

static void former_body_names_only_a_live_object(rig *r) {
    add_floor(r);
    const uint32_t wall = add_block(r, V(-0.6, 1.5, 0), WALL);
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    const amble_body_id body = amble_host_find_body(r->host, object_of(r, wall));
    run_for(r, 0.7);
    if (r->case_index) {
        simulation_remove(&r->physics, wall);
        step(r);
    }
    amble_host_object object = 0;
    EXPECT_EQUAL(amble_host_get_object(r->host, body, &object),
                 r->case_index ? AMBLE_ERROR_STALE_HANDLE : AMBLE_OK);
    EXPECT(object == (r->case_index ? 0 : object_of(r, wall)));
}

/* More than the host keeps, each twice. */
static void shapes_that_differ_a_little_stay_apart(rig *r) {
    enum { PILLARS = 600 };
    for (int i = 0; i < PILLARS; i++) {
        add_block(r, V(2.0 * i, 0, 0), V(1, 1 + 0.01 * i, 1));
    }
    for (int i = 0; i < 2 * PILLARS; i++) {
        const int pillar = i < PILLARS ? i : 2 * PILLARS - 1 - i;
        const amble_bounds place = {V(2.0 * pillar, 0, 0), V(2.0 * pillar, 1, 0.1)};
        EXPECT_OK(amble_host_step(r->host, r->dt));
        EXPECT_OK(amble_host_include(r->host, (amble_character_id){0}, &place));
        EXPECT_NEAR(ray_length(r, V(2.0 * pillar, 5, 0), V(0, -5, 0)), 4.5 - 0.005 * pillar,
                    MILLIMETRE);
    }
}

const rig_test on_demand_tests[] = {
    PLAIN(calls_see_all_within_reach, 6 * MODES),
    PLAIN(each_of_many_has_its_reach, MODES),
    PLAIN(hook_sees_all_within_reach, MODES),
    PLAIN(overlapping_queries_are_served_from_the_next_tick, 1),
    PLAIN(sudden_dash_meets_wall, 4 * MODES),
    PLAIN(change_counts_in_the_next_tick, MODES),
    PLAIN(wall_moved_by_hand_pushes, 8 * MODES),
    PLAIN(moving_body_is_not_missed, 6 * MODES),
    PLAIN(way_out_meets_what_was_not_close, 1),
    PLAIN(every_mode_plays_the_same, 8),
    PLAIN(little_is_mirrored_and_read, MODES),
    PLAIN(former_body_names_only_a_live_object, 2),
    PLAIN(shapes_that_differ_a_little_stay_apart, 1),
    {0},
};
