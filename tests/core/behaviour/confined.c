/* Characters that keep from ledges, or to a plane. */
#include "support/runner.h"

static void guard_slides_along_an_edge(scene *s) {
    make_instant(s);
    s->def.guard_ledges = true;
    double speed = s->case_index == 0 ? 1 : 8;
    add_block(s, vec(-4, -5, -20), vec(0, 0, 20));
    add_block(s, vec(0, -5, -20), vec(9, -0.5, 20));
    actor *hero = spawn_at(s, -1, 0);
    walk(hero, vec(speed, 0, speed));
    DURING(s, 2) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_BETWEEN(hero->now.position.x, -0.05, 0.2);
    EXPECT_NEAR(hero->now.position.z, 2 * speed, 0.02 * speed);
    jump(hero);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 1.5);
    EXPECT_NEAR(hero->now.position.y, SKIN - 0.5, MILLIMETRE);
}

static void guard_never_falls_from_a_moving_deck(scene *s) {
    s->def.guard_ledges = true;
    s->def.face_mode = AMBLE_FACE_MOTION;
    const amble_body_def parts[] = {block_def(s, vec(-2, -1, -2), vec(2, 0, 0)),
                                    block_def(s, vec(0, -1, 0), vec(0.3, 0, 3))};
    for (int i = 0; i < COUNT(parts); i++) {
        amble_body_def def = parts[i];
        def.center_of_mass = times(def.position, -1);
        def.angular_velocity = vec(0, 0.5, 0);
        add_kinematic(s, def, vec(3, 1, 0));
    }
    actor *hero = spawn_at(s, 0, -1);
    double walked = 0;
    for (int leg = 0; leg < 12; leg++) {
        walk(hero, times(unit(horizontal(random_direction(&s->dice))), 6));
        DURING(s, 0.6) {
            EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
            walked += s->dt * distance(hero->now.velocity, hero->now.ground_velocity);
        }
    }
    EXPECT_AT_LEAST(walked, 6);
}

static void guard_takes_stairs_and_slopes(scene *s) {
    make_instant(s);
    s->def.guard_ledges = true;
    add_floor(s);
    for (int i = 0; i < 10 && s->case_index == 0; i++) {
        add_block(s, vec(0.28 * i, 0, -9), vec(20, 0.18 * (i + 1), 9));
    }
    if (s->case_index == 1) {
        add_slope(s, 40);
    }
    actor *hero = spawn_at(s, -1, 0);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 1.5);
    EXPECT_AT_LEAST(hero->now.position.y, 1.8);
    walk(hero, vec(-WALK, 0, 0));
    run_for(s, 1.5);
    EXPECT_NEAR(hero->now.position.x, -1, 0.3);
}

/* The plane is fixed in the world, so the scene may only drift along it. */
static void drift_along_the_plane(scene *s) {
    s->drift = along(s->drift, world_vector(s, AXIS_Z), -dot(s->drift, world_vector(s, AXIS_Z)));
}

static void keeps_to_its_plane(scene *s) {
    drift_along_the_plane(s);
    add_floor(s);
    add_body(s, face_def(s, vec(6, 0, 0), unit(vec(-1, 0, 1)), 9));
    add_body(s, face_def(s, vec(-5, 0, 0), unit(vec(1, 2, 0.7)), 9));
    amble_body_def table = block_def(s, vec(-2, 0, -1), vec(2, 0.2, 3));
    table.angular_velocity = vec(0, 1, 0);
    add_kinematic(s, table, ZERO);
    s->squeezes = true;
    for (int i = 0; i < 4; i++) {
        s->def.plane_normal = i < 3 ? world_vector(s, AXIS_Z) : ZERO;
        spawn(s, vec(1.5 * i - 2, 1, 0.1 * i));
    }
    double walked = 0;
    for (int leg = 0; leg < 16; leg++) {
        actor *chosen = &s->actors[leg % 4];
        command(chosen, (amble_command){.move = random_within(&s->dice, 8), .jump = leg % 3 == 0});
        add_force(&s->actors[leg % 3], random_within(&s->dice, leg % 5 == 0 ? 9 : 1),
                  AMBLE_VELOCITY_CHANGE);
        DURING(s, 0.4) {
            for (int i = 0; i < 3; i++) {
                EXPECT_NEAR(s->actors[i].now.position.z, 0.1 * i, 0.1 * MILLIMETRE);
                walked += length(s->actors[i].moved);
            }
        }
    }
    EXPECT_AT_LEAST(walked, 5);
}

static void keeps_to_its_plane_when_up_leans_out_of_it(scene *s) {
    drift_along_the_plane(s);
    add_floor(s);
    s->def.plane_normal = world_vector(s, AXIS_Z);
    actor *hero = spawn(s, vec(0, s->case_index == 0 ? SKIN : 3, 0));
    step(s);
    set_gravity(s, vec(0, -GRAVITY * cos(radians(20)), GRAVITY * sin(radians(20))));
    walk(hero, vec(1, 0, 0));
    DURING(s, 2) {
        EXPECT_NEAR(hero->now.position.z, 0, 0.1 * MILLIMETRE);
    }
    EXPECT_NEAR(hero->now.up.z, -sin(radians(20)), 0.01);
}

SUITE(confined, TEST(keeps_to_its_plane_when_up_leans_out_of_it, 2, EVERY_VARIANT),
      TEST(guard_slides_along_an_edge, 2, EVERY_VARIANT),
      TEST(guard_never_falls_from_a_moving_deck, 1, EVERY_VARIANT),
      TEST(guard_takes_stairs_and_slopes, 2, EVERY_VARIANT),
      TEST(keeps_to_its_plane, 1, EVERY_VARIANT));
