/* The scene keys for modes, launches, root motion, one-way bodies and impacts. */
#include "harness.h"

#define GRAVITY 9.81
#define SKIN 0.005

static void a_swimmer_floats_and_drifts(void **state) {
    (void)state;
    const char *csv = trace_of(
        8, ",{'box':[40,4,40],'position':[0,2,0],'volume':'water','surface_velocity':[1,0,0]}",
        "'position':[0,6,0]");
    assert_contains(csv, "mode_changed:swim");
    assert_near(find_row(csv, 480, "hero").position.y, 4 - 0.75 * 1.8, 0.01);
    assert_vector(find_row(csv, 480, "hero").velocity, 1, 0, 0, 0.01);
}

static void a_ladder_is_climbed_at_the_speed_of_the_input(void **state) {
    (void)state;
    const char *csv = trace_of(3,
                               ",{'box':[8,4,4],'position':[5,2,0]},"
                               "{'box':[0.2,4,1],'position':[0.9,2,0],'volume':'ladder'}",
                               "'position':[0,0,0],'input':[{'move':[2,0,0]}]");
    assert_contains(strstr(csv, "mode_changed:climb"), "mode_changed:walk");
    assert_vector(find_row(csv, 60, "hero").velocity, 0, 2, 0, 0.001);
    assert_near(find_row(csv, 180, "hero").position.y, 4 + SKIN, 0.001);
}

static void flight_lasts_until_it_is_changed(void **state) {
    (void)state;
    const char *csv = trace_of(3, "",
                               "'position':[0,0,0],'input':[{'mode':'fly','move':[1,2,3]},"
                               "{'at':1,'move':[0,0,0]},{'at':2,'mode':'walk'}]");
    assert_contains(find_row(csv, 1, "hero").events, "mode_changed:fly");
    assert_vector(find_row(csv, 120, "hero").position, 1, 2 + SKIN, 3, 0.001);
    assert_contains(find_row(csv, 121, "hero").events, "mode_changed:walk");
    assert_vector(find_row(csv, 180, "hero").position, 1, SKIN, 3, 0.001);
}

static void a_launch_acts_once_whatever_is_pressed(void **state) {
    (void)state;
    const char *csv = trace_of(2, "",
                               "'position':[0,0,0],'input':[{'launch':[0,12,0]},"
                               "{'at':0.03,'jump':true},{'at':0.1,'release_jump':true}]");
    assert_near(find_row(csv, 73, "hero").position.y, SKIN + 12 * 12 / (2 * GRAVITY), 0.001);
}

static void root_motion_lasts_until_null(void **state) {
    (void)state;
    const char *csv =
        trace_of(4, "",
                 "'position':[0,0,0],'input':[{'root_motion':[0,1,0],'move':[0,0,4]},"
                 "{'at':1,'root_motion':[1,0,0],'move':[0,0,0]},{'at':1.5,'jump':true},"
                 "{'at':2,'teleport':[5,2,0]},{'at':3,'root_motion':null}]");
    assert_vector(find_row(csv, 120, "hero").position, 1, 1 + SKIN, 0, 0.001);
    assert_vector(find_row(csv, 180, "hero").position, 6, 2, 0, 0.001);
    assert_vector(find_row(csv, 240, "hero").position, 6, SKIN, 0, 0.001);
}

static void a_one_way_body_is_jumped_and_dropped_through(void **state) {
    (void)state;
    const char *csv =
        trace_of(2, ",{'box':[2,0.2,2],'position':[0,0.9,0],'one_way':true}",
                 "'position':[0,0,0],'input':[{'jump':true},{'at':1,'drop_through':true}]");
    assert_vector(find_row(csv, 60, "hero").position, 0, 1 + SKIN, 0, 0.001);
    assert_vector(find_row(csv, 120, "hero").position, 0, SKIN, 0, 0.001);
}

static void a_fall_onto_a_light_crate_is_one_hard_impact(void **state) {
    (void)state;
    write_hero_scene(3, ",{'name':'crate','box':[1,1,1],'position':[0,0.5,0],'mass':10}",
                     "'position':[0,21,0],'impact_threshold':10");
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        if (is_built(engines[i])) {
            const json_t *result = parse_output(
                shell("amble run scene.json --engine %s --json --trace fall.csv", engines[i]));
            const json_t *hero = json_array_get(json_object_get(result, "characters"), 0);
            /* Gravity goes on adding speed for the few ticks in which the crate gives way. */
            assert_near(number_at(hero, "hardest_impact"), sqrt(2 * GRAVITY * 20), 0.5);
            assert_string_equal(shell("grep -c impact:crate fall.csv").out, "1\n");
        }
    }
    write_hero_scene(2, "", "'position':[0,5,0]");
    assert_contains(shell("amble run scene.json").out, "its hardest impact took 9.");
    assert_null(strstr(shell("amble run scene.json --trace -").out, "impact"));
}

static void the_harbour_tells_its_story_on_every_engine(void **state) {
    (void)state;
    const char *const story[] = {
        "starts to swim",     "starts to climb", "lands on quay",
        "starts to mantle",   "is launched",     "lands on gantry",
        "lands on warehouse", "starts to fly",   "has an impact with crate"};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        if (is_built(engines[i])) {
            const char *text =
                shell("amble run '%s/harbour.json' --engine %s", SCENES, engines[i]).out;
            for (size_t part = 0; part < COUNT_OF(story); part++) {
                assert_contains(text, story[part]);
                text = strstr(text, story[part]);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_swimmer_floats_and_drifts),
        cmocka_unit_test(a_ladder_is_climbed_at_the_speed_of_the_input),
        cmocka_unit_test(flight_lasts_until_it_is_changed),
        cmocka_unit_test(a_launch_acts_once_whatever_is_pressed),
        cmocka_unit_test(root_motion_lasts_until_null),
        cmocka_unit_test(a_one_way_body_is_jumped_and_dropped_through),
        cmocka_unit_test(a_fall_onto_a_light_crate_is_one_hard_impact),
        cmocka_unit_test(the_harbour_tells_its_story_on_every_engine),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
