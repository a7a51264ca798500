/* What a game's abilities ask of the walker: its counts, its landings, and nudges from outside. */
#include "support/runner.h"

static amble_walker_state walker_of(const actor *a) {
    amble_walker_state state;
    EXPECT_OK(amble_walker_get_state(a->scene->world, a->id, &state, sizeof state));
    return state;
}

static void jump_can_be_given_back(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    amble_walker_state fresh = walker_of(hero);
    EXPECT(fresh.jumps_used == 0 && fresh.grace_time == 0.1 && fresh.control == 1);
    jump(hero);
    run_for(s, 0.5);
    EXPECT(walker_of(hero).jumps_used == 1 && walker_of(hero).grace_time == 0);
    double from = hero->now.position.y;
    EXPECT_OK(amble_walker_set_state(s->world, hero->id, &fresh, sizeof fresh));
    jump(hero);
    run_for(s, 1);
    EXPECT_NEAR(hero->highest - from, JUMP_HEIGHT, 0.01);
}

static void own_jump_is_reported_and_can_be_cut(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    set_velocity(hero, vec(0, 10, 0));
    EXPECT_OK(amble_walker_report_jump(s->world, hero->id));
    command(hero, (amble_command){.release_jump = true});
    run_for(s, 1);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], 1);
    EXPECT_NEAR(hero->highest - SKIN, 5 * 5 / (2 * GRAVITY), 0.01);
}

static void press_does_not_wait_for_the_walker(scene *s) {
    add_floor(s);
    s->def.update_velocity = NULL;
    actor *hero = spawn_at(s, 0, 0);
    jump(hero);
    run_for(s, 1);
    amble_character_def def = def_of(hero);
    def.update_velocity = amble_walker_update_velocity;
    EXPECT_OK(amble_character_set_def(s->world, hero->id, &def));
    run_for(s, 0.5);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], 0);
}

static void brakes_in_the_air(scene *s) {
    s->def.air_braking = 4;
    actor *hero = spawn(s, ZERO);
    set_velocity(hero, vec(6, 0, 0));
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.velocity, vec(2, -GRAVITY, 0), 1e-6);
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.velocity, vec(0, -2 * GRAVITY, 0), 1e-6);
}

static void landing_keeps_speed_along_the_slope(scene *s) {
    add_slope(s, 30);
    s->def.project_on_landing = true;
    actor *hero = spawn(s, vec(0, 3, 0));
    run_until_ground(hero, AMBLE_GROUND_STABLE, 1);
    EXPECT_NEAR(length(hero->now.velocity), GRAVITY * s->time * sin(radians(30)), 0.001);
}

static void falls_report_the_speed_that_was_lost(scene *s) {
    bool grazes = s->case_index == 1;
    add_floor(s);
    if (grazes) {
        const amble_vec3 cliff[] = {{-0.5, 0, -5}, {-0.5, 0, 5},    {0.5, 0, -5},
                                    {0.5, 0, 5},   {0.5, 5.67, -5}, {0.5, 5.67, 5}};
        add_body(s, shape_def(hull_shape(s, cliff, COUNT(cliff), 0), ZERO));
    }
    s->def.impact_threshold = 10;
    s->def.slide_friction = 0;
    actor *hero = spawn(s, vec(0, 20, 0));
    double hardest = 0;
    DURING(s, 3) {
        hardest = fmax(hardest, hero->now.impact_speed);
    }
    /* The cliff takes 3 m/s across its face, which leaves 19.6 at its foot, 10 degrees off plumb.
     */
    double free_fall = sqrt(2 * GRAVITY * 20);
    EXPECT_NEAR(hardest, grazes ? 19.3 : free_fall, GRAVITY * s->dt + (grazes ? 0.1 : 0));
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_IMPACT], 1);
    EXPECT_EQUAL(hero->latest[AMBLE_EVENT_IMPACT].closing_speed, hardest);
}

static void take_kick(void *context, const amble_impulse *impulse) {
    *(amble_vec3 *)context = impulse->impulse;
}

static void fall_on_a_light_crate_is_as_hard(scene *s) {
    amble_body_def crate = block_def(s, vec(-0.5, -1, -0.5), vec(0.5, 0, 0.5));
    crate.kind = AMBLE_BODY_DYNAMIC;
    crate.mass = 10;
    crate.context = scene_allocate(s, sizeof(amble_vec3));
    crate.take_impulse = take_kick; /* a floor takes it from the crate */
    add_body(s, crate);
    s->def.impact_threshold = 1;
    actor *hero = spawn(s, vec(0, 20, 0));
    run_for(s, 3);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_IMPACT], 1);
    EXPECT_NEAR(hero->latest[AMBLE_EVENT_IMPACT].closing_speed, sqrt(2 * GRAVITY * 20),
                GRAVITY * s->dt);
    EXPECT_NEAR(hero->latest[AMBLE_EVENT_LANDED].closing_speed, sqrt(2 * GRAVITY * 20),
                GRAVITY * s->dt);
}

