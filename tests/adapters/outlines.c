/* Each shape of character, and each way to confine one, among rigid bodies. */
#include "rig.h"

#define CUBE V(1, 1, 1)

enum { CYLINDER, BOX, LYING, OUTLINES };

/* Returns how far its front is from its axis. */
static double choose_outline(rig *r) {
    const int outline = r->case_index % OUTLINES;
    r->def.shape = outline == CYLINDER ? AMBLE_CHARACTER_CYLINDER
                   : outline == BOX    ? AMBLE_CHARACTER_BOX
                                       : AMBLE_CHARACTER_CAPSULE;
    r->def.length = outline == LYING ? 1.6 : 0;
    r->def.facing = V(1, 0, 0);
    return outline == LYING ? 0.8 : RADIUS;
}

/* Friction holds 981 N of the heavy one, and legs give 500. */
static void each_shape_pushes(rig *r) {
    const bool heavy = r->case_index >= OUTLINES;
    const double front = choose_outline(r);
    add_floor(r);
    const uint32_t crate = add_body(r, new_crate(r, V(2, 0.5, 0), CUBE, heavy ? 200 : 20));
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    run_for(r, 2);
    const amble_body_motion end = motion_of(r, crate);
    EXPECT_NEAR(shown_velocity_of(r, crate).x, heavy ? 0 : WALK, heavy ? 0.01 : 0.3);
    EXPECT(!heavy || end.position.x <= 2.15);
    EXPECT_NEAR(end.position.x - r->now.position.x, 0.5 + front + SKIN, 0.02);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], 0);
}

/* With a restitution of 0.2 it leaves at 1.2 * 10 / (1 + 70 / 500) m/s. One that lies is struck 0.3
 * m below the cube's centre, where that answers as 500 / (1 + 6 * 0.3^2) kg would. */
static void each_shape_is_knocked_back(rig *r) {
    const double front = choose_outline(r);
    add_floor(r);
    spawn(r, ZERO);
    scene_body *box = new_crate(r, V(-1.5 - front, 0.55, 0), CUBE, 500);
    box->start.linear_velocity = V(10, GRAVITY * 0.1, 0);
    add_body(r, box);
    while (!r->events[AMBLE_EVENT_KNOCKED_BACK] && step(r)) {
        EXPECT_AT_MOST(r->tick * r->dt, 0.2);
    }
    EXPECT_NEAR(r->now.velocity.x, r->def.length > 0 ? 9.9 : 10.5, 0.5);
}

static void each_shape_stands_on_a_light_crate(rig *r) {
    choose_outline(r);
    add_floor(r);
    const amble_vec3 center = {0, 0.5, 0};
    const uint32_t crate =
        add_body(r, new_crate(r, center, CUBE, r->case_index < OUTLINES ? 1 : 20));
    spawn(r, V(-0.1, 1, 0.1));
    run_for(r, 1);
    const amble_vec3 rest = r->now.position;
    DURING(r, 0.5) {
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_AT_MOST(vector_distance(r->now.position, rest), MILLIMETRE);
    }
    walk(r, r->hero, V(WALK, 0, 0));
    DURING(r, 1) {
        EXPECT_AT_MOST(vector_distance(motion_of(r, crate).position, center), 0.05);
    }
    EXPECT_AT_MOST(r->now.position.y, 2 * SKIN);
}

/* The impulse and its point are worked out from how Amble's step changed the cube's velocities. */
static void each_shape_weighs_on_its_axis(rig *r) {
    const double mass = 50, size = 3;
    choose_outline(r);
    add_floor(r);
    const uint32_t cube = add_body(r, new_crate(r, V(0, size / 2, 0), V(size, size, size), mass));
    spawn(r, V(0.2, size, -0.1));
    walk(r, r->hero, V(0.3, 0, 0));
    run_for(r, 1);
    step_engine(r);
    const amble_body_motion before = motion_of(r, cube);
    step_amble(r);
    const amble_body_motion after = motion_of(r, cube);
    const double force = (after.linear_velocity.y - before.linear_velocity.y) * mass / r->dt;
    const amble_vec3 torque =
        vector_scale(vector_subtract(after.angular_velocity, before.angular_velocity),
                     mass * size * size / 6 / r->dt);
    EXPECT_NEAR(force, -MASS * GRAVITY, 0.01 * MASS * GRAVITY);
    EXPECT_NEAR(after.position.x + torque.z / force, r->now.position.x, 0.01);
    EXPECT_NEAR(after.position.z - torque.x / force, r->now.position.z, 0.01);
}

