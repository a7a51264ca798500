/* Random choices for the engines' random shapes. It compiles as C and as C++. */
#ifndef AMBLE_TESTS_CHOICES_H
#define AMBLE_TESTS_CHOICES_H

#include "algebra/vector.h"
#include "support/random.h"

/* From `low` to `high`, both included. */
static inline int random_count(random_stream *dice, int low, int high) {
    return low + (int)(random_bits(dice) % (uint64_t)(high - low + 1));
}

static inline bool random_flag(random_stream *dice) {
    return random_count(dice, 0, 1) == 1;
}

static inline amble_vec3 random_vector(random_stream *dice, double low, double high) {
    const double x = random_between(dice, low, high), y = random_between(dice, low, high);
    return vector_make(x, y, random_between(dice, low, high));
}

static inline amble_vec3 random_direction(random_stream *dice) {
    return vector_unit(random_vector(dice, -1, 1));
}

/* Within 25 degrees of Y. */
static inline amble_vec3 random_up(random_stream *dice) {
    return vector_unit(vector_add(vector_make(0, 1, 0), random_vector(dice, -0.24, 0.24)));
}

static inline amble_pose random_pose(random_stream *dice, double reach) {
    const amble_vec3 position = random_vector(dice, -reach, reach), axis = random_direction(dice);
    const amble_pose pose = {position, rotation_about(axis, random_between(dice, 0, 360))};
    return pose;
}

/* m. What a cylinder loses by having 64 sides, and a sampled shape by its 1%. */
static inline double prism_error(double radius) {
    return radius * (1 - cos(PI / 64));
}

static inline double sampling_error(double radius) {
    return radius / 100;
}

#endif
