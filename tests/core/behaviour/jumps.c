/* Jump heights, jumps in the air, and the grace at either end of a flight. */
#include "support/runner.h"

static const struct {
    double slope, gravity, speed;
} takeoffs[] = {{0, GRAVITY, 0},     {0, GRAVITY, WALK},   {30, GRAVITY, 0}, {45, GRAVITY, 0},
                {15, GRAVITY, WALK}, {30, GRAVITY, -WALK}, {0, 1.62, 0},     {0, 25, 0}};

static void jump_height(scene *s) {
    double slope = takeoffs[s->case_index].slope;
    double gravity = takeoffs[s->case_index].gravity;
    double speed = takeoffs[s->case_index].speed;
    describe(s, "%g degrees, %g m/s uphill, gravity %g", slope, speed, gravity);
    set_gravity(s, vec(0, -gravity, 0));
    add_slope(s, slope);
    actor *hero = spawn(s, rest_on_slope(s, slope));
    walk(hero, vec(speed, 0, 0));
    run_for(s, 0.2);
    double start = hero->highest = hero->now.position.y;
    jump(hero);
    DURING(s, 1.2 * sqrt(2 * JUMP_HEIGHT / gravity)) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
    }
    EXPECT_NEAR(hero->highest - start, JUMP_HEIGHT, 0.01);
}

static void more_jumps(scene *s) {
    double delay = s->case_index == 0 ? 0.2 : 0.8;
    describe(s, "the second after %g s", delay);
    add_floor(s);
    s->def.max_jumps = 2;
    actor *hero = spawn_at(s, 0, 0);
    for (int round = 1; round <= 2; round++) {
        jump(hero);
        run_for(s, delay);
        double second = hero->highest = hero->now.position.y;
        jump(hero);
        run_for(s, 0.3);
        jump(hero);
        run_until_ground(hero, AMBLE_GROUND_STABLE, 2);
        EXPECT_NEAR(hero->highest - second, JUMP_HEIGHT, 0.01);
        run_for(s, 0.2);
        EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], 2 * round);
    }
}

static void more_jumps_on_steep_ground(scene *s) {
    add_slope(s, 60);
    amble_body_id board = add_block(s, vec(-0.5, 1.8, -0.5), vec(0.5, 2, 0.5));
    s->def.max_jumps = 2;
    actor *hero = spawn(s, vec(0, 2 + SKIN, 0));
    for (int i = 0; i < 2; i++) {
        jump(hero);
        run_for(s, 0.2);
    }
    EXPECT_OK(amble_body_destroy(s->world, board));
    run_until_ground(hero, AMBLE_GROUND_SLIDING, 3);
    DURING(s, 0.5) {
        jump(hero);
    }
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], 2);
}

static void grace_after_a_ledge(scene *s) {
    bool in_time = s->case_index == 0;
    add_block(s, vec(-4, -5, -4), vec(0, 0, 4));
    actor *hero = spawn_at(s, -1, 0);
    walk(hero, vec(WALK, 0, 0));
    while (hero->now.ground == AMBLE_GROUND_STABLE && s->time < 1) {
        step(s);
    }
    /* It left at some moment of the latest tick, so the wait is rounded to the safe side. */
    run_for(s, s->dt * (in_time ? floor(0.08 / s->dt) : ceil(0.15 / s->dt)));
    double start = hero->highest = hero->now.position.y;
    jump(hero);
    run_for(s, 0.7);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], in_time);
    EXPECT_NEAR(hero->highest - start, in_time ? JUMP_HEIGHT : 0, 0.01);
}

static void grace_before_landing(scene *s) {
    bool in_time = s->case_index % 2 == 0;
    /* The landing falls early or late in its tick. */
    double flight = s->case_index < 2 ? 0.67 : 0.697;
    double press = in_time ? flight - 0.08 : flight - 0.15;
    describe(s, "pressed at %g s of %g", press, flight);
    add_floor(s);
    actor *hero = spawn(s, vec(0, SKIN + GRAVITY * flight * flight / 2, 0));
    run_for(s, s->dt * (in_time ? ceil(press / s->dt - 1e-9) : floor(press / s->dt + 1e-9)));
    jump(hero);
    run_for(s, 0.4);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], in_time);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], 1);
}

static void jump_against_a_leaning_wall(scene *s) {
    static const double leans[] = {0.1, 0.5, 1, 1.2, 3, 10};
    describe(s, "%g degrees", leans[s->case_index]);
    add_floor(s);
    add_body(s, face_def(s, vec(0.35, 0, 0), slope_normal(90 - leans[s->case_index]), 20));
    s->def.slide_friction = 0;
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(12, 0, 0));
    run_for(s, 0.2);
    jump(hero);
    run_for(s, 0.8);
    EXPECT_NEAR(hero->highest - SKIN, JUMP_HEIGHT, 0.01);
}

static void edge_of_a_ledge_gives_no_boost(scene *s) {
    double height = 1.1 + 0.1 * (s->case_index % 4);
    double creep = s->case_index < 4 ? 0 : 0.001;
    describe(s, "%g m high, moving at %g m/s", height, creep);
    add_floor(s);
    add_kinematic(s, block_def(s, vec(1.3, 0, -9), vec(20, height, 9)), vec(0, 0, creep));
    actor *hero = spawn_at(s, 0, 0);
    command(hero, (amble_command){.move = {6, 0, 0}, .jump = true});
    run_for(s, 1);
    EXPECT_AT_MOST(hero->highest - SKIN, fmax(JUMP_HEIGHT, height) + 0.01);
}

SUITE(jumps, TEST(jump_height, COUNT(takeoffs), EVERY_VARIANT), TEST(more_jumps, 2, EVERY_VARIANT),
      TEST(more_jumps_on_steep_ground, 1, EVERY_VARIANT),
      TEST(grace_after_a_ledge, 2, EVERY_VARIANT), TEST(grace_before_landing, 4, EVERY_VARIANT),
      TEST(jump_against_a_leaning_wall, 6, EVERY_VARIANT),
      TEST(edge_of_a_ledge_gives_no_boost, 8, EVERY_VARIANT));
