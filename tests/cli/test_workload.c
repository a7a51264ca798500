#include "harness.h"
#include "levels/voyage.h"
#include "levels/workload.h"

static level mesh;
static workload *work;

static void add_floor(double x, double y, double width, bool facing_up) {
    const amble_vec3 deep = {0, 0, 10};
    const amble_vec3 wide = {width, 0, 0};
    add_rectangle(&mesh, vector_make(x, y, 0), facing_up ? deep : wide, facing_up ? wide : deep);
}

static void begin(void) {
    const workload_def def = {
        .seed = 7, .character_count = 1, .radius = 0.3, .height = 1.8, .check = true};
    problem error;
    assert_true(workload_create(&mesh, &def, &work, &error));
}

static void end(void) {
    workload_destroy(work);
    work = NULL;
    level_free(&mesh);
}

static workload_verdict arrive(double x, double y, bool on_ground, bool jumped) {
    workload_next_input(work, 0);
    const workload_outcome result = {{x, y, 5}, on_ground, jumped};
    return workload_observe(work, 0, &result);
}

static void starts_go_by_area_whatever_the_winding(void **state) {
    (void)state;
    add_floor(0, 0, 10, true);
    add_floor(20, 0, 30, false);
    begin();
    int on_large = 0;
    for (int i = 0; i < 4000; i++) {
        const amble_vec3 foot = workload_start(work, 0);
        assert_near(foot.y, 0.005, 1e-9);
        on_large += foot.x > 15;
    }
    /* Four standard deviations. */
    assert_near(on_large, 3000, 110);
    end();
}

static void starts_avoid_low_ceilings_their_tops_and_steep_ground(void **state) {
    (void)state;
    add_floor(0, 0, 20, true);
    add_floor(0, 1.5, 10, false);
    add_rectangle(&mesh, vector_make(30, 0, 0), vector_make(0, 0, 10), vector_make(10, 15, 0));
    begin();
    for (int i = 0; i < 500; i++) {
        const amble_vec3 foot = workload_start(work, 0);
        assert_true(foot.x >= 10.3 && foot.x <= 20 && foot.y < 0.01);
    }
    end();
}

static void starts_avoid_the_inside_of_a_solid(void **state) {
    (void)state;
    const amble_vec3 x = {10, 0, 0};
    const amble_vec3 y = {0, 5, 0};
    const amble_vec3 z = {0, 0, 10};
    const amble_vec3 origin = {0, 0, 0};
    add_floor(0, 0, 20, true);
    add_floor(0, 5, 10, true);
    add_rectangle(&mesh, origin, z, y);
    add_rectangle(&mesh, x, y, z);
    add_rectangle(&mesh, origin, y, x);
    add_rectangle(&mesh, z, x, y);
    begin();
    for (int i = 0; i < 500; i++) {
        const amble_vec3 foot = workload_start(work, 0);
        assert_true(foot.x > 10 || foot.y > 5);
    }
    end();
}

static void inputs_keep_to_their_speed_and_intervals(void **state) {
    (void)state;
    add_floor(0, 0, 10, true);
    begin();
    workload_input previous = workload_next_input(work, 0);
    int turned = 0;
    int jumped = 0;
    for (int tick = 1; tick < 36000; tick++) {
        const workload_input input = workload_next_input(work, 0);
        assert_near(hypot(input.move.x, input.move.z), 5, 1e-12);
        if (input.move.x != previous.move.x) {
            assert_in_range(tick - turned, 30, 120);
            turned = tick;
        }
        if (input.jump) {
            assert_in_range(tick - jumped, 120, 240);
            jumped = tick;
        }
        previous = input;
    }
    assert_true(turned > 36000 - 121 && jumped > 36000 - 241);
    end();
}

static void overlaps_crossings_and_falls_are_found(void **state) {
    (void)state;
    add_floor(0, 0, 10, true);
    begin();
    workload_place(work, 0, vector_make(5, 0, 5));
    assert_false(arrive(5, -0.0009, true, false).penetrated);
    const workload_verdict sunk = arrive(5, -0.002, true, false);
    assert_true(sunk.penetrated && !sunk.crossed);
    assert_near(sunk.depth, 0.002, 1e-12);
    const workload_verdict through = arrive(5, -1.9, false, false);
    assert_true(through.crossed && !through.penetrated && !through.fell_out);
    const workload_verdict fallen = arrive(5, -2.1, false, false);
    assert_true(fallen.fell_out);
    assert_vector(fallen.last_ground, 5, -0.002, 5, 0);
    assert_true(arrive(NAN, 0, false, false).crossed);
    assert_near(workload_get_tally(work).deepest_overlap, 0.002, 1e-12);
    end();
}

static void a_flicker_is_one_to_three_ticks_without_a_jump(void **state) {
    (void)state;
    add_floor(0, 0, 10, true);
    begin();
    workload_place(work, 0, vector_make(5, 0, 5));
    for (int jump = 0; jump < 2; jump++) {
        for (int ticks = 0; ticks < 6; ticks++) {
            for (int i = 0; i < ticks; i++) {
                arrive(5, 0.01, false, jump && i == 0);
            }
            assert_int_equal(arrive(5, 0, true, false).flickered,
                             !jump && ticks >= 1 && ticks <= 3);
        }
    }
    end();
}

