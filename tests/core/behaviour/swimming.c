/* Floating, swimming, currents, and getting out of the water. The surface is at y = 0. */
#include "support/runner.h"

#define FLOATING (-0.75 * height_of_spawn(s))

static actor *spawn_afloat(scene *s, double x) {
    actor *hero = spawn(s, vec(x, FLOATING, 0));
    step(s);
    EXPECT_EQUAL(hero->now.mode, AMBLE_MODE_SWIM);
    return hero;
}

static void add_sea(scene *s) {
    add_volume(s, AMBLE_VOLUME_WATER, vec(-30, -10, -30), vec(30, 0, 30));
}

static void falls_in_and_floats(scene *s) {
    add_sea(s);
    actor *hero = spawn(s, vec(0, 5, 0));
    run_for(s, 8);
    DURING(s, 1) {
        EXPECT_NEAR(hero->now.position.y, FLOATING, 0.005);
    }
    EXPECT_NEAR(hero->now.submersion, 0.75, 0.005);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_MODE_CHANGED], 1);
    EXPECT_EQUAL(hero->latest[AMBLE_EVENT_MODE_CHANGED].mode, AMBLE_MODE_SWIM);
    EXPECT_EQUAL(hero->latest[AMBLE_EVENT_MODE_CHANGED].previous_mode, AMBLE_MODE_WALK);
}

static void swims_on_all_axes(scene *s) {
    add_sea(s);
    actor *hero = spawn_afloat(s, 0);
    const amble_vec3 strokes[] = {{2, 0, 0}, {0, -2, 0}, {0, 0, -2}};
    for (int i = 0; i < COUNT(strokes); i++) {
        walk(hero, strokes[i]);
        run_for(s, 1.5);
        EXPECT_VECTOR(times(hero->moved, 1 / s->dt), strokes[i], 0.04);
    }
    walk(hero, vec(0, 5, 0));
    hero->highest = -INFINITY;
    run_for(s, 3);
    EXPECT_AT_MOST(hero->highest, FLOATING + 0.01);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_MODE_CHANGED], 1);
}

static void walks_out_on_a_shore(scene *s) {
    add_sea(s);
    add_slope(s, 20);
    actor *hero = spawn_afloat(s, -7);
    walk(hero, vec(2, 0, 0));
    run_for(s, 5);
    EXPECT_AT_LEAST(hero->now.position.y, 0);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_MODE_CHANGED], 2);
    walk(hero, vec(-2, 0, 0));
    run_for(s, 5);
    EXPECT_EQUAL(hero->now.mode, AMBLE_MODE_SWIM);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_MODE_CHANGED], 3);
}

static void jumps_onto_a_quay(scene *s) {
    add_sea(s);
    add_block(s, vec(1, -10, -9), vec(19, 0.4, 9));
    actor *hero = spawn_afloat(s, 0);
    walk(hero, vec(2, 0, 0));
    run_for(s, 1);
    EXPECT_NEAR(hero->now.position.x, 1 - REACH, MILLIMETRE);
    jump(hero);
    run_for(s, 2);
    EXPECT_NEAR(hero->now.position.y, 0.4 + SKIN, MILLIMETRE);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], 1);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_MODE_CHANGED], 2);
}

static void surfaces_after_a_running_jump(scene *s) {
    add_sea(s);
    actor *hero = spawn(s, vec(-20, s->case_index == 0 ? 1 : 20, 0));
    walk(hero, vec(2, 0, 0));
    run_for(s, 10);
    EXPECT_NEAR(hero->now.position.y, FLOATING, 0.01);
    EXPECT_VECTOR(times(hero->moved, 1 / s->dt), vec(2, 0, 0), 0.04);
}