static void leaning_on_a_wall_is_one_impact(scene *s) {
    add_floor(s);
    add_block(s, vec(2, 0, -9), vec(3, 3, 9));
    s->def.impact_threshold = 1;
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(8, 0, 0));
    run_for(s, 2);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_IMPACT], 1);
    EXPECT_NEAR(hero->latest[AMBLE_EVENT_IMPACT].closing_speed, 8, 0.01);
}

static void move_keeps_a_ticked_velocity(scene *s) {
    s->def.manual = s->ticks_manual = s->case_index == 1;
    actor *hero = spawn(s, ZERO);
    set_velocity(hero, vec(5, 0, 0));
    step(s);
    amble_character_state before = hero->now;
    move_by(hero, vec(0, 0.5, 0), 0);
    EXPECT_VECTOR(hero->now.velocity, before.velocity, 1e-9);
    EXPECT_VECTOR(hero->now.position, along(before.position, AXIS_Y, 0.5), 1e-6);
}

static void resize_in_a_crouch_still_stands_up(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    command(hero, (amble_command){.height = 1.2});
    EXPECT_OK(amble_character_resize(s->world, hero->id, RADIUS, 1.2));
    refresh(hero);
    EXPECT_EQUAL(hero->now.height, 1.2);
    walk(hero, ZERO);
    step(s);
    EXPECT_EQUAL(hero->now.height, HEIGHT);
}

static void center_offset_moves_the_capsule(scene *s) {
    add_floor(s);
    add_block(s, vec(1, 0, -9), vec(2, 3, 9));
    actor *hero = spawn_at(s, 0, 0);
    amble_character_def def = def_of(hero);
    const double offsets[] = {0.5, 3};
    for (int i = 0; i < COUNT(offsets); i++) {
        s->def.center_offset = def.center_offset = vec(offsets[i], 0, 0);
        EXPECT_OK(amble_character_set_def(s->world, hero->id, &def));
        step(s);
        EXPECT_VECTOR(hero->now.position, vec(fmin(1 - REACH - offsets[i], 0), SKIN, 0),
                      MILLIMETRE);
    }
}

static void teleport_can_refuse_a_crawlspace(scene *s) {
    add_floor(s);
    add_block(s, vec(2, 1, -9), vec(20, 1.2, 9));
    actor *hero = spawn_at(s, 0, 0);
    uint64_t hash = world_hash(s);
    EXPECT_RESULT(
        amble_character_teleport_within(s->world, hero->id, world_point(s, vec(9, 0, 0)), 0.5),
        AMBLE_ERROR_NO_ROOM);
    EXPECT(world_hash(s) == hash);
    EXPECT_OK(
        amble_character_teleport_within(s->world, hero->id, world_point(s, vec(-9, 0, 0)), 0));
    step(s);
    EXPECT_VECTOR(hero->now.position, vec(-9, SKIN, 0), MILLIMETRE);
}

static void older_program_sees_only_its_settings(scene *s) {
    const size_t old_size = offsetof(amble_character_def, key);
    for (uint32_t i = 0; amble_character_setting(i); i++) {
        EXPECT(amble_character_setting(i)->offset < old_size);
    }
    s->def.mantle_height = 2;
    actor *hero = spawn(s, ZERO);
    amble_character_def old;
    EXPECT_OK(amble_character_get_def(s->world, hero->id, &old, old_size));
    EXPECT_OK(amble_character_set_def(s->world, hero->id, &old));
    EXPECT_EQUAL(def_of(hero).mantle_height, 2);
}

SUITE(steering, TEST(jump_can_be_given_back, 1, FEW_VARIANTS),
      TEST(own_jump_is_reported_and_can_be_cut, 1, FEW_VARIANTS),
      TEST(press_does_not_wait_for_the_walker, 1, FEW_VARIANTS),
      TEST(brakes_in_the_air, 1, FEW_VARIANTS),
      TEST(landing_keeps_speed_along_the_slope, 1, EVERY_VARIANT),
      TEST(falls_report_the_speed_that_was_lost, 2, EVERY_VARIANT),
      TEST(fall_on_a_light_crate_is_as_hard, 1, FEW_VARIANTS),
      TEST(leaning_on_a_wall_is_one_impact, 1, FEW_VARIANTS),
      TEST(move_keeps_a_ticked_velocity, 2, FEW_VARIANTS),
      TEST(resize_in_a_crouch_still_stands_up, 1, ONE_VARIANT),
      TEST(center_offset_moves_the_capsule, 1, FEW_VARIANTS),
      TEST(teleport_can_refuse_a_crawlspace, 1, FEW_VARIANTS),
      TEST(older_program_sees_only_its_settings, 1, ONE_VARIANT));