static void only_a_character_that_gets_nowhere_is_stuck(void **state) {
    (void)state;
    add_floor(0, 0, 10, true);
    begin();
    workload_place(work, 0, vector_make(5, 0, 5));
    for (int tick = 0; tick < 3600; tick++) {
        assert_false(arrive(5 + fabs(remainder(tick / 60.0, 8)), 0, true, false).stuck);
    }
    assert_near(workload_get_tally(work).mean_speed, 1, 0.001);
    for (int tick = 0; tick < 3600; tick++) {
        arrive(1, 0, true, false);
    }
    assert_int_equal(workload_get_tally(work).stuck, 1);
    end();
}

/* Two walls across Z, the first at z = 5, and a floor beside them. */
static void begin_corridor(double width) {
    add_floor(0, 0, 10, true);
    for (int side = 0; side < 2; side++) {
        add_rectangle(&mesh, vector_make(0, 0, 5 + side * width), vector_make(10, 0, 0),
                      vector_make(0, 9, 0));
    }
    begin();
}

/* A capsule that is upright in the world, at the moment when the level has rolled by 15 degrees,
 * with its centre at this Z of the level. */
static workload_verdict stand_in_rolled_level(double z, workload_posture posture) {
    const voyage course = {.sail = 50, .turn = 10, .roll = 15, .pivot = {5, 0, 5}};
    const amble_pose pose = voyage_pose(&course, VOYAGE_ROLL_PERIOD / 4);
    const amble_vec3 up = {0, 1, 0};
    const amble_vec3 center = voyage_to_world(&pose, vector_make(5, 3, z));
    const workload_outcome result = {voyage_to_level(&pose, vector_add_scaled(center, up, -0.9)),
                                     false, false};
    posture.up = rotation_apply(rotation_inverse(pose.rotation), up);
    posture.rolls = true;
    return workload_observe_posture(work, 0, &result, &posture);
}

/* From the centre, across the corridor. */
#define LEANING_REACH (0.3 + 0.6 * sin(15 * RADIANS_PER_DEGREE))

static void a_rolled_level_is_checked_against_the_leaning_capsule(void **state) {
    (void)state;
    begin_corridor(3);
    const workload_posture calm = {0};
    assert_false(stand_in_rolled_level(5 + LEANING_REACH, calm).penetrated);
    const workload_verdict inside = stand_in_rolled_level(5 + LEANING_REACH - 0.01, calm);
    assert_true(inside.penetrated && !inside.crossed);
    assert_near(inside.depth, 0.01, 1e-9);
    assert_true(stand_in_rolled_level(4, calm).crossed);
    end();
}

static void a_crush_is_true_only_without_room(void **state) {
    (void)state;
    const workload_posture crushed = {.crushed = true};
    begin_corridor(2 * LEANING_REACH - 0.02);
    workload_verdict verdict = stand_in_rolled_level(5 + LEANING_REACH - 0.01, crushed);
    assert_true(verdict.pinched && !verdict.false_crush && !verdict.penetrated);
    assert_near(workload_get_tally(work).deepest_pinch, 0.01, 1e-6);
    assert_true(stand_in_rolled_level(5 + LEANING_REACH - 0.01, (workload_posture){0}).penetrated);
    end();

    begin_corridor(2 * LEANING_REACH + 0.015);
    verdict = stand_in_rolled_level(5 + LEANING_REACH - 0.03, crushed);
    assert_true(verdict.false_crush && verdict.penetrated);
    end();

    /* Between a wall and a neighbour that overlaps it by 5 cm. */
    begin_corridor(3);
    const workload_outcome result = {{5, 1, 5.3}, false, false};
    const amble_vec3 neighbour = {5, 1, 5.85};
    workload_posture posture = {.up = {0, 1, 0}, .crushed = true, .other_feet = &neighbour};
    assert_true(workload_observe_posture(work, 0, &result, &posture).false_crush);
    posture.other_count = 1;
    verdict = workload_observe_posture(work, 0, &result, &posture);
    assert_true(!verdict.false_crush && !verdict.pinched);
    end();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_go_by_area_whatever_the_winding),
        cmocka_unit_test(starts_avoid_low_ceilings_their_tops_and_steep_ground),
        cmocka_unit_test(starts_avoid_the_inside_of_a_solid),
        cmocka_unit_test(inputs_keep_to_their_speed_and_intervals),
        cmocka_unit_test(overlaps_crossings_and_falls_are_found),
        cmocka_unit_test(a_flicker_is_one_to_three_ticks_without_a_jump),
        cmocka_unit_test(only_a_character_that_gets_nowhere_is_stuck),
        cmocka_unit_test(a_rolled_level_is_checked_against_the_leaning_capsule),
        cmocka_unit_test(a_crush_is_true_only_without_room),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
