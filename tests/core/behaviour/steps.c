/* Stairs, blocks and headroom. */
#include "support/runner.h"

#define RISE 0.18
#define TREAD 0.28

enum { STEP_COUNT = 10 };
enum { HEAD_ON, AT_SIXTY_DEGREES, ALONG_A_WALL, APPROACH_COUNT };

static const double stair_speeds[] = {0.5, 1.5, 4, 8};

static void stairs(scene *s) {
    make_instant(s);
    static const char *const approaches[] = {"head-on", "at 60 degrees", "along a wall"};
    bool down = s->case_index % 2 == 1;
    int approach = s->case_index / 2 % APPROACH_COUNT;
    double speed = stair_speeds[s->case_index / 2 / APPROACH_COUNT];
    describe(s, "%s, %s, %g m/s", down ? "down" : "up", approaches[approach], speed);

    add_floor(s);
    for (int i = 0; i < STEP_COUNT; i++) {
        add_block(s, vec(i * TREAD, i * RISE, -3), vec(6, (i + 1) * RISE, 9));
    }
    double side = down ? -1 : 1;
    amble_vec3 velocity = vec(side * speed, 0, 0);
    if (approach == AT_SIXTY_DEGREES) {
        velocity = vec(side * speed * cos(radians(60)), 0, speed * sin(radians(60)));
    } else if (approach == ALONG_A_WALL) {
        add_block(s, vec(-3, 0, REACH), vec(6, 5, 1));
        velocity.z = speed / 4;
    }
    amble_vec3 bottom = vec(-0.4, SKIN, 0);
    amble_vec3 top = vec((STEP_COUNT - 1) * TREAD + 0.4, STEP_COUNT * RISE + SKIN, 0);
    amble_vec3 goal = down ? bottom : top;
    double flat_time = (top.x - bottom.x) / fabs(velocity.x);

    actor *hero = spawn(s, down ? top : bottom);
    walk(hero, velocity);
    while ((goal.x - hero->now.position.x) * side > 0 && s->time < 2 * flat_time && step(s)) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_NEAR(hero->now.position.y, goal.y, MILLIMETRE);
    double overshoot = (hero->now.position.x - goal.x) / velocity.x;
    EXPECT_NEAR((s->time - overshoot) / flat_time, 1, 0.05);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_STEPPED], down ? 0 : STEP_COUNT);
}

static const double block_speeds[] = {0.5, 4, 9, 20};

static void step_limit(scene *s) {
    bool climbs = s->case_index % 2 == 0;
    double height = climbs ? 0.34 : 0.37;
    double speed = block_speeds[s->case_index / 2];
    describe(s, "%g m at %g m/s", height, speed);
    add_floor(s);
    add_block(s, vec(0, 0, -3), vec(30, height, 3));
    actor *hero = spawn_at(s, -0.7, 0);
    walk(hero, vec(speed, 0, 0));
    DURING(s, 0.5 + 1.2 / speed) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_AT_MOST(length(horizontal(hero->moved)) / s->dt, speed * 1.01);
        EXPECT_AT_MOST(length(hero->now.velocity), speed * 1.001);
        EXPECT_AT_MOST(hero->now.velocity.y, 0.001);
    }
    EXPECT_NEAR(hero->highest, (climbs ? height : 0) + SKIN, MILLIMETRE);
    if (climbs) {
        EXPECT_AT_LEAST(hero->now.position.x, 0.5);
        EXPECT_EQUAL(hero->events[AMBLE_EVENT_STEPPED], 1);
        EXPECT_NEAR(hero->latest[AMBLE_EVENT_STEPPED].height, height, 0.01);
    } else {
        EXPECT_NEAR(hero->now.position.x, -REACH, SKIN);
    }
}

static void add_ceiling(scene *s, double from_x, double to_x, double height) {
    add_block(s, vec(from_x, height, -3), vec(to_x, height + 1, 3));
}

static void ceiling_high_door(scene *s) {
    make_instant(s);
    add_floor(s);
    add_ceiling(s, 0, 0.5, 1.85);
    actor *hero = spawn_at(s, -1, 0);
    walk(hero, vec(WALK, 0, 0));
    DURING(s, 1) {
        EXPECT_VECTOR(times(hero->moved, 1 / s->dt), vec(WALK, 0, 0), 0.01 * WALK);
    }
}

static void ceiling_low_door(scene *s) {
    add_floor(s);
    add_ceiling(s, 0, 0.5, height_of_spawn(s) - 0.05);
    actor *hero = spawn_at(s, -1, 0);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 0.5);
    /* The lintel's edge meets the upper cap, this far above the cap's centre. */
    double above = s->def.shape == AMBLE_CHARACTER_CAPSULE ? RADIUS - SKIN - 0.05 : 0;
    DURING(s, 1) {
        EXPECT_NEAR(hero->now.position.x, -sqrt(REACH * REACH - above * above), 0.01);
        EXPECT_NEAR(hero->now.position.y, SKIN, MILLIMETRE);
        EXPECT_AT_MOST(length(hero->moved), 0.1 * MILLIMETRE);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
}

static void ceiling_jump(scene *s) {
    add_floor(s);
    add_ceiling(s, -3, 3, height_of_spawn(s) + 0.4);
    actor *hero = spawn_at(s, 0, 0);
    jump(hero);
    while (!(hero->now.touched & AMBLE_TOUCHED_ABOVE) && s->time < 0.2) {
        step(s);
    }
    double room = 0.4 - 2 * SKIN;
    EXPECT_NEAR(hero->highest - SKIN, room, 0.01);
    EXPECT_AT_MOST(hero->now.velocity.y, 0.001);
    double bump = s->time;
    run_until_ground(hero, AMBLE_GROUND_STABLE, 1);
    EXPECT_NEAR(s->time - bump, sqrt(2 * room / GRAVITY), s->dt + 0.001);
}

