/* Objects that appear, vanish, sleep, move and are filtered, and what all that costs. */
#include "rig.h"

#include <time.h>

#define WALL V(0.2, 3, 6)

static uint32_t add_mover(rig *r, amble_vec3 center, amble_vec3 size, amble_vec3 velocity) {
    scene_body *mover = new_block(r, center, size);
    mover->kind = AMBLE_BODY_KINEMATIC;
    mover->start.linear_velocity = velocity;
    return add_body(r, mover);
}

/* The allocator is likely to give the second wall the first one's address. */
static void walls_appear_and_vanish(rig *r) {
    add_floor(r);
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    run_for(r, 0.1);
    const uint32_t first = add_block(r, V(2.1, 1.5, 0), WALL);
    run_for(r, 1);
    EXPECT_NEAR(r->now.position.x, 2 - RADIUS - SKIN, 0.003);
    simulation_remove(&r->physics, first);
    const uint32_t second = add_block(r, V(3.5, 1.5, 0), V(1, 3, 6));
    run_for(r, 1);
    EXPECT_NEAR(r->now.position.x, 3 - RADIUS - SKIN, 0.003);
    simulation_remove(&r->physics, second);
    run_for(r, 1);
    EXPECT_NEAR(r->now.position.x, 3 - RADIUS - SKIN + WALK, 0.01);
    EXPECT_EQUAL(counters_of(r).bodies, 1);
}

static void lost_ground_flings_nobody(rig *r) {
    const uint32_t deck = add_mover(r, V(0, -0.5, 0), V(2, 1, 2), ZERO);
    spawn(r, ZERO);
    run_for(r, 0.1);
    EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
    if (r->case_index) {
        simulation_remove(&r->physics, deck);
    } else {
        simulation_set_motion(&r->physics, deck,
                              &(amble_body_motion){V(3, -0.5, 0), UNTURNED, ZERO, ZERO});
    }
    run_for(r, 0.5);
    EXPECT_NEAR(r->now.velocity.y, -GRAVITY * 0.5, GRAVITY * r->dt);
    EXPECT_NEAR(r->now.position.x, 0, MILLIMETRE);
}

static void kinematic_body_carries(rig *r) {
    const uint32_t lift = add_mover(r, V(0, -0.5, 0), V(3, 1, 3), V(2, -1, 0));
    spawn(r, ZERO);
    run_for(r, 0.5);
    const amble_vec3 offset = vector_subtract(r->now.position, motion_of(r, lift).position);
    DURING(r, 2) {
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_AT_MOST(
            vector_distance(vector_subtract(r->now.position, motion_of(r, lift).position), offset),
            MILLIMETRE);
    }
    EXPECT_AT_MOST(vector_distance(r->now.velocity, V(2, -1, 0)), 0.01);
}

/* It covers 2.3 m a tick, from far beyond what is mirrored. */
static void fast_body_is_not_missed(rig *r) {
    spawn(r, ZERO);
    EXPECT_OK(amble_character_set_gravity(r->world, r->hero, ZERO));
    const uint32_t wall = add_mover(r, V(-20 - 0.4 * r->case_index, 1, 0), WALL, V(140, 0, 0));
    DURING(r, 0.3) {
        EXPECT_AT_LEAST(r->now.position.x - motion_of(r, wall).position.x, 0.1 + RADIUS - 0.01);
    }
}

static void sleeping_body_wakes(rig *r) {
    add_floor(r);
    const uint32_t crate = add_body(r, new_crate(r, V(1.5, 0.5, 0), V(1, 1, 1), 20));
    spawn(r, ZERO);
    run_for(r, 2);
    EXPECT(native()->is_asleep(r->engine, object_of(r, crate)));
    walk(r, r->hero, V(WALK, 0, 0));
    run_for(r, 1);
    EXPECT(!native()->is_asleep(r->engine, object_of(r, crate)));
    EXPECT_AT_LEAST(motion_of(r, crate).position.x, 2.5);
}

/* Struck at its edge, a cube that cannot turn gives all that a square hit would. */
static void locked_body_meets_as_locked(rig *r) {
    if (!native()->lock_turning) {
        skip_variant();
    }
    spawn(r, ZERO);
    scene_body *def = new_crate(r, V(-1.5, 0.9, 0.45), V(1, 1, 1), MASS);
    def->start.linear_velocity = V(4, 0, 0);
    const uint32_t cube = add_body(r, def);
    native()->lock_turning(r->engine, object_of(r, cube));
    run_for(r, 0.3);
    EXPECT_NEAR(r->now.velocity.x, 2, 0.01);
    EXPECT_NEAR(motion_of(r, cube).linear_velocity.x, 2, 0.01);
}

