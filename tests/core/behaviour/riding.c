/* Standing on things that move, and leaving them. */
#include "support/runner.h"

/* Its top is at y = 0 and its origin half a metre below. */
static amble_body_def deck_def(scene *s, double size) {
    return face_def(s, ZERO, AXIS_Y, size);
}

static amble_vec3 place_on(const actor *hero, amble_body_id body) {
    return into_frame(body_pose(hero->scene, body), hero->now.position);
}

static void lift(scene *s) {
    bool by_hand = s->case_index == 1;
    describe(s, by_hand ? "a static body moved by hand" : "kinematic");
    amble_vec3 velocity = vec(2, -3, 0);
    amble_body_id deck =
        by_hand ? add_body(s, deck_def(s, 3)) : add_kinematic(s, deck_def(s, 3), velocity);
    actor *hero = spawn_at(s, 0.5, 0.25);
    amble_vec3 place = place_on(hero, deck);
    for (int i = 0; i < 4 * ticks_in(s, 2); i++) {
        velocity = times(velocity, i > 0 && i % ticks_in(s, 2) == 0 ? -1 : 1);
        if (by_hand) {
            move_body(s, deck, along(body_pose(s, deck).position, velocity, s->dt), UNTURNED);
        } else {
            set_body_velocity(s, deck, velocity, ZERO);
        }
        step(s);
        EXPECT_VECTOR(place_on(hero, deck), place, MILLIMETRE);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_VECTOR(hero->now.velocity, velocity, 0.01);
    }
}

static void jump_on_a_lift(scene *s) {
    double speed = s->case_index == 0 ? -5 : 5;
    describe(s, "%+g m/s", speed);
    amble_body_id deck = add_kinematic(s, deck_def(s, 3), vec(0, speed, 0));
    actor *hero = spawn_at(s, 0, 0);
    double rest = place_on(hero, deck).y;
    run_for(s, 0.5);
    jump(hero);
    double gap = 0;
    DURING(s, 1.2) {
        gap = fmax(gap, place_on(hero, deck).y - rest);
    }
    EXPECT_NEAR(gap, JUMP_HEIGHT, 0.03);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], 1);
}

static void turntable(scene *s) {
    amble_body_def def = deck_def(s, 8);
    def.angular_velocity = vec(0, radians(90), 0);
    amble_body_id deck = add_kinematic(s, def, ZERO);
    actor *hero = spawn_at(s, 3, 0);
    DURING(s, 60) {
        amble_quat turned = turn(AXIS_Y, 90 * s->time);
        EXPECT_VECTOR(hero->now.position, rotate(turned, vec(3, SKIN, 0)), MILLIMETRE);
        EXPECT_VECTOR(hero->now.facing, rotate(turned, AXIS_Z), radians(0.1));
    }
    EXPECT_VECTOR(hero->now.up, AXIS_Y, 1e-5);
    EXPECT(AMBLE_SAME(ground_of(hero).body, deck));
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LEFT_GROUND], 0);
}

static void turntable_that_rolls(scene *s) {
    const double period = 5;
    amble_body_id deck = add_body(s, deck_def(s, 8));
    actor *hero = spawn_at(s, 3, 1);
    amble_vec3 place = place_on(hero, deck);
    for (int i = 1; i <= ticks_in(s, 60); i++) {
        double roll = 15 * sin(2 * PI * i * s->dt / period);
        move_body(s, deck, vec(0, -0.5, 0), turn(AXIS_Z, roll));
        step(s);
        /* An upright capsule touches a tilted deck beside its foot, so either may stay put. */
        double tilt_allowance = REACH * fabs(sin(radians(roll))) * 1.02 *
                                (s->def.shape == AMBLE_CHARACTER_CAPSULE ? 1 : sqrt(2));
        EXPECT_VECTOR(place_on(hero, deck), place, MILLIMETRE + tilt_allowance);
        EXPECT_VECTOR(hero->now.up, AXIS_Y, 1e-5);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
}

static void momentum_in_a_jump(scene *s) {
    amble_body_id deck = add_kinematic(s, deck_def(s, 3), vec(5, 0, 0));
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.5);
    amble_vec3 place = place_on(hero, deck);
    jump(hero);
    DURING(s, 1.3) {
        EXPECT_VECTOR(horizontal(hero->now.velocity), vec(5, 0, 0), 0.01);
    }
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], 1);
    EXPECT_VECTOR(place_on(hero, deck), place, 0.02);
}

