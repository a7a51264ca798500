/* Forces, impulses and knock-backs. */
#include "support/runner.h"

static void force_modes(scene *s) {
    amble_force_mode mode = (amble_force_mode)(s->case_index % 4);
    int ticks = s->case_index < 4 ? 1 : ticks_in(s, 0.5);
    describe(s, "mode %u over %d ticks", mode, ticks);
    bool by_mass = mode == AMBLE_FORCE || mode == AMBLE_IMPULSE;
    bool by_time = mode == AMBLE_FORCE || mode == AMBLE_ACCELERATION;
    amble_vec3 change = vec(6, 0, 8);
    actor *hero = spawn(s, ZERO);
    for (int i = 0; i < ticks; i++) {
        add_force(hero, times(change, (by_mass ? MASS : 1) / (by_time ? s->dt : 1) / ticks), mode);
        step(s);
    }
    DURING(s, 0.2) {
        EXPECT_VECTOR(hero->now.velocity, along(change, AXIS_Y, -GRAVITY * s->time), 0.01);
    }
}

static void upward_impulse(scene *s) {
    double speed = s->case_index == 0 ? 2 : 6; /* under and over knockback_speed */
    describe(s, "%g m/s", speed);
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.2);
    add_force(hero, vec(0, MASS * speed, 0), AMBLE_IMPULSE);
    step(s);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
    run_until_ground(hero, AMBLE_GROUND_STABLE, 2);
    EXPECT_NEAR(hero->highest - SKIN, speed * speed / (2 * GRAVITY), 0.01);
}

static const amble_vec3 steering[] = {{0, 0, 0}, {-WALK, 0, 0}, {0, 0, WALK}, {WALK, 0, 0}};

static void air_control(scene *s) {
    amble_vec3 input = steering[s->case_index];
    describe(s, "steering (%g, %g)", input.x, input.z);
    add_block(s, vec(-1, -1, -1), vec(1, 0, 1));
    actor *hero = spawn_at(s, 0, 0);
    add_force(hero, vec(12 * MASS, 0, 0), AMBLE_IMPULSE);
    step(s);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_KNOCKED_BACK], 1);
    walk(hero, input);
    DURING(s, 1.5) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
        amble_vec3 change = horizontal(minus(hero->now.velocity, hero->before.velocity));
        EXPECT_AT_MOST(length(change) / s->dt, s->def.air_acceleration * 1.001);
        EXPECT_AT_MOST(hero->now.velocity.x, 12.012);
    }
    if (length(input) == 0) {
        EXPECT_VECTOR(horizontal(hero->now.velocity), vec(12, 0, 0), 0.012);
    } else if (input.x <= 0) {
        EXPECT_AT_LEAST(dot(minus(hero->now.velocity, vec(12, 0, 0)), unit(input)), 2);
    }
}

SUITE(forces, TEST(force_modes, 8, EVERY_FRAME), TEST(upward_impulse, 2, EVERY_VARIANT),
      TEST(air_control, COUNT(steering), EVERY_VARIANT));
