/* Seeded random numbers (SplitMix64), the same with every compiler. */
#ifndef AMBLE_TESTS_RANDOM_H
#define AMBLE_TESTS_RANDOM_H

#include "support/vectors.h"

typedef struct dice {
    uint64_t state;
} dice;

static inline uint64_t random_bits(dice *d) {
    d->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = d->state;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

static inline int random_below(dice *d, int count) {
    return (int)(random_bits(d) % (uint64_t)count);
}

static inline double random_between(dice *d, double low, double high) {
    return low + (high - low) * (double)(random_bits(d) >> 11U) * 0x1p-53;
}

static inline amble_vec3 random_in_box(dice *d, amble_vec3 low, amble_vec3 high) {
    double x = random_between(d, low.x, high.x);
    double y = random_between(d, low.y, high.y);
    return vec(x, y, random_between(d, low.z, high.z));
}

static inline amble_vec3 random_within(dice *d, double reach) {
    return random_in_box(d, vec(-reach, -reach, -reach), vec(reach, reach, reach));
}

static inline amble_vec3 random_direction(dice *d) {
    return unit(random_within(d, 1));
}

static inline amble_quat random_turn(dice *d) {
    amble_vec3 axis = random_direction(d);
    return turn(axis, random_between(d, 0, 360));
}

#endif