static void filter_is_each_characters_own(rig *r) {
    add_mover(r, V(0, -0.5, 0), V(40, 1, 40), ZERO);
    const uint32_t wall = add_block(r, V(2.1, 1.5, 0), WALL);
    const amble_character_id ghost = spawn(r, V(0, 0, -1)), other = spawn(r, V(0, 0, 1));
    amble_host_object stand_in;
    EXPECT_OK(amble_host_get_stand_in(r->host, ghost, &stand_in));
    native()->keep_apart(r->engine, stand_in, object_of(r, wall), r->case_index);
    walk(r, ghost, V(WALK, 0, 0));
    walk(r, other, V(WALK, 0, 0));
    run_for(r, 1);
    EXPECT_NEAR(state_of(r, ghost).position.x, WALK, 0.01);
    EXPECT_NEAR(state_of(r, other).position.x, 2 - RADIUS - SKIN, MILLIMETRE);
}

static void sensor_reports_and_does_not_block(rig *r) {
    add_floor(r);
    const amble_host_object sensor = native()->add_sensor(r->engine, V(2, 1, 0), V(0.1, 2, 4));
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    run_for(r, 1);
    EXPECT_NEAR(r->now.position.x, WALK, MILLIMETRE);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_SENSOR_ENTERED], 1);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_SENSOR_EXITED], 1);
    amble_host_object entered;
    EXPECT_OK(
        amble_host_get_object(r->host, r->latest[AMBLE_EVENT_SENSOR_ENTERED].other_body, &entered));
    EXPECT(entered == sensor);
}

static void traits_reach_the_body(rig *r) {
    scene_body *belt = new_block(r, V(0, -0.5, 0), V(20, 1, 20));
    belt->material = 7;
    add_body(r, belt);
    spawn(r, ZERO);
    run_for(r, 0.1);
    amble_ground ground;
    EXPECT_OK(amble_character_get_ground(r->world, r->hero, &ground, sizeof ground));
    EXPECT_EQUAL(ground.material, 7);
    belt->surface_velocity = V(0, 0, 2);
    run_for(r, 0.5);
    EXPECT_NEAR(r->now.velocity.z, 2, 0.01);
    r->physics.def.dynamic_only = true; /* which sets `ignored` */
    run_for(r, 0.1);
    EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_AIR);
}

static void forgotten_object_returns(rig *r) {
    const amble_host_object floor = object_of(r, add_floor(r));
    spawn(r, ZERO);
    EXPECT(amble_host_find_body(r->host, floor).generation);
    EXPECT_OK(amble_host_forget(r->host, floor));
    EXPECT(!amble_host_find_body(r->host, floor).generation);
    DURING(r, 0.1) {
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_EQUAL(counters_of(r).shapes_built, 2);
}

static void add_pillars(rig *r, int count) {
    for (int i = 0; i < count; i++) {
        const int column = (int)r->physics.body_count % 90, row = (int)r->physics.body_count / 90;
        add_block(r, V(20 + 3.0 * column, 1, 3.0 * row), V(1, 2, 1));
    }
    step(r);
}

/* The least of many tries, which other work on the machine cannot raise. */
static double time_ticks(rig *r, uint64_t *visits) {
    double least = INFINITY;
    const uint64_t before = counters_of(r).objects_visited;
    for (int i = 0; i < 200; i++) {
        struct timespec start, end;
        timespec_get(&start, TIME_UTC);
        EXPECT_OK(amble_host_step(r->host, r->dt));
        timespec_get(&end, TIME_UTC);
        least = fmin(least, 1e9 * (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec));
    }
    *visits = counters_of(r).objects_visited - before;
    return least;
}

static void cost_follows_what_is_near(rig *r) {
    add_floor(r);
    add_block(r, V(2, 1, 0), V(1, 2, 1));
    spawn(r, ZERO);
    uint64_t few_visits, many_visits;
    add_pillars(r, 400);
    const double few = time_ticks(r, &few_visits);
    add_pillars(r, 7600);
    const double many = time_ticks(r, &many_visits);
    EXPECT_EQUAL(many_visits, few_visits);
    EXPECT_EQUAL(counters_of(r).shapes_built, 2);
    EXPECT_AT_MOST(many / few, 4); /* against 20 if it looked at everything */
}

const rig_test object_tests[] = {
    VARIED(walls_appear_and_vanish, 1),      PLAIN(lost_ground_flings_nobody, 2),
    VARIED(kinematic_body_carries, 1),       PLAIN(fast_body_is_not_missed, 6),
    PLAIN(sleeping_body_wakes, 1),           PLAIN(locked_body_meets_as_locked, 1),
    PLAIN(filter_is_each_characters_own, 2), PLAIN(sensor_reports_and_does_not_block, 1),
    PLAIN(traits_reach_the_body, 1),         PLAIN(forgotten_object_returns, 1),
    PLAIN(cost_follows_what_is_near, 1),     {0},
};
