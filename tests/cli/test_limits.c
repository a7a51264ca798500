/* Input beyond a limit is refused, and input below one is run, in little time and memory. */
#include <unistd.h>

#include "harness.h"
#include "scene/scene.h"

static void write_repeated(const char *path, const char *start, const char *item, long count,
                           const char *end) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(start, file);
    for (long i = 0; i < count; i++) {
        fputs(item, file);
    }
    fputs(end, file);
    assert_int_equal(fclose(file), 0);
}

static void large_files_are_refused_unread(void **state) {
    (void)state;
    write_text("big.json", "");
    write_text("big.obj", "");
    assert_int_equal(truncate("big.json", SCENE_MAX_FILE_SIZE + 1), 0);
    assert_int_equal(truncate("big.obj", LEVEL_MAX_FILE_SIZE + 1), 0);
    assert_refused(shell_capped("amble run big.json"), "limit of 64 MiB");
    assert_refused(shell_capped("amble info big.obj"), "limit of 1024 MiB");
    assert_refused(shell_capped("mkfifo endless; yes >endless & amble run endless"),
                   "limit of 64 MiB");
    assert_refused(shell_capped("amble run /dev/zero"), "not a file");
}

static void deep_nesting_is_refused(void **state) {
    (void)state;
    write_repeated("deep.json", "{\"seconds\":\n", "[", 1000000, "");
    assert_refused(shell_capped("amble run deep.json"), "line 2: nested deeper than the limit");
    FILE *file = fopen("deep.gltf", "w");
    assert_non_null(file);
    fputs("{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[", file);
    for (int i = 1; i < 50000; i++) {
        fprintf(file, "{\"children\":[%d]},", i);
    }
    fputs("{}]}", file);
    assert_int_equal(fclose(file), 0);
    assert_refused(shell_capped("amble info deep.gltf"), "nested deeper than the limit of 256");
}

static void too_many_ticks_or_characters_are_refused(void **state) {
    (void)state;
    write_json("long.json", "{'seconds':1e300}");
    assert_refused(shell_capped("amble run long.json"), "limit of 10000000 ticks");
    write_repeated("crowd.json", "{\"seconds\":1,\"characters\":[", "{},", SCENE_MAX_CHARACTERS,
                   "{}]}");
    assert_refused(shell_capped("amble run crowd.json"), "characters: 100001 items are more than");
    write_repeated("work.json", "{\"seconds\":160000,\"characters\":[", "{\"position\":[0,0,0]},",
                   2000, "{\"position\":[0,0,0]}]}");
    assert_refused(shell_capped("amble run work.json"), "limit of 10000000000 steps");
    assert_refused(shell_capped("amble roam a.obj --characters 1000001"), "limit of 1000000");
    assert_refused(shell_capped("amble roam a.obj --seconds 1e9"), "limit of 166666");
    assert_refused(shell_capped("amble roam a.obj --seconds 9000 --characters 900000"), "steps");
}

static void too_many_triangles_are_refused(void **state) {
    (void)state;
    write_json("many.gltf",
               "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
               "'accessors':[{'componentType':5126,'count':%d,'type':'VEC3'}]}",
               3 * (LEVEL_MAX_TRIANGLES + 1));
    assert_refused(shell_capped("amble info many.gltf"), "limit of 20000000");
    write_repeated("fan.obj", "v 0 0 0\nf", " 1", 1000000, "\n");
    assert_refused(shell_capped("amble info fan.obj"), "line 2: a face has more corners");
}

static void a_mesh_that_bodies_share_counts_once(void **state) {
    (void)state;
    enum { TRIANGLES = 4000 };
    FILE *file = fopen("strip.obj", "w");
    assert_non_null(file);
    for (int i = 0; i < TRIANGLES; i++) {
        fprintf(file, "v %d 0 0\nv %d 0 1\nv %d.5 0 0\nf -3 -2 -1\n", i, i, i);
    }
    assert_int_equal(fclose(file), 0);
    write_repeated("shared.json", "{\"seconds\":1,\"bodies\":[", "{\"mesh\":\"strip.obj\"},",
                   LEVEL_MAX_TRIANGLES / TRIANGLES, "{\"mesh\":\"strip.obj\"}]}");
    assert_near(number_at(parse_output(shell_capped("amble run shared.json --json")), "ticks"), 60,
                0);
}

/* As a tree, each of these would be larger than the cap. */
static void a_long_list_names_its_limit_before_memory_runs_out(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"{\"bodies\":[", "{}]}",
         "line 1: bodies: 2500001 items are more than the limit of 100000"},
        {"{\"characters\" :\n[", "", "line 2: characters: 2500001 items are more than the limit"},
        {"{\"characters\":[{\"input\":[", "{}]}]}", "limit of 1000000"},
        {"{\"bodies\":[{\"hull\":[", "{}]}]}", "limit of 65536"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_repeated("long.json", cases[i][0], "{},", 2500000, cases[i][1]);
        assert_refused(shell_capped("ulimit -t 1; amble run long.json"), cases[i][2]);
    }
}

static void memory_running_out_is_an_error_and_not_a_crash(void **state) {
    (void)state;
    write_repeated("wide.json", "{\"seconds\":1,\"extra\":[", "{},", 2500000, "{}]}");
    const outcome result = shell_capped("amble run wide.json");
    assert_refused(result, "wide.json: ");
    assert_true(strstr(result.err, "out of memory") || strstr(result.err, "unknown key"));
}

/* A cost that grew with the square of these sizes would be far beyond the cap. */
static void large_input_below_the_limits_runs(void **state) {
    (void)state;
    write_repeated("inputs.json",
                   "{\"seconds\":1,\"characters\":[{\"position\":[0,0,0],\"input\":[",
                   "{\"impulse\":[0.001,0,0]},", 140000, "{}]}]}");
    const json_t *hero = json_array_get(
        json_object_get(parse_output(shell_capped("amble run inputs.json --json")), "characters"),
        0);
    assert_near(json_number_value(json_array_get(json_object_get(hero, "velocity"), 0)), 2, 1e-6);
    write_repeated("copies.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\n", "f 1 2 3\n", 200000, "");
    assert_near(number_at(parse_output(shell_capped("amble info copies.obj --json")), "triangles"),
                200000, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_files_are_refused_unread),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(too_many_ticks_or_characters_are_refused),
        cmocka_unit_test(too_many_triangles_are_refused),
        cmocka_unit_test(a_mesh_that_bodies_share_counts_once),
        cmocka_unit_test(a_long_list_names_its_limit_before_memory_runs_out),
        cmocka_unit_test(memory_running_out_is_an_error_and_not_a_crash),
        cmocka_unit_test(large_input_below_the_limits_runs),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
