/* Standing, walking and landing on level ground, and at its edges. */
#include "support/runner.h"

static void expect_true_ground_state(const actor *hero) {
    double altitude = hero->now.position.y - SKIN;
    if (hero->now.ground == AMBLE_GROUND_STABLE) {
        EXPECT_NEAR(altitude, 0, MILLIMETRE);
    } else {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
        EXPECT_AT_LEAST(altitude, 0);
    }
    EXPECT_EQUAL(hero->now.previous_ground, hero->before.ground);
}

static void ground_flag(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    for (int round = 1; round <= 3; round++) {
        walk(hero, vec(WALK * (round - 1), 0, round - 1));
        DURING(s, 0.5) {
            EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        }
        jump(hero);
        DURING(s, 0.9) { /* the flight lasts 2 sqrt(2 h / g) = 1.01 s */
            EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
        }
        DURING(s, 0.3) {
            expect_true_ground_state(hero);
        }
        EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], round);
        EXPECT_EQUAL(hero->events[AMBLE_EVENT_LEFT_GROUND], round);
        EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], round);
    }
}

static void fall(scene *s) {
    bool walks_off = s->case_index == 1;
    add_floor(s);
    if (walks_off) {
        add_block(s, vec(-2, 0, -2), vec(1, 2, 2));
    }
    actor *hero = spawn(s, vec(0, 2 + SKIN, 0));
    if (walks_off) {
        walk(hero, vec(WALK, 0, 0));
        run_until_ground(hero, AMBLE_GROUND_AIR, 1);
    }
    double start = s->time;
    double sinking = -hero->now.velocity.y;
    double drop = hero->now.position.y - SKIN;
    double flight = (sqrt(sinking * sinking + 2 * GRAVITY * drop) - sinking) / GRAVITY;
    while (hero->now.ground != AMBLE_GROUND_STABLE && s->time < 2 && step(s)) {
        double fastest = GRAVITY * s->dt - hero->before.velocity.y;
        EXPECT_AT_MOST(-hero->moved.y, fastest * s->dt + 0.1 * MILLIMETRE);
    }
    EXPECT_BETWEEN(s->time - start, flight - 0.001, flight + s->dt + 0.001);
    DURING(s, 0.5) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_NEAR(hero->now.position.y, SKIN, MILLIMETRE);
        EXPECT_NEAR(hero->now.velocity.y, 0, 0.001);
    }
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], 1);
}

static const struct {
    double past, overhang;
    bool stays;
} ledges[] = {{0.1, 0.2, true}, {0.1, 0.05, false}, {0.25, 0.2, false}, {0.25, 0.28, true}};

static void ledge(scene *s) {
    double past = ledges[s->case_index].past;
    s->def.ledge_overhang = ledges[s->case_index].overhang;
    describe(s, "%g m past the edge, overhang %g", past, s->def.ledge_overhang);
    add_block(s, vec(-4, -5, -4), vec(0, 0, 4));
    amble_vec3 perch = vec(past, sqrt(REACH * REACH - past * past) - RADIUS, 0);
    actor *hero = spawn(s, perch);
    if (!ledges[s->case_index].stays) {
        run_for(s, 2);
        EXPECT_AT_MOST(hero->now.position.y, -1);
        return;
    }
    DURING(s, 2) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_VECTOR(hero->now.position, perch, MILLIMETRE);
    }
    amble_ground ground = ground_of(hero);
    EXPECT(ground.on_ledge);
    EXPECT_VECTOR(ground.point, ZERO, MILLIMETRE);
    EXPECT_VECTOR(ground.normal, AXIS_Y, 0.001);
    EXPECT_VECTOR(ground.contact_normal, unit(along(perch, AXIS_Y, RADIUS)), 0.005);
}

static void walk_to_a_ledge(scene *s) {
    make_instant(s);
    add_block(s, vec(-4, -5, -4), vec(0, 0, 4));
    actor *hero = spawn_at(s, -0.9, 0);
    EXPECT(!ground_of(hero).on_ledge);
    walk(hero, AXIS_X);
    run_for(s, 1);
    walk(hero, ZERO);
    amble_vec3 stop = hero->now.position;
    EXPECT_NEAR(stop.x, 0.1, 0.01);
    DURING(s, 1) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_VECTOR(hero->now.position, stop, MILLIMETRE);
    }
}

