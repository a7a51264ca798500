/* Moving things that meet a character who stands still. */
#include "support/runner.h"

static void idle_and_hit(scene *s) {
    double speed = s->case_index % 2 == 0 ? 2 : 30;
    bool by_hand = s->case_index >= 2;
    describe(s, "%g m/s, %s", speed, by_hand ? "moved by hand" : "kinematic");
    add_floor(s);
    amble_body_def def = block_def(s, vec(-2.1, 0, -5), vec(-2, 4, 5));
    amble_body_id wall = by_hand ? add_body(s, def) : add_kinematic(s, def, ZERO);
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.5); /* long enough for any shortcut for idle characters to begin */
    if (!by_hand) {
        set_body_velocity(s, wall, vec(speed, 0, 0), ZERO);
    }
    for (int i = 1; i <= ticks_in(s, 1.5); i++) {
        double travel = speed * i * s->dt;
        if (by_hand) {
            move_body(s, wall, along(def.position, AXIS_X, travel), UNTURNED);
        }
        step(s);
        double face = travel - 2;
        EXPECT_AT_LEAST(hero->now.position.x - face, RADIUS - MILLIMETRE);
        EXPECT(!hero->now.crushed);
        if (face < -REACH - 0.02) {
            EXPECT_EQUAL(hero->events[AMBLE_EVENT_CONTACT_BEGAN], 0);
            EXPECT_NEAR(hero->now.position.x, 0, 1e-6);
        } else if (face > -RADIUS) {
            EXPECT_AT_LEAST(hero->events[AMBLE_EVENT_CONTACT_BEGAN], 1);
            EXPECT(AMBLE_SAME(hero->latest[AMBLE_EVENT_CONTACT_BEGAN].other_body, wall));
        }
    }
    if (speed < s->def.knockback_speed) {
        EXPECT_EQUAL(hero->events[AMBLE_EVENT_CONTACT_BEGAN], 1);
        EXPECT_EQUAL(hero->events[AMBLE_EVENT_KNOCKED_BACK], 0);
    }
}

/* The room along `axis` starts at `room` and closes at `speed`, until the mover has gone right
 * through the fixed surface, which `limit` keeps the foot short of. */
static void expect_crush(actor *hero, amble_vec3 axis, double room, double needed, double speed,
                         double limit) {
    scene *s = hero->scene;
    s->squeezes = true;
    DURING(s, (room + 0.5) / speed) {
        double left = room - speed * s->time;
        EXPECT_AT_MOST(dot(hero->now.position, axis), limit + MILLIMETRE);
        if (left > needed + 2 * SKIN + MILLIMETRE) {
            EXPECT_EQUAL(hero->events[AMBLE_EVENT_CRUSHED], 0);
        } else if (left + speed * s->dt < needed - MILLIMETRE) {
            EXPECT_AT_LEAST(hero->events[AMBLE_EVENT_CRUSHED], 1);
        }
        if (left < needed - 0.1 && left > needed - 0.25) {
            EXPECT(hero->now.crushed);
            EXPECT_EQUAL(hero->events[AMBLE_EVENT_CRUSHED], 1);
        }
    }
}

static void crush_between_walls(scene *s) {
    double speed = s->case_index == 0 ? 1 : 8;
    describe(s, "%g m/s", speed);
    add_floor(s);
    add_block(s, vec(1, 0, -9), vec(1.05, 9, 9));
    add_kinematic(s, block_def(s, vec(-4, 0, -9), vec(-1, 9, 9)), vec(speed, 0, 0));
    expect_crush(spawn_at(s, 0, 0), AXIS_X, 2, 2 * RADIUS, speed, 1 - RADIUS);
}

static void crush_under_a_ceiling(scene *s) {
    double speed = s->case_index == 0 ? 1 : 8;
    describe(s, "%g m/s", speed);
    add_block(s, vec(-9, 3, -9), vec(9, 3.05, 9));
    add_kinematic(s, block_def(s, vec(-5, -3, -5), vec(5, 0, 5)), vec(0, speed, 0));
    expect_crush(spawn_at(s, 0, 0), AXIS_Y, 3, height_of_spawn(s), speed, 3 - height_of_spawn(s));
}

static void fast_blade_misses_nobody(scene *s) {
    double degrees = 30 + 20 * s->case_index;
    describe(s, "%g degrees a tick", degrees);
    add_floor(s);
    amble_body_def def = block_def(s, vec(-4, 0.2, -0.02), vec(4, 3, 0.02));
    def.angular_velocity = vec(0, radians(degrees) / s->dt, 0);
    add_kinematic(s, def, ZERO);
    s->def.solid = false;
    s->def.knockback_speed = 1e6;
    for (int i = 0; i < 40; i++) {
        amble_vec3 place = rotate(turn(AXIS_Y, 20 + 3.5 * i), vec(1.5 + 0.05 * i, 0, 0));
        spawn_at(s, place.x, place.z);
    }
    for (int i = 0; i * degrees < 180; i++) {
        step(s);
    }
    for (int i = 0; i < s->actor_count; i++) {
        EXPECT_AT_LEAST(s->actors[i].events[AMBLE_EVENT_CONTACT_BEGAN], 1);
    }
}

SUITE(being_hit, TEST(idle_and_hit, 4, EVERY_VARIANT), TEST(crush_between_walls, 2, EVERY_VARIANT),
      TEST(crush_under_a_ceiling, 2, EVERY_VARIANT),
      TEST(fast_blade_misses_nobody, 7, EVERY_VARIANT));
