#include "support/expect.h"

void expect_true_at(source_place place, bool holds) {
    if (!holds) {
        fail_at(place, "is false");
    }
}

void expect_between_at(source_place place, double value, double low, double high) {
    if (value >= low && value <= high) {
        return;
    }
    if (low == high) {
        fail_at(place, "is %.9g, expected %.9g", value, low);
    }
    fail_at(place, "is %.9g, expected %.9g to %.9g", value, low, high);
}

void expect_vector_at(source_place place, amble_vec3 value, amble_vec3 expected, double tolerance) {
    if (!(distance(value, expected) <= tolerance)) {
        fail_at(place, "is (%.6f, %.6f, %.6f), expected (%.6f, %.6f, %.6f) within %g", value.x,
                value.y, value.z, expected.x, expected.y, expected.z, tolerance);
    }
}

void expect_result_at(source_place place, amble_result result, amble_result expected) {
    if (result != expected) {
        fail_at(place, "gave %s, expected %s", amble_result_name(result),
                amble_result_name(expected));
    }
}