static void flat_base_stays_level_on_a_crates_edge(rig *r) {
    choose_outline(r);
    add_floor(r);
    const uint32_t crate = add_body(r, new_crate(r, V(0, 0.5, 0), CUBE, 300));
    spawn(r, V(0, 1, 0));
    run_for(r, 0.5);
    const double height = r->now.position.y - motion_of(r, crate).position.y;
    walk(r, r->hero, V(1.5, 0, 0));
    run_for(r, 0.5);
    walk(r, r->hero, ZERO);
    run_for(r, 1);
    EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_NEAR(r->now.position.x - motion_of(r, crate).position.x, 0.75, 0.01);
    EXPECT_NEAR(r->now.position.y - motion_of(r, crate).position.y, height, MILLIMETRE);
}

/* The upright capsule lands in the middle, and the others with their axis beyond the edge. */
static void each_shape_passes_a_one_way_object(rig *r) {
    const bool is_upright_capsule = r->case_index == OUTLINES;
    if (!is_upright_capsule) {
        choose_outline(r);
    }
    add_floor(r);
    scene_body *platform = new_block(r, V(is_upright_capsule ? 0 : -2.1, 0.9, 0), V(4, 0.2, 4));
    platform->one_way = true;
    add_body(r, platform);
    spawn(r, ZERO);
    run_for(r, 0.2);
    const double floor = r->now.position.y; /* Bullet's hulls have a margin */
    press_jump(r);
    run_for(r, 1);
    EXPECT_NEAR(r->now.position.y, floor + 1, MILLIMETRE);
    EXPECT_OK(amble_character_drop_through(r->world, r->hero));
    run_for(r, 1);
    EXPECT_NEAR(r->now.position.y, floor, MILLIMETRE);
}

/* Legs that the rim stops must not paddle the raft along. */
static void guard_keeps_it_on_a_free_raft(rig *r) {
    r->def.guard_ledges = true;
    scene_body *ice = new_block(r, V(0, -0.5, 0), V(60, 1, 60));
    ice->friction = 0;
    add_body(r, ice);
    const uint32_t raft = add_body(r, new_crate(r, V(0, 0.5, 0), V(4, 1, 4), 500));
    spawn(r, V(0, 1, 0));
    run_for(r, 0.2);
    walk(r, r->hero, V(WALK, 0, r->case_index));
    DURING(r, 3) {
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_NEAR(r->now.position.y, 1, 0.1);
    }
    EXPECT_AT_LEAST(r->now.position.x - motion_of(r, raft).position.x, 2 - RADIUS);
    EXPECT_AT_MOST(vector_length(shown_velocity_of(r, raft)), 0.02 * WALK * MASS / (MASS + 500));
}

static void plane_holds_against_blows_and_crates(rig *r) {
    r->def.plane_normal = V(0, 0, 1);
    add_floor(r);
    scene_body *crate = new_crate(r, V(2, 0.5, 0.3), CUBE, 20);
    crate->start.rotation = rotation_about(V(0, 1, 0), 30);
    if (r->case_index) {
        crate->mass = 500;
        crate->start.position = V(2.5, 0.8, 1.2);
        crate->start.linear_velocity = V(-9, 1, -6);
    }
    const uint32_t body = add_body(r, crate);
    const amble_vec3 start = motion_of(r, body).position;
    walk(r, spawn(r, ZERO), V(WALK, 0, 1));
    DURING(r, 2) {
        EXPECT_NEAR(r->now.position.z, 0, 0.1 * MILLIMETRE);
    }
    EXPECT_AT_LEAST(vector_distance(motion_of(r, body).position, start), 0.3);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK] > 0, r->case_index);
}

const rig_test outline_tests[] = {
    VARIED(each_shape_pushes, 2 * OUTLINES),
    VARIED(each_shape_is_knocked_back, OUTLINES),
    VARIED(each_shape_stands_on_a_light_crate, 2 * OUTLINES),
    VARIED(each_shape_weighs_on_its_axis, OUTLINES),
    VARIED(flat_base_stays_level_on_a_crates_edge, LYING),
    VARIED(each_shape_passes_a_one_way_object, OUTLINES + 1),
    VARIED(guard_keeps_it_on_a_free_raft, 2),
    VARIED(plane_holds_against_blows_and_crates, 2),
    {0},
};
