#include "harness.h"

/* A square room with no ceiling, centred on (100, 0, 0). */
static void write_room(double half_width, bool walled) {
    const double low = 100 - half_width;
    const double high = 100 + half_width;
    FILE *file = fopen("room.obj", "w");
    assert_non_null(file);
    for (int y = 0; y <= 9; y += 9) {
        fprintf(file, "v %g %d %g\nv %g %d %g\nv %g %d %g\nv %g %d %g\n", low, y, -half_width, low,
                y, half_width, high, y, half_width, high, y, -half_width);
    }
    fprintf(file, "f 1 2 3 4\n%s", walled ? "f 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n" : "");
    assert_int_equal(fclose(file), 0);
}

static amble_vec3 first_place(const json_t *result, const char *kind) {
    amble_vec3 at = {0};
    assert_int_equal(json_unpack(json_object_get(json_object_get(result, "places"), kind),
                                 "[{s[FFF]}]", "position", &at.x, &at.y, &at.z),
                     0);
    return at;
}

static void a_sound_room_is_clean(void **state) {
    (void)state;
    write_room(20, true);
    const outcome run = shell("amble roam room.obj --characters 20 --seconds 20 --json");
    assert_contains(run.err, "Roaming");
    const json_t *result = parse_output(run);
    assert_near(number_at(result, "steps"), 20 * 20 * 60, 0);
    assert_true(number_at(result, "ns_per_step") > 0);
    const char *const faults[] = {"penetrations", "crossings", "stuck", "fell_out", "flickers"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_near(number_at(result, faults[i]), 0, 0);
    }
    assert_true(number_at(result, "mean_speed") > 4 && number_at(result, "mean_speed") < 5.001);
    const json_t *unchecked =
        parse_output(shell("amble roam room.obj --seconds 0.1 --no-check --json"));
    assert_true(json_is_null(json_object_get(unchecked, "penetrations")));
}

static void each_shape_keeps_out_of_walls(void **state) {
    (void)state;
    static const char *const shapes[] = {"--shape cylinder", "--shape box", "--shape lying",
                                         "--radius 0.25 --length 2"};
    write_room(3, true);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const json_t *result = parse_output(shell(
            "amble roam room.obj --characters 6 --seconds 10 --collide --json %s", shapes[i]));
        assert_near(number_at(result, "deepest_overlap"), 0, 0);
        assert_true(number_at(result, "mean_speed") > 1);
    }
    write_room(0.7, true);
    assert_refused(shell("amble roam room.obj --shape lying"), "no ground has room");
    assert_refused(shell("amble roam room.obj --shape box --length 2"), "only a capsule");
    assert_refused(shell("amble roam room.obj --length 0.5"), "--length of 0.5 m");
    assert_refused(shell("amble roam room.obj --shape cone"), "cylinder");
}

static void falls_are_placed_at_the_edge(void **state) {
    (void)state;
    write_room(5, false);
    const json_t *result =
        parse_output(shell("amble roam room.obj --characters 8 --seconds 20 --json"));
    assert_true(number_at(result, "fell_out") > 8);
    const amble_vec3 at = first_place(result, "fell_out");
    assert_near(at.y, 0, 0.31);
    const outcome run = shell("amble roam room.obj --characters 8 --seconds 20 --trace -");
    assert_contains(run.err, "Fell out of the level");
    assert_contains(run.out, "teleported");
    assert_string_equal(find_row(run.out, 0, "7").ground, "stable");
    assert_true(find_row(run.out, 1200, "0").position.y > -2.5);
}

static void a_shaft_traps_everyone(void **state) {
    (void)state;
    write_room(0.5, true);
    const json_t *result = parse_output(shell("amble roam room.obj --characters 4 --json"));
    assert_near(number_at(result, "stuck"), 4, 0);
    assert_vector(first_place(result, "stuck"), 100, 0.65, 0, 0.65);
    assert_refused(shell("amble roam room.obj --radius 0.6"), "no ground has room");
}

static void find_hash(const char *options, char hash[17]) {
    const json_t *result =
        parse_output(shell("amble roam room.obj --characters 200 --seconds 1 --json %s", options));
    snprintf(hash, 17, "%s", json_string_value(json_object_get(result, "hash")));
}

static void the_seed_and_collisions_change_the_result_and_threads_do_not(void **state) {
    (void)state;
    write_room(15, true);
    const char *const options[] = {"", "--threads 3", "--collide", "--collide --threads 3",
                                   "--seed 2"};
    char hashes[COUNT_OF(options)][17];
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        find_hash(options[i], hashes[i]);
    }
    assert_string_equal(hashes[0], hashes[1]);
    assert_string_equal(hashes[2], hashes[3]);
    assert_string_not_equal(hashes[0], hashes[2]);
    assert_string_not_equal(hashes[0], hashes[4]);
}

static void a_sailing_floor_is_walked_as_one_at_rest(void **state) {
    (void)state;
    write_room(200, false);
    const char *const run = "amble roam room.obj --characters 10 --seconds 5 --tick-rate 30 --json";
    const double at_rest = number_at(parse_output(shell("%s", run)), "mean_speed");
    const json_t *result = parse_output(shell("%s --sail 40", run));
    assert_near(number_at(result, "steps"), 10 * 5 * 30, 0);
    assert_near(number_at(result, "mean_speed"), at_rest, 0.01);
    assert_near(number_at(result, "crushes"), 0, 0);
}

static void the_level_moves_about_its_centre_and_the_fallen_come_back_aboard(void **state) {
    (void)state;
    write_room(5, false);
    const char *const run = "amble roam room.obj --characters 8 --seconds 10 --sail 20 --turn 9";
    const outcome traced = shell("%s --trace -", run);
    /* A quarter turn about (100, 0, 0) takes the level's origin to (100, 0, 100). */
    assert_vector(find_row(traced.out, 600, "level").position, 100 + 20 * 10, 0, 100, 1e-4);
    assert_near(find_row(traced.out, 600, "0").position.x, 100 + 20 * 10, 15);
    const json_t *result = parse_output(shell("%s --json", run));
    assert_true(number_at(result, "fell_out") > 4);
    assert_vector(first_place(result, "fell_out"), 100, 0, 0, 5.5);
    assert_refused(shell("amble roam room.obj --tick-rate 10000 --seconds 10000"), "limit");
}

static void real_levels_are_walked_without_a_fault(void **state) {
    (void)state;
    need_test_data();
    const char *const cases[][2] = {
        {"recast_dungeon", "0.3"}, {"fantasy_inn", "0.15"}, {"recast_undulating", "0.5"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const json_t *result = parse_output(
            shell("amble roam '%s/levels/%s.obj' --radius %s --characters 50 --seconds 10 --json",
                  TEST_DATA, cases[i][0], cases[i][1]));
        assert_true(number_at(result, "deepest_overlap") <= 0.001);
        assert_true(number_at(result, "flickers") <= 0.002 * number_at(result, "steps"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_room_is_clean),
        cmocka_unit_test(each_shape_keeps_out_of_walls),
        cmocka_unit_test(falls_are_placed_at_the_edge),
        cmocka_unit_test(a_shaft_traps_everyone),
        cmocka_unit_test(the_seed_and_collisions_change_the_result_and_threads_do_not),
        cmocka_unit_test(a_sailing_floor_is_walked_as_one_at_rest),
        cmocka_unit_test(the_level_moves_about_its_centre_and_the_fallen_come_back_aboard),
        cmocka_unit_test(real_levels_are_walked_without_a_fault),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
