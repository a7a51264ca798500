/* As much of cmocka as the pool's tests use, for Windows, where Debian has no build of it. */
#ifndef TEST_TOOLCHAINS_CMOCKA_H
#define TEST_TOOLCHAINS_CMOCKA_H

#include <stdio.h>
#include <stdlib.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

#define cmocka_unit_test(function)                                                                 \
    { #function, function }
#define cmocka_run_group_tests(tests, set_up, tear_down)                                           \
    run_tests(tests, sizeof(tests) / sizeof *(tests))
#define assert_true(condition) require(!!(condition), #condition, __LINE__)
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_false(pointer)
#define assert_non_null(pointer) assert_true(pointer)
#define assert_int_equal(a, b) assert_true((a) == (b))

static inline void require(int holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "FAILED at line %d: %s\n", line, condition);
        exit(EXIT_FAILURE);
    }
}

static inline int run_tests(const struct CMUnitTest *tests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tests[i].run(NULL);
        printf("passed: %s\n", tests[i].name);
    }
    return EXIT_SUCCESS;
}

#endif
