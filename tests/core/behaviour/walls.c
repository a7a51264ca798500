/* Sliding along walls, and being stopped by them. */
#include "support/runner.h"

static void seams(scene *s) {
    make_instant(s);
    /* In case 1 the character's axis also runs exactly along a seam of the floor. */
    double floor_seam = s->case_index == 0 ? 0 : -REACH;
    amble_shape_id cube = box_shape(s, vec(1, 1, 1));
    for (int x = -1; x <= 21; x++) {
        add_body(s, shape_def(cube, vec(x, -0.5, floor_seam - 0.5)));
        add_body(s, shape_def(cube, vec(x, -0.5, floor_seam + 0.5)));
        add_body(s, shape_def(cube, vec(x, 0.5, 0.5)));
        add_body(s, shape_def(cube, vec(x, 1.5, 0.5)));
    }
    actor *hero = spawn_at(s, 0, -REACH);
    walk(hero, vec(WALK, 0, 1));
    double lowest = INFINITY;
    DURING(s, 5) {
        EXPECT_NEAR(hero->moved.x / s->dt, WALK, 0.01 * WALK);
        lowest = fmin(lowest, hero->now.position.y);
        EXPECT_AT_MOST(hero->highest - lowest, MILLIMETRE);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_NEAR(hero->now.position.x, 20, 0.02);
}

static void wall_slide(scene *s) {
    make_instant(s);
    add_floor(s);
    add_block(s, vec(-5, 0, 0), vec(25, 3, 1));
    actor *hero = spawn_at(s, 0, -REACH - s->case_index); /* touching, or 1 m off */
    walk(hero, vec(WALK * cos(radians(30)), 0, WALK * sin(radians(30))));
    DURING(s, 5) {
        EXPECT_AT_MOST(length(hero->moved) / s->dt, WALK * 1.001);
        EXPECT_AT_MOST(length(hero->now.velocity), WALK * 1.001);
    }
    EXPECT_NEAR(hero->now.position.x, 17.32, 0.05);
}

static void corner(scene *s) {
    make_instant(s);
    static const double headings[] = {0, 10, -40};
    double heading = headings[s->case_index];
    describe(s, "%g degrees off the bisector", heading);
    add_floor(s);
    for (int side = -1; side <= 1; side += 2) {
        amble_vec3 normal = vec(-sin(radians(15)), 0, side * cos(radians(15)));
        add_body(s, face_def(s, ZERO, normal, 20));
    }
    actor *hero = spawn_at(s, -4, 0);
    walk(hero, rotate(turn(AXIS_Y, heading), vec(WALK, 0, 0)));
    run_for(s, 3);
    EXPECT_NEAR(length(horizontal(hero->now.position)),
                (extent_along(s, vec(sin(radians(15)), 0, cos(radians(15)))) + SKIN) /
                    sin(radians(15)),
                0.01);
    DURING(s, 1) {
        EXPECT_AT_MOST(length(hero->moved), 0.1 * MILLIMETRE);
    }
    walk(hero, vec(-WALK, 0, 0));
    DURING(s, 0.2) {
        EXPECT_VECTOR(times(hero->moved, 1 / s->dt), vec(-WALK, 0, 0), 0.01 * WALK);
    }
}

/* Its face is at z = 0: a grid of 5 cm cells, or courses of solids 10 cm high. */
static void add_fine_wall(scene *s) {
    if (s->variant.geometry != MESH) {
        amble_shape_id course = box_shape(s, vec(2, 0.1, 0.5));
        for (int i = 0; i < 35; i++) {
            add_body(s, shape_def(course, vec(0, 0.05 + 0.1 * i, 0.25)));
        }
        return;
    }
    amble_body_def wall = shape_def(grid_shape(s, 0.05, 70, 30), vec(0.75, 0, 0));
    wall.rotation = combine(turn(AXIS_Y, -90), turn(AXIS_Z, 90));
    add_body(s, wall);
}

static void wall_is_not_ground(scene *s) {
    double reach = extent_along(s, AXIS_Z) + SKIN;
    add_floor(s);
    add_fine_wall(s);
    actor *hero = spawn_at(s, 0, -reach);
    walk(hero, vec(0, 0, WALK));
    run_for(s, 0.2);
    jump(hero);
    DURING(s, 1.2) {
        EXPECT_NEAR(hero->now.position.z, -reach, SKIN);
        if (hero->now.position.y > SKIN + MILLIMETRE) {
            EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
        }
    }
    EXPECT_NEAR(hero->highest - SKIN, JUMP_HEIGHT, 0.01);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], 1);
}

static void thin_wall(scene *s) {
    bool running = s->case_index < 2;
    double side = s->case_index % 2 == 0 ? 1 : -1;
    describe(s, "%s towards %+g", running ? "running" : "flying", side);
    triangle face = {{{0, -20, -20}, {0, -20, 20}, {0, 20, 0}}};
    add_body(s, shape_def(mesh_shape(s, &face, 1), ZERO));
    if (running) {
        add_floor(s);
    }
    actor *hero = spawn_at(s, -10 * side, 0);
    step(s);
    set_velocity(hero, vec(140 * side, 0, 0));
    walk(hero, vec(140 * side, 0, 0));
    DURING(s, 0.5) {
        EXPECT_AT_MOST(hero->now.position.x * side, -RADIUS);
    }
    EXPECT_NEAR(hero->now.position.x * side, -REACH, SKIN);
    EXPECT_NEAR(hero->now.velocity.x, 0, 0.01);
}

static void thin_floor(scene *s) {
    triangle face = {{{-5, 0, -5}, {5, 0, -5}, {0, 0, 5}}};
    add_body(s, shape_def(mesh_shape(s, &face, 1), ZERO));
    actor *hero = spawn(s, vec(0, 10, 0));
    step(s);
    set_velocity(hero, vec(0, -140, 0));
    run_for(s, 0.5);
    EXPECT_VECTOR(hero->now.position, vec(0, SKIN, 0), MILLIMETRE);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
}

SUITE(walls, TEST(seams, 2, EVERY_VARIANT), TEST(wall_slide, 2, EVERY_VARIANT),
      TEST(corner, 3, EVERY_VARIANT), TEST(wall_is_not_ground, 1, EVERY_VARIANT),
      TEST(thin_wall, 4, EVERY_FRAME), TEST(thin_floor, 1, EVERY_FRAME));
