/* A lane type one float wide. It defines what each operation means: the other widths give each of
 * their lanes exactly these bits. */
#ifndef AMBLE_BASE_LANES_SCALAR_H
#define AMBLE_BASE_LANES_SCALAR_H

#include "base/rows.h"

#include <math.h>

enum { LANE_COUNT = 1 };
typedef float lane;
typedef uint32_t mask;

ALWAYS_INLINE lane lane_load(const float *from) {
    return *from;
}

ALWAYS_INLINE void lane_store(float *to, lane a) {
    *to = a;
}

/* Copies any bits exactly, as lane_select and lane_store do. */
ALWAYS_INLINE lane lane_pick(const void *row, lane_order order) {
    return word_of_row(row, order, 0);
}

ALWAYS_INLINE lane lane_splat(float value) {
    return value;
}

ALWAYS_INLINE lane lane_add(lane a, lane b) {
    return a + b;
}

ALWAYS_INLINE lane lane_sub(lane a, lane b) {
    return a - b;
}

ALWAYS_INLINE lane lane_mul(lane a, lane b) {
    return a * b;
}

ALWAYS_INLINE lane lane_div(lane a, lane b) {
    return a / b;
}

ALWAYS_INLINE lane lane_min(lane a, lane b) {
    return a < b ? a : b;
}

ALWAYS_INLINE lane lane_max(lane a, lane b) {
    return a > b ? a : b;
}

ALWAYS_INLINE lane lane_sqrt(lane a) {
    return sqrtf(a);
}

ALWAYS_INLINE lane lane_abs(lane a) {
    return fabsf(a);
}

/* Negates `a` where `sign` has its sign bit set. */
ALWAYS_INLINE lane lane_flip(lane a, lane sign) {
    return signbit(sign) ? -a : a;
}

ALWAYS_INLINE mask lane_less(lane a, lane b) {
    return a < b;
}

ALWAYS_INLINE mask lane_less_equal(lane a, lane b) {
    return a <= b;
}

ALWAYS_INLINE lane lane_select(mask which, lane yes, lane no) {
    return which ? yes : no;
}

ALWAYS_INLINE mask mask_and(mask a, mask b) {
    return a & b;
}

ALWAYS_INLINE mask mask_or(mask a, mask b) {
    return a | b;
}

ALWAYS_INLINE mask mask_without(mask a, mask b) {
    return a & ~b;
}

ALWAYS_INLINE uint32_t mask_bits(mask a) {
    return a;
}

#endif