static void momentum_stepping_off(scene *s) {
    add_kinematic(s, deck_def(s, 3), vec(5, 0, 0));
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(0, 0, WALK));
    run_for(s, 0.1);
    DURING(s, 1) {
        EXPECT_NEAR(hero->now.velocity.x, 5, 0.01);
        EXPECT_NEAR(hero->moved.x / s->dt, 5, 0.05);
    }
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
}

static void coast(void *context, const amble_tick *tick) {
    (void)context;
    (void)tick;
}

static void momentum_crossing_over(scene *s) {
    make_instant(s);
    double other_speed = s->case_index == 0 ? -3 : 0;
    describe(s, "to ground at %g m/s", other_speed);
    add_kinematic(s, block_def(s, vec(-20, -1, -3), vec(20, 0, 0)), vec(5, 0, 0));
    amble_body_def def = block_def(s, vec(-20, -1, 0), vec(20, 0, 9));
    amble_body_id other =
        other_speed != 0 ? add_kinematic(s, def, vec(other_speed, 0, 0)) : add_body(s, def);
    actor *hero = spawn_at(s, 0, -2);
    walk(hero, vec(0, 0, WALK));
    run_for(s, 0.2);
    /* With nothing steering it, only the change of ground could alter its velocity. */
    amble_character_def coasting = def_of(hero);
    coasting.update_velocity = coast;
    EXPECT_OK(amble_character_set_def(s->world, hero->id, &coasting));
    DURING(s, 1) {
        EXPECT_VECTOR(hero->now.velocity, vec(5, 0, WALK), 0.01);
        EXPECT_VECTOR(times(hero->moved, 1 / s->dt), vec(5, 0, WALK), 0.05);
    }
    EXPECT(AMBLE_SAME(ground_of(hero).body, other));
}

static void carried_into_a_wall(scene *s) {
    double speed = s->case_index == 0 ? 2 : 20;
    describe(s, "%g m/s", speed);
    add_kinematic(s, deck_def(s, 100), vec(speed, 0, 0));
    add_block(s, vec(2, 0.05, -5), vec(2.1, 3, 5));
    actor *hero = spawn_at(s, 0, 0);
    /* Where wall and deck both race through the world, this is the same scene as a wall that
     * strikes one who stands on a floor, and so is a knock-back. */
    bool struck = s->variant.drift == RACING && speed > s->def.knockback_speed;
    DURING(s, 2) {
        EXPECT_AT_MOST(hero->now.position.x, 2 - RADIUS);
        EXPECT(!hero->now.crushed);
        if (!struck) {
            EXPECT_NEAR(hero->now.position.x, fmin(speed * s->time, 2 - REACH), SKIN);
            EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        }
    }
}

static void lost_ground(scene *s) {
    bool destroyed = s->case_index % 2 == 0;
    amble_vec3 velocity = vec(s->case_index < 2 ? 0 : 2, 0, 0);
    describe(s, "%s at %g m/s", destroyed ? "destroyed" : "teleported", velocity.x);
    amble_body_id deck =
        velocity.x > 0 ? add_kinematic(s, deck_def(s, 3), velocity) : add_body(s, deck_def(s, 3));
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.5);
    amble_vec3 start = hero->now.position;
    if (destroyed) {
        EXPECT_OK(amble_body_destroy(s->world, deck));
    } else {
        EXPECT_OK(amble_body_teleport(s->world, deck, world_point(s, vec(50, 20, 0)),
                                      world_rotation(s, turn(AXIS_Y, 70))));
    }
    DURING(s, 0.5) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
    }
    EXPECT_VECTOR(hero->now.velocity, along(velocity, AXIS_Y, -GRAVITY * 0.5), 0.01);
    EXPECT_VECTOR(hero->now.position,
                  along(along(start, velocity, 0.5), AXIS_Y, -GRAVITY * 0.5 * 0.5 / 2), 0.1);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LEFT_GROUND], 1);
}