static void leaves_and_enters_by_a_ladder(scene *s) {
    add_sea(s);
    add_block(s, vec(1, -10, -9), vec(19, 2, 9));
    add_volume(s, AMBLE_VOLUME_LADDER, vec(0.8, -5, -0.5), vec(1, 2, 0.5));
    actor *hero = spawn_afloat(s, 0);
    walk(hero, vec(2, 0, 0));
    run_for(s, 3);
    EXPECT_NEAR(hero->now.position.y, 2 + SKIN, MILLIMETRE);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_MODE_CHANGED], 3);
    walk(hero, vec(-2, 0, 0));
    run_for(s, 4);
    EXPECT_EQUAL(hero->now.mode, AMBLE_MODE_SWIM);
    EXPECT_AT_MOST(hero->now.position.x, -1);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_MODE_CHANGED], 5);
}

static void dives_past_a_ladder(scene *s) {
    add_sea(s);
    add_block(s, vec(1, -10, -9), vec(19, 2, 9));
    add_volume(s, AMBLE_VOLUME_LADDER, vec(0.8, -9, -0.5), vec(1, 2, 0.5));
    actor *hero = spawn_afloat(s, 1 - REACH);
    walk(hero, vec(1, -2, 0));
    run_for(s, 2);
    EXPECT_NEAR(hero->now.velocity.y, -2, 0.04);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_MODE_CHANGED], 1);
}

static void drifts_with_a_current(scene *s) {
    amble_body_def river = block_def(s, vec(-30, -10, -30), vec(30, 0, 30));
    river.volume = AMBLE_VOLUME_WATER;
    river.surface_velocity = vec(1, 0, 0);
    add_body(s, river);
    actor *hero = spawn_afloat(s, 0);
    run_for(s, 2);
    EXPECT_VECTOR(times(hero->moved, 1 / s->dt), vec(1, 0, 0), 0.01);
}

static void stays_in_a_pool_on_a_ship(scene *s) {
    amble_body_def def = block_def(s, vec(-3, -4, -3), vec(3, 0, 3));
    def.volume = AMBLE_VOLUME_WATER;
    amble_body_id pool = add_kinematic(s, def, ZERO);
    actor *hero = spawn_afloat(s, 2);
    set_body_velocity(s, pool, vec(20, 1, 0), vec(0, 0.5, 0));
    DURING(s, 3) {
        EXPECT_VECTOR(into_frame(body_pose(s, pool), hero->now.position), vec(2, FLOATING + 2, 0),
                      0.005);
    }
}

static void layers_of_water_have_one_surface(scene *s) {
    for (int i = 0; i < 3; i++) {
        add_volume(s, AMBLE_VOLUME_WATER, vec(-9, -2 - 2 * i, -9), vec(9, -2 * i, 9));
    }
    actor *hero = spawn(s, vec(0, -5.5, 0));
    run_for(s, 9);
    EXPECT_NEAR(hero->now.position.y, FLOATING, 0.005);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_MODE_CHANGED], 1);
}

static void falls_when_the_water_is_gone(scene *s) {
    amble_body_id water = add_volume(s, AMBLE_VOLUME_WATER, vec(-9, -9, -9), vec(9, 0, 9));
    actor *hero = spawn_afloat(s, 0);
    run_for(s, 2);
    EXPECT_OK(amble_body_destroy(s->world, water));
    run_for(s, 0.5);
    EXPECT_NEAR(hero->now.velocity.y, -0.5 * GRAVITY, 0.01);
    EXPECT_EQUAL(hero->now.submersion, 0);
}

SUITE(swimming, TEST(falls_in_and_floats, 1, EVERY_VARIANT),
      TEST(swims_on_all_axes, 1, EVERY_VARIANT), TEST(walks_out_on_a_shore, 1, EVERY_VARIANT),
      TEST(jumps_onto_a_quay, 1, EVERY_VARIANT), TEST(drifts_with_a_current, 1, EVERY_VARIANT),
      TEST(stays_in_a_pool_on_a_ship, 1, EVERY_VARIANT),
      TEST(surfaces_after_a_running_jump, 2, FEW_VARIANTS),
      TEST(leaves_and_enters_by_a_ladder, 1, EVERY_VARIANT),
      TEST(dives_past_a_ladder, 1, FEW_VARIANTS),
      TEST(layers_of_water_have_one_surface, 1, FEW_VARIANTS),
      TEST(falls_when_the_water_is_gone, 1, FEW_VARIANTS));
