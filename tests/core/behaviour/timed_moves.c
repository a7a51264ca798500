/* Dashes, pulls, root motion and launches. */
#include "support/runner.h"

/* Moves are relative to the ground, so there must be some. */
static actor *spawn_aloft(scene *s) {
    add_block(s, vec(-9, -7, -9), vec(9, -6, 9));
    return spawn(s, ZERO);
}

static void dash_covers_its_way(scene *s) {
    static const char *const places[] = {"in the open", "at a wall", "off a ledge",
                                         "in a time that is no whole number of ticks"};
    describe(s, "%s", places[s->case_index]);
    add_block(s, vec(-9, -1, -9), vec(s->case_index == 2 ? 1 : 9, 0, 9));
    if (s->case_index == 1) {
        add_block(s, vec(2, 0, -9), vec(3, 3, 9));
    }
    actor *hero = spawn_at(s, 0, 0);
    start_move(hero, (amble_timed_move_def){.vector = {3, 0, 0},
                                            .duration = s->case_index == 3 ? 0.187 : 0.2});
    command(hero, (amble_command){.move = {0, 0, 0}, .jump = s->case_index == 0});
    run_for(s, 0.6);
    EXPECT_NEAR(hero->now.position.x, s->case_index == 1 ? 2 - REACH : 3, 0.01);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], 0);
    EXPECT_EQUAL(hero->now.timed_move_count, 0);
}

static void dash_ends_at_the_chosen_speed(scene *s) {
    actor *hero = spawn_aloft(s);
    start_move(hero, (amble_timed_move_def){.vector = {0, 0, 3}, .duration = 0.2, .end_speed = 5});
    run_for(s, 0.2);
    EXPECT_VECTOR(hero->now.position, vec(0, 0, 3), MILLIMETRE);
    EXPECT_VECTOR(hero->now.velocity, vec(0, 0, 5), 0.001);
}

static void blends_keep_what_they_do_not_replace(scene *s) {
    bool adds = s->case_index == 0;
    actor *hero = spawn_aloft(s);
    add_force(hero, vec(1, 0, 0), AMBLE_VELOCITY_CHANGE);
    start_move(hero,
               (amble_timed_move_def){.vector = {0, 0, 2},
                                      .duration = 0.5,
                                      .blend = adds ? AMBLE_BLEND_ADD : AMBLE_BLEND_REPLACE_LEVEL});
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(adds ? 1 : 0, -GRAVITY / 2, 2), MILLIMETRE);
}

static void moves_chain_within_a_tick(scene *s) {
    make_weightless(s);
    actor *hero = spawn_aloft(s);
    start_move(hero, (amble_timed_move_def){.vector = {1, 0, 0}, .duration = 0.11, .delay = 0.123});
    start_move(hero, (amble_timed_move_def){.vector = {0, 1, 0}, .duration = 0.123});
    start_move(hero,
               (amble_timed_move_def){
                   .vector = {0, 0, 10}, .path = AMBLE_PATH_VELOCITY, .delay = 0.233, .tag = 7});
    run_for(s, 0.5);
    double left = 0;
    EXPECT_OK(amble_timed_move_get_time_left(s->world, hero->id, 7, &left));
    EXPECT_AT_LEAST(left, 1e29);
    EXPECT_OK(amble_timed_move_stop(s->world, hero->id, 7));
    run_for(s, 0.2);
    EXPECT_VECTOR(hero->now.position, vec(1, 1, 10 * (0.5 - 0.233)), MILLIMETRE);
}

static void pull_reaches_a_moving_point(scene *s) {
    add_floor(s);
    amble_body_id hook =
        add_kinematic(s, block_def(s, vec(4, 8, -1), vec(6, 9, 1)), vec(0, 0, s->case_index * 6));
    actor *hero = spawn_at(s, 0, 0);
    start_move(hero,
               (amble_timed_move_def){
                   .path = AMBLE_PATH_TO, .vector = {5, 5, 0}, .duration = 0.5, .body = hook});
    run_for(s, 0.5);
    EXPECT_VECTOR(hero->now.position, vec(5, 5, s->case_index * 3), MILLIMETRE);
}

static void play_clip(actor *hero, amble_vec3 way, double seconds) {
    int ticks = ticks_in(hero->scene, seconds);
    for (int i = 0; i < ticks; i++) {
        command(hero,
                (amble_command){.root_motion = times(way, 1.0 / ticks), .use_root_motion = true});
        step(hero->scene);
    }
}

static void root_motion_follows_its_clip(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    play_clip(hero, AXIS_Y, 0.2);
    play_clip(hero, AXIS_X, 0.3);
    EXPECT_VECTOR(hero->now.position, vec(1, 1 + SKIN, 0), MILLIMETRE);
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(1, SKIN, 0), MILLIMETRE);
}

static void lunge_off_a_ledge_ends_with_its_clip(scene *s) {
    add_block(s, vec(-5, -1, -5), vec(2, 0, 5));
    actor *hero = spawn_at(s, 0, 0);
    play_clip(hero, vec(3, 0, 0), 0.2);
    run_for(s, 1);
    EXPECT_NEAR(hero->now.position.x, 3, 0.01);
    EXPECT_AT_MOST(hero->now.position.y, -GRAVITY / 2);
}

static void nothing_pressed_cancels_a_pad(scene *s) {
    bool by_velocity = s->case_index % 2 == 1;
    int presses = s->case_index / 2;
    add_floor(s);
    s->def.max_jumps = 2;
    actor *hero = spawn_at(s, 0, 0);
    command(hero, (amble_command){.jump = presses == 0});
    step(s);
    double from = hero->now.position.y;
    if (by_velocity) {
        set_velocity(hero, vec(0, 12, 0));
        EXPECT_OK(amble_character_leave_ground(s->world, hero->id));
    } else {
        launch(hero, vec(0, 12, 0));
    }
    run_for(s, presses == 2 ? 0.04 : 0);
    command(hero, (amble_command){.jump = presses > 0});
    step(s);
    command(hero, (amble_command){.release_jump = true});
    run_for(s, 1.5);
    EXPECT_NEAR(hero->highest - from, 12 * 12 / (2 * GRAVITY), 0.01);
    EXPECT_EQUAL(hero->now.control, 1);
}

static double standing_jump_at(scene *s, int rate) {
    s->dt = 1.0 / rate;
    s->def.ground_response = 0.06;
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    command(hero, (amble_command){.move = {6, 0, 0}, .jump = true});
    run_for(s, 1);
    return hero->now.position.x;
}

static void standing_jump_is_as_long_at_any_rate(scene *s) {
    EXPECT_NEAR(standing_jump_at(s, 30) / standing_jump_at(scene_twin(s), 240), 1, 0.02);
}

SUITE(timed_moves, TEST(dash_covers_its_way, 4, EVERY_VARIANT),
      TEST(dash_ends_at_the_chosen_speed, 1, EVERY_FRAME),
      TEST(blends_keep_what_they_do_not_replace, 2, EVERY_FRAME),
      TEST(moves_chain_within_a_tick, 1, EVERY_FRAME),
      TEST(pull_reaches_a_moving_point, 2, EVERY_FRAME),
      TEST(root_motion_follows_its_clip, 1, EVERY_VARIANT),
      TEST(lunge_off_a_ledge_ends_with_its_clip, 1, EVERY_VARIANT),
      TEST(nothing_pressed_cancels_a_pad, 6, EVERY_FRAME),
      TEST(standing_jump_is_as_long_at_any_rate, 1, ONE_VARIANT));
