/* Walkable slopes, steep ones, and the crests and grooves between them. */
#include "support/runner.h"

static void groove(scene *s) {
    make_instant(s);
    add_slope(s, 60);
    add_slope(s, -60);
    actor *hero = spawn(s, vec(0.4 * s->case_index, 2, 0)); /* over the crease, or over a face */
    run_for(s, 2);
    amble_vec3 rest = hero->now.position;
    EXPECT_NEAR(rest.y, rest_on_slope(s, 60).y, 0.01);
    DURING(s, 0.5) {
        EXPECT(hero->now.ground != AMBLE_GROUND_AIR);
        EXPECT_VECTOR(hero->now.position, rest, MILLIMETRE);
    }
    walk(hero, vec(0, 0, WALK));
    DURING(s, 1) {
        EXPECT(hero->now.ground != AMBLE_GROUND_AIR);
    }
    EXPECT_VECTOR(hero->now.position, along(rest, AXIS_Z, WALK), 0.01 * WALK);
    hero->highest = rest.y;
    jump(hero);
    run_for(s, 0.8);
    EXPECT_NEAR(hero->highest - rest.y, JUMP_HEIGHT, 0.01);
}

static void no_creep(scene *s) {
    static const double slopes[] = {5, 30, 49};
    double degrees = slopes[s->case_index];
    describe(s, "%g degrees", degrees);
    add_slope(s, degrees);
    actor *hero = spawn(s, rest_on_slope(s, degrees));
    amble_vec3 start = hero->now.position;
    DURING(s, 60) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_VECTOR(hero->now.position, start, MILLIMETRE);
}

static void slope_heading(scene *s) {
    make_instant(s);
    static const double headings[] = {45, 135, -70, 90};
    describe(s, "%g degrees from uphill", headings[s->case_index]);
    add_slope(s, 30);
    actor *hero = spawn(s, rest_on_slope(s, 30));
    amble_vec3 heading = rotate(turn(AXIS_Y, headings[s->case_index]), AXIS_X);
    walk(hero, times(heading, WALK));
    DURING(s, 2) {
        EXPECT_AT_MOST(degrees_between(horizontal(hero->moved), heading), 0.1);
        EXPECT_NEAR(length(hero->moved) / s->dt, WALK, 0.01 * WALK);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_VECTOR(ground_of(hero).normal, slope_normal(30), 0.001);
}

enum { FACE, SPHERE, CAPSULE, APPROACHING, RECEDING, PASSING, OBSTACLE_COUNT };

static void add_steep_obstacle(scene *s, int kind) {
    /* Sunk so that they are 55 degrees steep at the height of a step, and steeper below it. */
    const double radius = 3;
    amble_vec3 center = vec(radius, 0.35 - radius * cos(radians(55)), 0);
    if (kind == SPHERE) {
        add_body(s, shape_def(sphere_shape(s, radius), center));
    } else if (kind == CAPSULE) {
        amble_body_def log = shape_def(capsule_shape(s, radius, 60), center);
        log.rotation = turn(AXIS_X, 90);
        add_body(s, log);
    } else if (kind == FACE) {
        add_slope(s, 55);
    } else {
        amble_vec3 velocity = kind == PASSING ? AXIS_Z : vec(kind == RECEDING ? 1 : -1, 0, 0);
        add_kinematic(s, face_def(s, ZERO, slope_normal(55), 80), velocity);
    }
}

static void slope_limit(scene *s) {
    static const char *const names[] = {"face",        "sphere",   "capsule",
                                        "approaching", "receding", "passing"};
    int kind = s->case_index % OBSTACLE_COUNT;
    double heading = s->case_index < OBSTACLE_COUNT ? 0 : 35;
    describe(s, "%s, %g degrees off", names[kind], heading);
    add_floor(s);
    add_steep_obstacle(s, kind);
    actor *hero = spawn_at(s, -1, 0);
    walk(hero, rotate(turn(AXIS_Y, heading), vec(WALK, 0, 0)));
    DURING(s, 2) {
        EXPECT_AT_MOST(hero->now.position.y - SKIN, 0.01);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_AT_LEAST(hero->events[AMBLE_EVENT_CONTACT_BEGAN], 1);
}

static void crests(scene *s) {
    const double rise = 2;
    const double run = rise / tan(radians(30));
    double top = s->case_index == 0 ? 3 : 0;
    describe(s, "a top %g m long", top);
    add_floor(s);
    add_body(s, face_def(s, vec(-run / 2, rise / 2, 0), slope_normal(30), 2 * rise));
    add_body(s, face_def(s, vec(top + run / 2, rise / 2, 0), slope_normal(-30), 2 * rise));
    if (top > 0) {
        add_block(s, vec(0, 0, -2), vec(top, rise, 2));
    }
    actor *hero = spawn_at(s, -run - 1, 0);
    walk(hero, vec(8, 0, 0));
    DURING(s, 2) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_NEAR(hero->highest, rise, 0.1);
    EXPECT_BETWEEN(hero->now.position.x, top + run + 1, 16 - run - 1);
    EXPECT_NEAR(hero->now.position.y, SKIN, MILLIMETRE);
}

static void steep_slope(scene *s) {
    add_slope(s, 60);
    s->def.slide_friction = 0;
    actor *hero = spawn(s, rest_on_slope(s, 60));
    DURING(s, 1) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_SLIDING);
    }
    EXPECT_NEAR(distance(hero->now.position, rest_on_slope(s, 60)), 4.25, 0.1);
}

