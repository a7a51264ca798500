/* Gravity that differs from place to place, or changes. */
#include "support/runner.h"

#define PLANET_RADIUS 20.0

enum { RINGS = 12, SECTORS = 24 };

static amble_vec3 planet_vertex(int ring, int sector) {
    amble_vec3 meridian = rotate(turn(AXIS_X, 180.0 * ring / RINGS), vec(0, PLANET_RADIUS, 0));
    return rotate(turn(AXIS_Y, 360.0 * (sector % SECTORS) / SECTORS + 4), meridian);
}

/* A true sphere in the box variant; otherwise a hull or mesh with its vertices on one. */
static amble_shape_id planet_shape(scene *s) {
    if (s->variant.geometry == BOX) {
        return sphere_shape(s, PLANET_RADIUS);
    }
    triangle *faces = scene_allocate(s, sizeof *faces * 2 * RINGS * SECTORS);
    amble_vec3 *points = scene_allocate(s, sizeof *points * (RINGS + 1) * SECTORS);
    int count = 0;
    for (int i = 0; i < (RINGS + 1) * SECTORS; i++) {
        int ring = i / SECTORS;
        amble_vec3 opposite = planet_vertex(ring + 1, i + 1);
        points[i] = planet_vertex(ring, i);
        if (ring < RINGS) {
            faces[count++] = (triangle){{points[i], planet_vertex(ring + 1, i), opposite}};
            faces[count++] = (triangle){{points[i], opposite, planet_vertex(ring, i + 1)}};
        }
    }
    if (s->variant.geometry == MESH) {
        amble_mesh_def def = mesh_def(s, faces, count);
        return unchecked_mesh(s, &def);
    }
    amble_shape_id hull = {0};
    EXPECT_OK(amble_shape_create_hull(s->world, points, (RINGS + 1) * SECTORS, 0, &hull));
    return hull;
}

static actor *spawn_on_planet(scene *s, amble_vec3 direction) {
    set_planet_gravity(s, GRAVITY);
    add_body(s, shape_def(planet_shape(s), ZERO));
    actor *hero = spawn(s, times(unit(direction), PLANET_RADIUS + SKIN));
    run_until_ground(hero, AMBLE_GROUND_STABLE, 1);
    return hero;
}

static void planet(scene *s) {
    actor *hero = spawn_on_planet(s, AXIS_Y);
    command(hero, (amble_command){.forward = WALK});
    double swept = 0;
    double lowest = INFINITY;
    DURING(s, 2 * PI * PLANET_RADIUS / WALK) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_AT_MOST(degrees_between(hero->now.up, hero->now.position), 0.5);
        swept += degrees_between(hero->before.position, hero->now.position);
        lowest = fmin(lowest, hero->now.position.y);
    }
    EXPECT_NEAR(swept, 360, 0.02 * 360);
    EXPECT_NEAR(lowest, -PLANET_RADIUS, 0.4);
}

static void planet_underside_jump(scene *s) {
    actor *hero = spawn_on_planet(s, vec(0.1, -1, 0.05));
    amble_vec3 start = hero->now.position;
    double furthest = 0;
    jump(hero);
    DURING(s, 1.3) {
        furthest = fmax(furthest, length(hero->now.position));
    }
    EXPECT_NEAR(furthest - length(start), JUMP_HEIGHT, 0.01);
    EXPECT_VECTOR(hero->now.position, start, 0.02);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
}

static const struct {
    const char *name;
    double ceiling;
    int walls;
} rooms[] = {{"open", 4, 0},
             {"low", 2.2, 0},
             {"by a wall", 4, 1},
             {"in a corner", 4, 2},
             {"in a shaft too narrow to turn in", 4, 4}};

static void gravity_flip(scene *s) {
    double ceiling = rooms[s->case_index].ceiling;
    int walls = rooms[s->case_index].walls;
    describe(s, "%s", rooms[s->case_index].name);
    add_floor(s);
    add_block(s, vec(-9, ceiling, -9), vec(9, ceiling + 1, 9));
    for (int i = 0; i < walls; i++) {
        amble_vec3 normal = rotate(turn(AXIS_Y, 90 * i), AXIS_X);
        add_body(s, face_def(s, times(normal, -0.35), normal, 18));
    }
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.2);
    set_gravity(s, vec(0, GRAVITY, 0));
    DURING(s, 3) {
        double turned = degrees_between(hero->before.up, hero->now.up);
        EXPECT_AT_MOST(turned / s->dt, s->def.up_turn_rate * 1.01);
        /* The centre falls, at under 10 m/s here, and may swing about one end of the capsule. */
        amble_vec3 swing = times(minus(hero->now.up, hero->before.up), HEIGHT / 2);
        EXPECT_AT_MOST(length(plus(hero->moved, swing)), 10 * s->dt + HEIGHT * radians(turned));
    }
    if (walls < 4) {
        EXPECT_VECTOR(hero->now.up, vec(0, -1, 0), 0.001);
        EXPECT_NEAR(hero->now.position.y, ceiling - SKIN, MILLIMETRE);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    } else {
        EXPECT_AT_LEAST(hero->now.position.y, ceiling - HEIGHT - 0.05);
    }
}

static void gravity_turns_while_crushed(scene *s) {
    describe(s, "towards %d degrees", 45 * s->case_index);
    s->squeezes = true;
    add_floor(s);
    add_block(s, vec(REACH, 0, -9), vec(REACH + 0.02, 9, 9));
    add_kinematic(s, block_def(s, vec(-3, 0, -9), vec(-REACH, 9, 9)), vec(0.5, 0, 0));
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.3);
    set_gravity(s, rotate(turn(AXIS_Y, 45 * s->case_index), vec(GRAVITY, 0, 0)));
    DURING(s, 0.7) {
        EXPECT_AT_MOST(hero->now.position.x, REACH);
    }
}

SUITE(gravity, TEST(gravity_turns_while_crushed, 5, FEW_VARIANTS), TEST(planet, 1, EVERY_VARIANT),
      TEST(planet_underside_jump, 1, EVERY_VARIANT),
      TEST(gravity_flip, COUNT(rooms), EVERY_VARIANT));
