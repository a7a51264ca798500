/* The walker's command and settings. */
#include "support/runner.h"

static actor *spawn_on_floor(scene *s) {
    add_floor(s);
    return spawn_at(s, 0, 0);
}

static void ground_response_does_not_depend_on_the_tick(scene *s) {
    s->def.ground_response = 0.2;
    actor *hero = spawn_on_floor(s);
    walk(hero, vec(WALK, 0, 0));
    DURING(s, 1) {
        EXPECT_NEAR(hero->now.velocity.x, WALK * (1 - exp(-s->time / 0.2)), 0.001);
    }
}

static void ice_lowers_grip(scene *s) {
    const double grips[] = {1, 0.1, 0};
    s->def.ground_response = 0.06;
    for (int i = 0; i < 3; i++) {
        amble_body_def def = block_def(s, vec(-9, -1, 3 * i - 1), vec(9, 0, 3 * i + 1));
        def.material = 100 * (uint32_t)i;
        EXPECT_OK(amble_world_set_material_grip(s->world, def.material, grips[i]));
        add_body(s, def);
        set_velocity(spawn_at(s, 0, 3 * i), vec(WALK, 0, 0));
    }
    run_for(s, 0.5);
    EXPECT_NEAR(s->actors[0].now.velocity.x, 0, 0.01);
    EXPECT_BETWEEN(s->actors[1].now.velocity.x, 0.1 * WALK, 0.9 * WALK);
    EXPECT_NEAR(s->actors[2].now.velocity.x, WALK, 0.001);
}

static void early_release_cuts_a_jump_short(scene *s) {
    s->def.jump_release_scale = 0.25;
    actor *hero = spawn_on_floor(s);
    jump(hero);
    run_for(s, 0.1);
    double height = hero->now.position.y;
    double kept = 0.25 * hero->now.velocity.y;
    command(hero, (amble_command){.release_jump = true});
    run_for(s, 0.2);
    EXPECT_NEAR(hero->highest, height + kept * kept / (2 * GRAVITY), 0.01);
    command(hero, (amble_command){.release_jump = true});
    step(s);
    EXPECT_NEAR(hero->now.velocity.y, hero->before.velocity.y - GRAVITY * s->dt, 1e-4);
}

static void one_off_commands_outlast_a_newer_command(scene *s) {
    actor *hero = spawn_on_floor(s);
    command(hero, (amble_command){.jump = true});
    walk(hero, AXIS_X);
    amble_command held;
    EXPECT_OK(amble_walker_get_command(s->world, hero->id, &held, sizeof held));
    EXPECT(held.jump);
    run_for(s, 2);
    EXPECT_OK(amble_walker_get_command(s->world, hero->id, &held, sizeof held));
    EXPECT(!held.jump);
    EXPECT_VECTOR(scene_vector(s, held.move), AXIS_X, 1e-6);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], 1);
}

static void jumps_can_be_off(scene *s) {
    s->def.max_jumps = 0;
    actor *hero = spawn_on_floor(s);
    jump(hero);
    run_for(s, 0.2);
    EXPECT_NEAR(hero->highest, SKIN, MILLIMETRE);
}

static void air_acceleration_sets_air_control(scene *s) {
    s->def.air_acceleration = 5.0 * s->case_index;
    actor *hero = spawn(s, ZERO);
    walk(hero, vec(WALK, 0, 0));
    DURING(s, 1) {
        EXPECT_NEAR(hero->now.velocity.x, fmin(WALK, s->def.air_acceleration * s->time), 0.001);
    }
}

static void root_motion_replaces_the_input_for_a_tick(scene *s) {
    s->def.ground_response = 0.06;
    actor *hero = spawn_on_floor(s);
    add_block(s, vec(-2, 0, 1), vec(2, 3, 2));
    for (int i = 1; i <= 12; i++) {
        command(hero, (amble_command){.move = {WALK, 0, 0},
                                      .root_motion = {0, 0, 0.1},
                                      .use_root_motion = true});
        step(s);
        EXPECT_VECTOR(hero->now.position, vec(0, SKIN, fmin(0.1 * i, 1 - REACH)), MILLIMETRE);
    }
    run_for(s, 0.2);
    EXPECT_AT_LEAST(hero->now.position.x, 0.3);
}