static void ceiling_over_a_step(scene *s) {
    make_instant(s);
    /* Both leave less room than step_height; only the lower step leaves enough to stand on it. */
    bool fits = s->case_index == 1;
    double height = fits ? 0.15 : 0.3;
    describe(s, "a step of %g m with 0.2 m to spare", height);
    add_floor(s);
    add_ceiling(s, -3, 9, height_of_spawn(s) + 0.2);
    add_block(s, vec(0, 0, -3), vec(9, height, 3));
    actor *hero = spawn_at(s, -1, 0);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 1);
    EXPECT_NEAR(hero->highest - SKIN, fits ? height : 0, 0.01);
    EXPECT_NEAR(hero->now.position.x, fits ? 3 : -REACH, fits ? 0.15 : 0.01);
}

static void crouch(scene *s) {
    make_instant(s);
    add_floor(s);
    add_ceiling(s, 0, 2, 1.5);
    actor *hero = spawn_at(s, -1, 0);
    command(hero, (amble_command){.move = {WALK, 0, 0}, .height = 1.2});
    run_for(s, 0.5);
    amble_vec3 under = vec(1, SKIN, 0);
    EXPECT_VECTOR(hero->now.position, under, MILLIMETRE);
    walk(hero, ZERO);
    DURING(s, 1) {
        EXPECT_BETWEEN(hero->now.height, 1.2 - 1e-6, 1.5 - SKIN);
        EXPECT_VECTOR(hero->now.position, under, MILLIMETRE);
        EXPECT(!hero->now.crushed);
    }
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 0.5);
    EXPECT_NEAR(hero->now.height, HEIGHT, 1e-6);
    EXPECT_VECTOR(hero->now.position, vec(3, SKIN, 0), 0.01);
}

/* Pipes from 4 to 34 cm thick, and half-buried logs as high. */
static void round_things_lower_than_a_step(scene *s) {
    double speed = s->case_index % 2 == 0 ? 1.4 : 6;
    double angle = s->case_index % 4 < 2 ? 0 : 40;
    bool buried = s->case_index >= 4;
    add_floor(s);
    for (int i = 0; i < 16; i++) {
        double top = 0.04 + 0.02 * i;
        double radius = buried ? top : top / 2;
        amble_body_def def = shape_def(capsule_shape(s, radius, 6), vec(1.2, top - radius, 8 * i));
        def.rotation = turn(AXIS_X, 90);
        add_body(s, def);
        walk(spawn_at(s, 0, 8 * i - 1), rotate(turn(AXIS_Y, -angle), vec(speed, 0, 0)));
    }
    run_for(s, 0.3 + 3 / speed);
    for (int i = 0; i < s->actor_count; i++) {
        describe(s, "%s %d cm, %g m/s at %g degrees", buried ? "log" : "pipe", 4 + 2 * i, speed,
                 angle);
        EXPECT_AT_LEAST(s->actors[i].now.position.x, 2);
        EXPECT_EQUAL(s->actors[i].events[AMBLE_EVENT_LEFT_GROUND], 0);
    }
}

/* From 43 cm, no part of a pipe that is within a step of the floor is level enough to stand on. */
static void pipes_higher_than_a_step(scene *s) {
    add_floor(s);
    for (int i = 0; i < 8; i++) {
        double radius = 0.22 + 0.04 * i;
        amble_body_def def = shape_def(capsule_shape(s, radius, 6), vec(1.2, radius, 8 * i));
        def.rotation = turn(AXIS_X, 90);
        add_body(s, def);
        walk(spawn_at(s, 0, 8 * i), vec(WALK, 0, 0));
    }
    run_for(s, 1);
    for (int i = 0; i < s->actor_count; i++) {
        describe(s, "%d cm", 44 + 8 * i);
        EXPECT_AT_MOST(s->actors[i].highest, 0.01 + SKIN);
    }
}

static void one_sided_ceiling_keeps_it_crouched(scene *s) {
    double ceiling = 0.75 + 0.2 * s->case_index;
    describe(s, "%g m", ceiling);
    add_floor(s);
    triangle face = {{{1, ceiling, -9}, {9, ceiling, 0}, {1, ceiling, 9}}};
    amble_mesh_def def = mesh_def(s, &face, 1);
    def.one_sided = true;
    add_body(s, shape_def(unchecked_mesh(s, &def), ZERO));
    actor *hero = spawn_at(s, 0, 0);
    command(hero, (amble_command){.move = {WALK, 0, 0}, .height = 0.7});
    run_for(s, 0.75);
    walk(hero, ZERO);
    DURING(s, 0.3) {
        EXPECT_NEAR(hero->now.height, 0.7, 1e-6);
    }
    walk(hero, vec(-WALK, 0, 0));
    run_for(s, 1);
    EXPECT_NEAR(hero->now.height, HEIGHT, 1e-6);
}

SUITE(steps, TEST(stairs, 2 * APPROACH_COUNT * COUNT(stair_speeds), EVERY_VARIANT),
      TEST(step_limit, 2 * COUNT(block_speeds), EVERY_VARIANT),
      TEST(ceiling_high_door, 1, EVERY_VARIANT), TEST(ceiling_low_door, 1, EVERY_VARIANT),
      TEST(ceiling_jump, 1, EVERY_VARIANT), TEST(ceiling_over_a_step, 2, EVERY_VARIANT),
      TEST(crouch, 1, EVERY_STANDING), TEST(round_things_lower_than_a_step, 8, EVERY_FRAME),
      TEST(pipes_higher_than_a_step, 1, EVERY_FRAME),
      TEST(one_sided_ceiling_keeps_it_crouched, 5, EVERY_STANDING));
