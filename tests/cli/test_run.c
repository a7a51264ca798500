#include "engine.h"
#include "harness.h"

static void assert_in_order(const char *text, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_contains(text, parts[i]);
        text = strstr(text, parts[i]);
    }
}

static void a_trace_has_a_row_for_each_tick_and_moving_thing(void **state) {
    (void)state;
    const char *csv = trace_of(
        2,
        ",{'name':'lift','box':[1,1,1],'position':[0,5,9],'velocity':[0,1,0],'spin':[0,90,0],"
        "'reverse_every':1.5}",
        "'position':[0,0,0],'input':[{'at':0,'move':[4,0,0]},{'at':0.5,'jump':true}]");
    assert_memory_equal(csv, "tick,name,x,y,z,vx,vy,vz,qx,qy,qz,qw,ground,events\n0,hero,0.000000,",
                        67);
    size_t lines = 0;
    for (const char *at = csv; *at; at++) {
        lines += *at == '\n';
    }
    assert_int_equal(lines, 1 + 2 * 121);
    const row walking = find_row(csv, 30, "hero");
    assert_vector(walking.position, 2, 0.005, 0, 0.001);
    assert_vector(walking.velocity, 4, 0, 0, 0.001);
    assert_string_equal(walking.ground, "stable");
    assert_string_equal(find_row(csv, 31, "hero").ground, "air");
    assert_contains(find_row(csv, 31, "hero").events, "jumped");
    assert_contains(csv, "landed:floor");
    const row lift = find_row(csv, 120, "lift");
    assert_vector(lift.position, 0, 6, 9, 1e-6);
    assert_vector(lift.velocity, 0, -1, 0, 1e-6);
    assert_near(lift.rotation.y, sqrt(0.5), 1e-6);
    assert_string_equal(lift.ground, "");
}

static void a_conveyor_runs_in_world_axes(void **state) {
    (void)state;
    const char *csv = trace_of(2,
                               ",{'box':[20,1,20],'position':[0,0.5,0],'surface_velocity':[2,0,0],"
                               "'rotation':{'axis':[0,1,0],'degrees':90}}",
                               "'position':[0,1,0]");
    assert_vector(find_row(csv, 120, "hero").velocity, 2, 0, 0, 0.001);
}

static void forces_hold_and_impulses_and_teleports_act_once(void **state) {
    (void)state;
    const char *csv = trace_of(2, "",
                               "'position':[0,50,0],'input':[{'gravity':[0,0,0],'force':[70,0,0]},"
                               "{'at':1,'force':[0,0,0],'impulse':[0,0,140]},"
                               "{'at':1.5,'teleport':[0,9,0]}]");
    assert_vector(find_row(csv, 60, "hero").velocity, 1, 0, 0, 0.001);
    assert_contains(find_row(csv, 91, "hero").events, "teleported");
    assert_vector(find_row(csv, 120, "hero").position, 0.5, 9, 1, 0.001);
}

static void names_stay_text_in_a_spreadsheet(void **state) {
    (void)state;
    const char *csv = trace_of(2,
                               ",{'name':'a, \\'b\\'','box':[1,4,4],'position':[2,2,0]},"
                               "{'name':'=1+1','sphere':1,'position':[0,9,0],'spin':[1,0,0]},"
                               "{'name':'@x,y','sphere':1,'position':[0,19,0],'spin':[1,0,0]}",
                               "'position':[0,0,0],'input':[{'move':[4,0,0]}]");
    assert_contains(csv, "\n0,'=1+1,");
    assert_contains(csv, "\n0,\"'@x,y\",");
    assert_contains(csv, ",stable,\"contact_began:a,_\"\"b\"\"\"\n");
}