static void facing_follows_its_mode(scene *s) {
    const amble_vec3 goals[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}};
    s->def.face_mode = (amble_face_mode)s->case_index;
    s->def.face_turn_rate = 180;
    actor *hero = spawn_on_floor(s);
    command(hero, (amble_command){.move = {WALK, 0, 0}, .look = {-2, 1, 0}});
    amble_vec3 goal = goals[s->case_index];
    DURING(s, 0.7) {
        double left = fmax(0, degrees_between(AXIS_Z, goal) - 180 * s->time);
        EXPECT_NEAR(degrees_between(hero->now.facing, goal), left, 0.1);
        EXPECT_VECTOR(rotate(hero->now.rotation, AXIS_Z), hero->now.facing, 1e-5);
        EXPECT_VECTOR(rotate(hero->now.rotation, AXIS_Y), AXIS_Y, 1e-5);
    }
}

static void facing_turns_right_round(scene *s) {
    s->def.face_turn_rate = 720.0 * s->case_index;
    actor *hero = spawn_on_floor(s);
    walk(hero, vec(0, 0, -WALK));
    run_for(s, s->case_index == 0 ? s->dt : 0.3);
    EXPECT_VECTOR(hero->now.facing, vec(0, 0, -1), 1e-4);
    EXPECT_VECTOR(hero->now.up, AXIS_Y, 1e-5);
}

static void forward_is_along_the_facing(scene *s) {
    s->def.face_mode = AMBLE_FACE_NEITHER;
    actor *hero = spawn_on_floor(s);
    EXPECT_OK(amble_character_set_facing(s->world, hero->id, world_vector(s, vec(3, 1, 0))));
    command(hero, (amble_command){.move = {0, 0, 1}, .forward = 2});
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(2, SKIN, 1), MILLIMETRE);
}

static void slide_friction_slows_a_slide(scene *s) {
    s->def.slide_friction = 0.5;
    add_slope(s, 60);
    actor *hero = spawn(s, rest_on_slope(s, 60));
    run_for(s, 1);
    EXPECT_NEAR(length(hero->now.velocity), GRAVITY * (sin(radians(60)) - 0.5 * cos(radians(60))),
                0.05);
}

static void slide_uphill_lets_momentum_climb(scene *s) {
    s->def.slide_uphill = s->case_index == 1;
    s->def.slide_friction = 0;
    add_slope(s, 60);
    actor *hero = spawn(s, rest_on_slope(s, 60));
    set_velocity(hero, times(vec(cos(radians(60)), sin(radians(60)), 0), 5));
    run_for(s, 1);
    /* Without the option the slope adds nothing to the upward speed that it already has. */
    double speed = s->def.slide_uphill ? 5 : 5 * sin(radians(60));
    double climb = speed * speed / (2 * GRAVITY);
    EXPECT_NEAR(hero->highest - rest_on_slope(s, 60).y, climb, 0.03);
}

static void control_fades_on_steep_ground(scene *s) {
    s->def.slide_friction = 0;
    add_slope(s, 60);
    actor *hero = spawn(s, rest_on_slope(s, 60));
    walk(hero, vec(0, 0, WALK));
    run_for(s, s->def.slide_control_time + 0.1);
    double sideways = hero->now.velocity.z;
    EXPECT_BETWEEN(sideways, 0.5, WALK * 1.001);
    walk(hero, vec(0, 0, -WALK));
    run_for(s, 0.5);
    EXPECT_NEAR(hero->now.velocity.z, sideways, 0.01);
}

static void slope_limit_is_a_setting(scene *s) {
    s->def.slope_limit = s->case_index == 0 ? 29 : 70;
    double degrees = s->case_index == 0 ? 30 : 69;
    add_slope(s, degrees);
    actor *hero = spawn(s, rest_on_slope(s, degrees));
    walk(hero, AXIS_X);
    run_for(s, 1);
    if (s->case_index == 0) {
        EXPECT(hero->now.ground == AMBLE_GROUND_SLIDING && hero->now.position.y < 0);
    } else {
        EXPECT_NEAR(hero->now.position.y - rest_on_slope(s, degrees).y, sin(radians(degrees)),
                    0.01);
    }
}

