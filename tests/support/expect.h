/* Checks that name the variant, the time and both values when they fail. A failure ends that
 * variant of the test, and the runner goes on to the next. */
#ifndef AMBLE_TESTS_EXPECT_H
#define AMBLE_TESTS_EXPECT_H

#include "support/vectors.h"

typedef struct source_place {
    const char *file;
    int line;
    const char *expression;
} source_place;

#define HERE(expression) ((source_place){__FILE__, __LINE__, expression})

_Noreturn void fail_at(source_place place, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void expect_true_at(source_place place, bool holds);
void expect_between_at(source_place place, double value, double low, double high);
void expect_vector_at(source_place place, amble_vec3 value, amble_vec3 expected, double tolerance);
void expect_result_at(source_place place, amble_result result, amble_result expected);

static inline void expect_near_at(source_place place, double value, double expected,
                                  double tolerance) {
    expect_between_at(place, value, expected - tolerance, expected + tolerance);
}

#define EXPECT(condition) expect_true_at(HERE(#condition), condition)
#define EXPECT_BETWEEN(value, low, high) expect_between_at(HERE(#value), (double)(value), low, high)
#define EXPECT_AT_MOST(value, high) EXPECT_BETWEEN(value, -INFINITY, (double)(high))
#define EXPECT_AT_LEAST(value, low) EXPECT_BETWEEN(value, (double)(low), INFINITY)
#define EXPECT_NEAR(value, expected, tolerance)                                                    \
    expect_near_at(HERE(#value), (double)(value), (double)(expected), tolerance)
#define EXPECT_EQUAL(value, expected) EXPECT_NEAR(value, expected, 0)
#define EXPECT_VECTOR(value, expected, tolerance)                                                  \
    expect_vector_at(HERE(#value), value, expected, tolerance)
#define EXPECT_RESULT(call, expected) expect_result_at(HERE(#call), call, expected)
#define EXPECT_OK(call) EXPECT_RESULT(call, AMBLE_OK)

#endif
