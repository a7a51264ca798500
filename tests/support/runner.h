/* Runs each test of a suite as one cmocka test, over its cases and the variants of the scene.
 *
 *   AMBLE_TEST=stairs*               only the tests whose names match
 *   AMBLE_VARIANT=mesh/30hz/case2    only the variants whose names have all of these parts
 *   AMBLE_TRACE=1                    print every character after every tick, in the scene's frame
 *   AMBLE_THOROUGH=1                 run every variant where only some are run
 *   AMBLE_SEED=7                     other numbers for the seeded tests */
#ifndef AMBLE_TESTS_RUNNER_H
#define AMBLE_TESTS_RUNNER_H

#include "support/scene.h"

typedef enum spread {
    /* Box, hull, mesh; 30, 60, 240 Hz; level, turned; near, far. A sample of those also runs with
     * the scene drifting at 1 cm/s and 100 m/s, and at the default ground_response; and a few with
     * the other geometries and outlines. */
    EVERY_VARIANT,
    EVERY_STANDING, /* the same but for the lying outline, for a test that needs some height */
    EVERY_CAPSULE, /* or but for all outlines, for one that chooses its own or needs a round foot */
    EVERY_FRAME,   /* the same, for a test that fixes its geometry */
    FEW_VARIANTS,  /* three still ones, which between them have every value */
    COSTLY,        /* the hardest still one: mesh, 30 Hz, turned, far */
    COSTLY_ROW,    /* that, and the same at 100 m/s and the default response */
    ONE_VARIANT    /* box, 60 Hz, level, near: the scene's frame is the world's */
} spread;

typedef struct scene_test {
    const char *name;
    void (*run)(scene *s);
    int case_count; /* it runs once for each scene.case_index below this */
    spread variants;
} scene_test;

typedef struct suite {
    const char *name;
    const scene_test *tests;
    size_t test_count;
} suite;

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define TEST(function, case_count, variants)                                                       \
    { #function, function, case_count, variants }

/* Defines NAME_suite. The build makes one suite of each file NAME.c in tests/core. */
#define SUITE(name, ...)                                                                           \
    static const scene_test name##_tests[] = {__VA_ARGS__};                                        \
    const suite name##_suite = {#name, name##_tests, COUNT(name##_tests)}

/* Returns how many tests failed. */
int run_suite(const suite *tests);

#endif