static const struct {
    double step_height, contact_height, block;
    bool climbs;
} climbs[] = {{0, 1, 0.15, false},  {0.1, 1, 0.09, true},  {0.1, 1, 0.12, false},
              {0.7, 1, 0.68, true}, {0.7, 1, 0.73, false}, {0.35, 0.01, 0.3, false}};

static void step_height_is_a_setting(scene *s) {
    s->def.step_height = climbs[s->case_index].step_height;
    s->def.ground_contact_height = climbs[s->case_index].contact_height;
    double block = climbs[s->case_index].block;
    describe(s, "step_height %g, block %g", s->def.step_height, block);
    actor *hero = spawn_on_floor(s);
    add_block(s, vec(1, 0, -2), vec(9, block, 2));
    walk(hero, vec(2, 0, 0));
    run_for(s, 1.5);
    EXPECT_NEAR(hero->now.position.y - SKIN, climbs[s->case_index].climbs ? block : 0, MILLIMETRE);
}

static void snap_distance_is_a_setting(scene *s) {
    bool snaps = s->case_index == 1;
    s->def.snap_distance = snaps ? 1 : 0;
    add_floor(s);
    add_block(s, vec(-2, 0, -2), vec(1, snaps ? 0.9 : 0.3, 2));
    actor *hero = spawn(s, vec(0, (snaps ? 0.9 : 0.3) + SKIN, 0));
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 1);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LEFT_GROUND], !snaps);
    EXPECT_NEAR(hero->now.position.y, SKIN, MILLIMETRE);
}

static void any_size_of_capsule_climbs_stairs(scene *s) {
    make_instant(s);
    const double sizes[][3] = {{0.15, 1.2, 0.002}, {0.5, 2.4, 0.02}, {0.4, 0.8, 0.005}};
    s->def.radius = sizes[s->case_index][0];
    s->def.height = sizes[s->case_index][1];
    s->def.skin = sizes[s->case_index][2];
    add_floor(s);
    for (int i = 0; i < 6; i++) {
        add_block(s, vec(1 + 0.28 * i, 0, -2), vec(9, 0.18 * (i + 1), 2));
    }
    actor *hero = spawn(s, vec(0, s->def.skin, 0));
    walk(hero, vec(WALK, 0, 0));
    DURING(s, 1) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_NEAR(hero->now.position.x, WALK, 0.05 * WALK);
    EXPECT_NEAR(hero->now.position.y, 6 * 0.18 + s->def.skin, s->def.skin / 4);
}

SUITE(walker, TEST(ground_response_does_not_depend_on_the_tick, 1, FEW_VARIANTS),
      TEST(ice_lowers_grip, 1, FEW_VARIANTS),
      TEST(early_release_cuts_a_jump_short, 1, FEW_VARIANTS),
      TEST(one_off_commands_outlast_a_newer_command, 1, FEW_VARIANTS),
      TEST(jumps_can_be_off, 1, ONE_VARIANT),
      TEST(air_acceleration_sets_air_control, 2, FEW_VARIANTS),
      TEST(root_motion_replaces_the_input_for_a_tick, 1, FEW_VARIANTS),
      TEST(facing_follows_its_mode, 3, FEW_VARIANTS),
      TEST(facing_turns_right_round, 2, FEW_VARIANTS),
      TEST(forward_is_along_the_facing, 1, FEW_VARIANTS),
      TEST(slide_friction_slows_a_slide, 1, FEW_VARIANTS),
      TEST(slide_uphill_lets_momentum_climb, 2, FEW_VARIANTS),
      TEST(control_fades_on_steep_ground, 1, FEW_VARIANTS),
      TEST(slope_limit_is_a_setting, 2, FEW_VARIANTS),
      TEST(step_height_is_a_setting, COUNT(climbs), FEW_VARIANTS),
      TEST(snap_distance_is_a_setting, 2, FEW_VARIANTS),
      TEST(any_size_of_capsule_climbs_stairs, 3, EVERY_VARIANT));