static void steep_slope_uphill(scene *s) {
    add_slope(s, 60);
    s->def.slide_friction = 0;
    actor *hero = spawn(s, rest_on_slope(s, 60));
    walk(hero, rotate(turn(AXIS_Y, 45 * s->case_index), vec(8, 0, 0)));
    DURING(s, 1) {
        EXPECT_AT_MOST(hero->moved.y, 0.01 * MILLIMETRE);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_SLIDING);
    }
    EXPECT_AT_MOST(hero->now.position.y, -0.5);
}

static void funnel(scene *s) {
    static const int side_counts[] = {3, 4, 5, 6, 8, 12, 16, 32};
    int sides = side_counts[s->case_index];
    for (int i = 0; i < 6; i++) {
        double steepness = 55 + 5 * i;
        triangle faces[32];
        amble_vec3 rim = vec(4 / tan(radians(steepness)) / cos(PI / sides), 4, 0);
        for (int k = 0; k < sides; k++) {
            faces[k] = (triangle){{ZERO, rotate(turn(AXIS_Y, 360.0 * k / sides), rim),
                                   rotate(turn(AXIS_Y, 360.0 * ((k + 1) % sides) / sides), rim)}};
        }
        add_body(s, shape_def(mesh_shape(s, faces, sides), vec(20 * i, 0, 0)));
        spawn(s, vec(20 * i + 0.1 * (i % 2), 3, 0.07 * (i % 3)));
    }
    run_for(s, 3);
    double starts[6];
    for (int i = 0; i < s->actor_count; i++) {
        describe(s, "%d sides at %d degrees", sides, 55 + 5 * i);
        actor *hero = &s->actors[i];
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        /* It can also stand in a crease that is within the slope limit. */
        double steepness = radians(55 + 5 * i);
        if (tan(steepness) * cos(PI / sides) > tan(radians(s->def.slope_limit))) {
            /* Only a shape that is round from above meets every side alike. */
            double fits = rest_on_slope(s, 55 + 5 * i).y;
            EXPECT_BETWEEN(hero->now.position.y, fits - 0.01,
                           s->variant.outline >= CUBOID ? 3 : fits + 0.01);
        }
        starts[i] = hero->highest = hero->now.position.y;
        jump(hero);
    }
    run_for(s, 0.6);
    for (int i = 0; i < s->actor_count; i++) {
        EXPECT_NEAR(s->actors[i].highest - starts[i], JUMP_HEIGHT, 0.01);
    }
}

static void first_touch_of_a_slope_is_a_landing(scene *s) {
    bool slope_first = s->case_index == 0;
    if (slope_first) {
        add_slope(s, 60);
    }
    for (int i = 0; i < 12; i++) {
        spawn(s, plus(rest_on_slope(s, 60), vec(0, 0.004 * i, i)));
    }
    if (!slope_first) {
        add_slope(s, 60);
    }
    int airborne[12];
    for (int i = 0; i < 12; i++) {
        airborne[i] = s->actors[i].now.ground == AMBLE_GROUND_AIR;
    }
    run_for(s, 0.3);
    for (int i = 0; i < 12; i++) {
        EXPECT_EQUAL(s->actors[i].now.ground, AMBLE_GROUND_SLIDING);
        EXPECT_EQUAL(s->actors[i].events[AMBLE_EVENT_LANDED], airborne[i]);
    }
}

SUITE(slopes, TEST(groove, 2, EVERY_VARIANT), TEST(no_creep, 3, EVERY_VARIANT),
      TEST(slope_heading, 4, EVERY_VARIANT), TEST(slope_limit, 2 * OBSTACLE_COUNT, EVERY_VARIANT),
      TEST(crests, 2, EVERY_VARIANT), TEST(steep_slope, 1, EVERY_VARIANT),
      TEST(steep_slope_uphill, 2, EVERY_VARIANT), TEST(funnel, 8, EVERY_FRAME),
      TEST(first_touch_of_a_slope_is_a_landing, 2, EVERY_VARIANT));