static void tiny_moves(scene *s) {
    make_instant(s);
    const amble_vec3 tiny = vec(0.6e-5, 0, 0.8e-5);
    bool by_hand = s->case_index == 1;
    describe(s, by_hand ? "move level" : "walker");
    add_floor(s);
    s->def.manual = by_hand;
    actor *hero = spawn_at(s, 0, 0);
    for (int i = 0; i < 500; i++) {
        if (by_hand) {
            move_by(hero, tiny, 0);
        } else {
            walk(hero, times(tiny, 1 / s->dt));
            step(s);
        }
        EXPECT_VECTOR(horizontal(hero->moved), tiny, 1e-6);
        if (by_hand) {
            move_by(hero, ZERO, 0);
        } else {
            EXPECT_OK(amble_world_step(s->world, 0));
            observe(s);
        }
        EXPECT_VECTOR(hero->moved, ZERO, 1e-7);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_VECTOR(horizontal(hero->now.position), times(tiny, 500), 5e-5);
}

static void zero_time_in_flight(scene *s) {
    actor *hero = spawn(s, ZERO);
    set_velocity(hero, vec(1, 2, 3));
    EXPECT_OK(amble_world_step(s->world, 0));
    observe(s);
    EXPECT_VECTOR(hero->moved, ZERO, 0);
    EXPECT_VECTOR(hero->now.velocity, vec(1, 2, 3), 1e-6);
}

static void dense_mesh(scene *s) {
    make_instant(s);
    add_body(s, shape_def(grid_shape(s, 0.02, 160, 50), vec(-0.5, 0, -0.5)));
    actor *hero = spawn_at(s, 0, -0.1);
    amble_vec3 velocity = times(unit(vec(10, 0, 1)), WALK);
    walk(hero, velocity);
    DURING(s, 0.5) {
        EXPECT_VECTOR(times(hero->moved, 1 / s->dt), velocity, 0.01 * WALK);
        EXPECT_NEAR(hero->now.position.y, SKIN, MILLIMETRE);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_VECTOR(ground_of(hero).normal, AXIS_Y, 0.001);
    }
    walk(hero, ZERO);
    step(s);
    amble_vec3 spot = hero->now.position;
    jump(hero);
    DURING(s, 1.2) {
        expect_true_ground_state(hero);
    }
    EXPECT_NEAR(hero->highest - SKIN, JUMP_HEIGHT, 0.01);
    EXPECT_VECTOR(hero->now.position, spot, MILLIMETRE);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], 1);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_STEPPED], 0);
}

static void sensor(scene *s) {
    make_instant(s);
    double speed = s->case_index % 2 == 0 ? WALK : 100;
    bool is_mat = s->case_index >= 2;
    describe(s, "%s at %g m/s", is_mat ? "mat" : "gate", speed);
    amble_body_id floor = add_floor(s);
    amble_body_def def = is_mat ? block_def(s, vec(1, -0.05, -2), vec(2, 0.05, 2))
                                : block_def(s, vec(1.5, -0.5, -2), vec(1.6, 3, 2));
    def.sensor = true;
    amble_body_id trigger = add_body(s, def);
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(speed, 0, 0));
    DURING(s, 1) {
        EXPECT_VECTOR(hero->now.position, vec(speed * s->time, SKIN, 0), MILLIMETRE);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT(AMBLE_SAME(ground_of(hero).body, floor));
        EXPECT(hero->events[AMBLE_EVENT_SENSOR_EXITED] <= hero->events[AMBLE_EVENT_SENSOR_ENTERED]);
    }
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_SENSOR_ENTERED], 1);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_SENSOR_EXITED], 1);
    EXPECT(AMBLE_SAME(hero->latest[AMBLE_EVENT_SENSOR_ENTERED].other_body, trigger));
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_CONTACT_BEGAN], 0);
}

SUITE(ground, TEST(ground_flag, 1, EVERY_VARIANT), TEST(fall, 2, EVERY_VARIANT),
      TEST(ledge, COUNT(ledges), EVERY_CAPSULE), TEST(walk_to_a_ledge, 1, EVERY_VARIANT),
      TEST(tiny_moves, 2, EVERY_VARIANT), TEST(zero_time_in_flight, 1, EVERY_FRAME),
      TEST(dense_mesh, 1, EVERY_FRAME), TEST(sensor, 4, EVERY_VARIANT));
