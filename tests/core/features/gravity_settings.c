/* Where a character's gravity and its up come from. */
#include "support/runner.h"

static void expect_acceleration(actor *a, amble_vec3 expected) {
    set_velocity(a, ZERO);
    step(a->scene);
    EXPECT_VECTOR(a->now.gravity, expected, 1e-4);
    EXPECT_VECTOR(times(a->now.velocity, 1 / a->scene->dt), expected, 0.001);
}

static void scale_and_switch(scene *s) {
    s->def.gravity_scale = 0.5;
    expect_acceleration(spawn(s, ZERO), vec(0, -GRAVITY / 2, 0));
    make_weightless(s);
    expect_acceleration(spawn(s, vec(5, 0, 0)), ZERO);
}

static void own_gravity_outranks_the_worlds(scene *s) {
    s->def.up_turn_rate = 0;
    actor *hero = spawn(s, ZERO);
    actor *other = spawn(s, vec(0, 0, 9));
    EXPECT_OK(amble_character_set_gravity(s->world, hero->id, world_vector(s, vec(3, 0, 0))));
    set_gravity(s, vec(0, -2, 0));
    expect_acceleration(hero, vec(3, 0, 0));
    expect_acceleration(other, vec(0, -2, 0));
    EXPECT_OK(
        amble_character_set_point_gravity(s->world, hero->id, world_point(s, vec(0, 0, -1e5)), 4));
    expect_acceleration(hero, vec(0, 0, -4));
    EXPECT_OK(amble_character_use_world_gravity(s->world, hero->id));
    expect_acceleration(hero, vec(0, -2, 0));
    EXPECT_VECTOR(hero->now.up, AXIS_Y, 1e-6);
}

static amble_vec3 down_in_the_west(void *context, amble_character_id character,
                                   amble_vec3 position) {
    const scene *s = context;
    (void)character;
    return scene_point(s, position).x < 0 ? world_vector(s, vec(0, -7, 0)) : vec(NAN, 0, 0);
}

static void gravity_field(scene *s) {
    EXPECT_OK(amble_world_set_gravity_field(s->world, down_in_the_west, s));
    actor *west = spawn(s, vec(-5, 0, 0));
    actor *east = spawn(s, vec(5, 0, 0));
    expect_acceleration(west, vec(0, -7, 0));
    expect_acceleration(east, ZERO);
    set_gravity(s, vec(0, -1, 0));
    expect_acceleration(west, vec(0, -1, 0));
}

static void center_of_point_gravity_is_harmless(scene *s) {
    EXPECT_OK(amble_world_set_point_gravity(s->world, world_point(s, ZERO), GRAVITY));
    actor *hero = spawn(s, ZERO);
    DURING(s, 2) {
        EXPECT_NEAR(length(hero->now.up), 1, 1e-5);
        EXPECT_AT_MOST(length(hero->now.position), 2 * HEIGHT);
    }
}

static void up_turns_at_its_rate(scene *s) {
    s->def.up_turn_rate = 90;
    actor *hero = spawn(s, ZERO);
    set_gravity(s, vec(-GRAVITY, 0, 0));
    DURING(s, 1.2) {
        EXPECT_NEAR(degrees_between(hero->now.up, AXIS_X), fmax(0, 90 - 90 * s->time), 0.1);
        EXPECT_NEAR(dot(hero->now.up, hero->now.facing), 0, 1e-5);
    }
}

static void magnetic_boots(scene *s) {
    add_block(s, vec(-1, -20, -20), vec(0, 20, 20));
    s->def.up = AXIS_X;
    actor *hero = spawn(s, vec(SKIN, 0, 0));
    EXPECT_OK(amble_character_set_up(s->world, hero->id, world_vector(s, AXIS_X)));
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(SKIN, 0, 0), MILLIMETRE);
    walk(hero, vec(0, WALK, 0));
    DURING(s, 1) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_VECTOR(hero->now.position, vec(SKIN, WALK, 0), 0.01);
    walk(hero, ZERO);
    EXPECT_OK(amble_character_set_up(s->world, hero->id, ZERO));
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.up, AXIS_Y, 1e-4);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
}

static void up_turns_at_once_in_a_move(scene *s) {
    s->def.manual = true;
    actor *hero = spawn(s, ZERO);
    EXPECT_OK(amble_character_set_up(s->world, hero->id, world_vector(s, vec(0, 0, -3))));
    move_by(hero, ZERO, 0);
    EXPECT_VECTOR(hero->now.up, vec(0, 0, -1), 1e-5);
}

static void speed_is_clamped(scene *s) {
    s->def.max_speed = 5;
    actor *hero = spawn(s, ZERO);
    add_force(hero, vec(100, 0, 0), AMBLE_VELOCITY_CHANGE);
    DURING(s, 2) {
        EXPECT_NEAR(length(hero->now.velocity), 5, 1e-4);
        EXPECT_AT_MOST(length(hero->moved) / s->dt, 5.001);
    }
}

SUITE(gravity_settings, TEST(scale_and_switch, 1, FEW_VARIANTS),
      TEST(own_gravity_outranks_the_worlds, 1, FEW_VARIANTS), TEST(gravity_field, 1, FEW_VARIANTS),
      TEST(center_of_point_gravity_is_harmless, 1, FEW_VARIANTS),
      TEST(up_turns_at_its_rate, 1, FEW_VARIANTS), TEST(magnetic_boots, 1, FEW_VARIANTS),
      TEST(up_turns_at_once_in_a_move, 1, FEW_VARIANTS), TEST(speed_is_clamped, 1, FEW_VARIANTS));