static void jump_in_a_cabin(scene *s) {
    static const amble_vec3 velocities[] = {{12, 0, 9}, {24, 0, 18}, {-30, 5, 40}, {0, -30, 0}};
    amble_vec3 velocity = velocities[s->case_index];
    describe(s, "%g m/s", length(velocity));
    triangle faces[12];
    box_triangles(vec(6, 3.5, 3), faces);
    amble_body_id cabin =
        add_kinematic(s, shape_def(mesh_shape(s, faces, 12), vec(0, 1.75, 0)), velocity);
    for (int corner = 0; corner < 4; corner++) {
        jump(spawn_at(s, corner % 2 == 0 ? -2.6 : 2.6, corner < 2 ? -1.19 : 1.19));
    }
    amble_vec3 starts[4];
    for (int i = 0; i < 4; i++) {
        starts[i] = place_on(&s->actors[i], cabin);
    }
    DURING(s, 1.2) {
        double height =
            fmax(sqrt(2 * GRAVITY * JUMP_HEIGHT) * s->time - GRAVITY * s->time * s->time / 2, 0);
        for (int i = 0; i < 4; i++) {
            EXPECT_VECTOR(place_on(&s->actors[i], cabin), along(starts[i], AXIS_Y, height),
                          MILLIMETRE);
        }
    }
}

static void flight_on_a_lift_takes_the_usual_time(scene *s) {
    static const double speeds[] = {2, 8, 30, -8};
    describe(s, "%+g m/s", speeds[s->case_index]);
    add_kinematic(s, deck_def(s, 6), vec(0, speeds[s->case_index], 0));
    actor *hero = spawn_at(s, 0, 0);
    for (int round = 1; round <= 2; round++) {
        double start = s->time;
        jump(hero);
        step(s);
        run_until_ground(hero, AMBLE_GROUND_STABLE, 2);
        double flight = 2 * sqrt(2 * JUMP_HEIGHT / GRAVITY);
        EXPECT_BETWEEN(s->time - start, flight - 0.001, flight + s->dt + 0.001);
        EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], round);
    }
}

/* The roof's edge meets the upper cap, which cannot duck. */
static void carried_under_a_low_roof(scene *s) {
    static const double shortfalls[] = {0.005, 0.02, 0.1, 0.25};
    double roof = height_of_spawn(s) - shortfalls[s->case_index % 4];
    double speed = s->case_index < 4 ? 2.5 : 10;
    describe(s, "%g m high at %g m/s", roof, speed);
    add_kinematic(s, deck_def(s, 60), vec(speed, 0, 0));
    add_block(s, vec(1, roof, -9), vec(9, 4, 9));
    actor *hero = spawn_at(s, 0, 0);
    double above = roof - (SKIN + height_of_spawn(s) - RADIUS);
    DURING(s, 1) {
        EXPECT_AT_MOST(hero->now.position.x, 1 - sqrt(RADIUS * RADIUS - above * above));
        EXPECT(!hero->now.crushed);
    }
}

static void steps_without_a_move_are_ridden_too(scene *s) {
    bool ticks = s->case_index == 1;
    amble_body_id deck = add_kinematic(s, deck_def(s, 4), vec(3, 1, 0));
    s->squeezes = true; /* the deck rises into it until it has moved */
    s->def.manual = true;
    actor *hero = spawn_at(s, 0, 0);
    amble_vec3 place = place_on(hero, deck);
    for (int frame = 0; frame < 40; frame++) {
        int steps = 1 + frame % 3;
        for (int i = 0; i < steps; i++) {
            step(s);
        }
        if (ticks && frame == 5) {
            jump(hero);
        }
        EXPECT_OK(ticks ? amble_character_tick(s->world, hero->id, steps * s->dt, 0)
                        : amble_character_move(s->world, hero->id, ZERO, 0, NULL));
        refresh(hero);
        EXPECT_VECTOR(horizontal(place_on(hero, deck)), horizontal(place), MILLIMETRE);
        EXPECT_BETWEEN(place_on(hero, deck).y - place.y, -MILLIMETRE,
                       ticks ? JUMP_HEIGHT + 0.01 : MILLIMETRE);
    }
}

SUITE(riding, TEST(lift, 2, EVERY_VARIANT), TEST(jump_on_a_lift, 2, EVERY_VARIANT),
      TEST(turntable, 1, EVERY_VARIANT), TEST(turntable_that_rolls, 1, EVERY_VARIANT),
      TEST(momentum_in_a_jump, 1, EVERY_VARIANT), TEST(momentum_stepping_off, 1, EVERY_VARIANT),
      TEST(momentum_crossing_over, 2, EVERY_VARIANT), TEST(carried_into_a_wall, 2, EVERY_VARIANT),
      TEST(lost_ground, 4, EVERY_VARIANT), TEST(jump_in_a_cabin, 4, EVERY_FRAME),
      TEST(flight_on_a_lift_takes_the_usual_time, 4, EVERY_VARIANT),
      TEST(carried_under_a_low_roof, 8, EVERY_VARIANT),
      TEST(steps_without_a_move_are_ridden_too, 2, EVERY_VARIANT));
