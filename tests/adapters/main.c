/* Runs each test as one cmocka test, over its cases and variants. */
#include "rig.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { FAILED = 1, SKIPPED = 2, MAX_TESTS = 128 };

/* The first is the plainest. Between them they pair each geometry with each rate's extremes. */
static const variant usual_variants[] = {
    {SCENE_BOX, 60, false, false, true, STILL},    {SCENE_BOX, 30, true, true, false, STILL},
    {SCENE_BOX, 240, true, false, true, STILL},    {SCENE_HULL, 60, true, true, true, STILL},
    {SCENE_MESH, 30, false, false, true, STILL},   {SCENE_MESH, 60, true, true, false, STILL},
    {SCENE_BOX, 60, false, false, true, CREEPING}, {SCENE_MESH, 60, true, true, true, CREEPING},
    {SCENE_BOX, 60, false, false, true, RACING},   {SCENE_HULL, 60, true, true, true, RACING},
    {SCENE_MESH, 240, false, false, true, RACING},
};

static struct {
    jmp_buf escape;
    rig rig;
    char name[96];
} running;

void expect_at(const char *file, int line, const char *what, double value, double low,
               double high) {
    if (!(value >= low && value <= high)) {
        const char *slash = strrchr(file, '/');
        print_error("%s, tick %d, %s:%d: %s is %.6g, expected %.6g to %.6g\n", running.name,
                    running.rig.tick, slash ? slash + 1 : file, line, what, value, low, high);
        longjmp(running.escape, FAILED);
    }
}

void skip_variant(void) {
    longjmp(running.escape, SKIPPED);
}

/* Those that drift take one step a tick, since the tool divides a tick by speeds in the world. */
static variant any_variant(int index) {
    static const scene_shape_kind geometries[] = {SCENE_BOX, SCENE_HULL, SCENE_MESH};
    static const int rates[] = {60, 30, 240};
    return (variant){geometries[index % 3], rates[index / 3 % 3],
                     index / 9 % 2,         index / 18 % 2,
                     index >= 36,           index < 72 ? STILL : index < 108 ? CREEPING : RACING};
}

static int run_variant(const rig_test *test, variant v, int case_index) {
    const char *geometry = v.geometry == SCENE_BOX    ? "box"
                           : v.geometry == SCENE_HULL ? "hull"
                                                      : "mesh";
    static const char *const drifts[] = {"still", "creeping", "racing"};
    snprintf(running.name, sizeof running.name, "%s case%d/%s/%dhz/%s/%s/%s/%s", test->name,
             case_index, geometry, v.rate, v.turned ? "turned" : "level", v.far ? "far" : "near",
             v.single_step ? "single" : "divided", drifts[v.drift]);
    const char *wanted = getenv("AMBLE_VARIANT");
    if ((v.drift != STILL && !test->drifts) || (wanted && !strstr(running.name, wanted))) {
        return SKIPPED;
    }
    running.rig = (rig){.variant = v, .case_index = case_index};
    switch (setjmp(running.escape)) {
    case 0:
        rig_open(&running.rig, NULL);
        test->run(&running.rig);
        rig_close(&running.rig);
        return 0;
    case SKIPPED:
        rig_close(&running.rig);
        return SKIPPED;
    default:
        rig_close(&running.rig);
        return FAILED;
    }
}

static void run_variants(void **state) {
    const rig_test *test = *state;
    const bool thorough = test->varied && getenv("AMBLE_THOROUGH");
    const int usual_count = getenv("AMBLE_BRIEF") ? 1 : COUNT(usual_variants);
    const int variant_count = thorough ? 144 : test->varied ? usual_count : 1;
    int outcomes[3] = {0};
    for (int case_index = 0; case_index < test->case_count; case_index++) {
        for (int i = 0; i < variant_count; i++) {
            outcomes[run_variant(test, thorough ? any_variant(i) : usual_variants[i],
                                 case_index)]++;
        }
    }
    if (outcomes[FAILED]) {
        fail_msg("%s: %d of %d variants failed", test->name, outcomes[FAILED],
                 outcomes[0] + outcomes[FAILED]);
    }
    if (!outcomes[0]) {
        skip();
    }
}

int main(void) {
    const rig_test *const groups[] = {
        rigid_body_tests, shape_tests,   object_tests,       character_tests, misuse_tests,
        solid_tests,      level_tests,   random_shape_tests, on_demand_tests, mode_tests,
        grip_tests,       outline_tests, engine_tests};
    struct CMUnitTest units[MAX_TESTS];
    size_t count = 0;
    for (int i = 0; i < COUNT(groups); i++) {
        for (const rig_test *test = groups[i]; test->name; test++) {
            if (count == MAX_TESTS) {
                return EXIT_FAILURE;
            }
            units[count++] = (struct CMUnitTest){
                .name = test->name, .test_func = run_variants, .initial_state = (void *)test};
        }
    }
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    int failures = _cmocka_run_group_tests(native()->solver.name, units, count, NULL, NULL);
    failures += native()->run_own_tests ? native()->run_own_tests() : 0;
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