static void the_course_tells_its_story_on_every_engine(void **state) {
    (void)state;

    const char *const story[] = {"steps up onto stairs",
                                 "lift",
                                 "turntable",
                                 "slides on slide",
                                 "touches pusher",
                                 "touches crate",
                                 "see-saw",
                                 "jumps",
                                 "is knocked back by ball",
                                 "feels gravity change",
                                 "moon",
                                 "After 38 s",
                                 "ground: stable"};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        problem error;
        const outcome result =
            shell("amble run '%s/course.json' --engine %s --trace course.csv", SCENES, engines[i]);
        if (!engine_check_name(engines[i], &error)) {
            assert_refused(result, error.message);
            continue;
        }
        assert_in_order(result.out, story, COUNT_OF(story));
        const char *csv = shell("cat course.csv").out;
        const unsigned last = 38 * 60;
        assert_true(find_row(csv, last, "crate").position.x <
                    find_row(csv, 0, "crate").position.x - 1);
        assert_true(find_row(csv, 0, "see-saw").rotation.z < -0.05);
        double tipped = -1;
        for (unsigned tick = 24 * 60; tick < 29 * 60; tick += 10) {
            tipped = fmax(tipped, find_row(csv, tick, "see-saw").rotation.z);
        }
        assert_true(tipped > 0.05);
        assert_near(vector_distance(find_row(csv, last, "hero").position, vector_make(-10, 5, 1)),
                    2.005, 0.005);
    }
}

static void the_other_scenes_tell_theirs(void **state) {
    (void)state;
    const char *const planet[] = {"jumps", "lands on planet", "jumps", "enters gate", "exits gate"};
    assert_in_order(shell("amble run '%s/planet.json'", SCENES).out, planet, COUNT_OF(planet));
    const outcome factory = shell("amble run '%s/factory.json'", SCENES);
    assert_contains(factory.out, "passenger lands on ferry");
    assert_contains(factory.out, "parcel lands on conveyor");
    assert_contains(factory.out, "skater exits finish");
}

static void the_hash_follows_the_scene_and_not_the_vector_path(void **state) {
    (void)state;
    const char *command = "AMBLE_SIMD=%s amble run '" SCENES "/%s.json' --json";
    json_t *first = json_incref(parse_output(shell(command, "scalar", "factory")));
    assert_string_equal(json_string_value(json_object_get(first, "simd")), "scalar");
    const json_t *hash = json_object_get(first, "hash");
    assert_int_equal(json_string_length(hash), 16);
    assert_true(
        json_equal(hash, json_object_get(parse_output(shell(command, "", "factory")), "hash")));
    assert_false(
        json_equal(hash, json_object_get(parse_output(shell(command, "", "planet")), "hash")));
    json_decref(first);
    assert_refused(shell(command, "mmx", "planet"), "AMBLE_SIMD takes");
    assert_refused(shell(command, "wasm", "planet"), "has no wasm path");
}

static void usage_is_explained(void **state) {
    (void)state;
    const char *const commands[] = {"", "run", "roam", "info"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const outcome help = shell("amble %s --help", commands[i]);
        assert_int_equal(help.status, 0);
        assert_contains(help.out, "Examples:\n  amble ");
    }
    assert_contains(shell("amble --version").out, amble_version());
    const char *const cases[][2] = {
        {"", "Usage"},
        {"rnu", "did you mean \"run\""},
        {"run", "needs a SCENE.json"},
        {"run a b", "one SCENE.json is needed"},
        {"run a --tarce x", "did you mean --trace"},
        {"run a --trace --json", "--trace needs a value"},
        {"run a --tra x", "did you mean --trace"},
        {"run a -x", "unknown option -x"},
        {"run a --trace", "--trace needs a value"},
        {"run a --trace=", "--trace needs a value"},
        {"run --json a -- --json", "got \"a\" and \"--json\""},
        {"run a --json=1", "takes no value"},
        {"run gone.json", "gone.json: cannot open"},
        {"run '" SCENES "/planet.json' --engine havok", "havok"},
        {"info a --up x", "--up takes y|z"},
        {"roam a --seconds nan", "--seconds takes a number"},
        {"roam a --seed -1", "--seed takes a whole number"},
        {"roam a --characters 1.5", "--characters takes a whole number"},
        {"roam a --radius 1", "less than two radii"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(shell("amble %s", cases[i][0]), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_has_a_row_for_each_tick_and_moving_thing),
        cmocka_unit_test(a_conveyor_runs_in_world_axes),
        cmocka_unit_test(forces_hold_and_impulses_and_teleports_act_once),
        cmocka_unit_test(names_stay_text_in_a_spreadsheet),
        cmocka_unit_test(the_course_tells_its_story_on_every_engine),
        cmocka_unit_test(the_other_scenes_tell_theirs),
        cmocka_unit_test(the_hash_follows_the_scene_and_not_the_vector_path),
        cmocka_unit_test(usage_is_explained),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
