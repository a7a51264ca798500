/* The operations of lanes_scalar.h on SSE2. */
#ifndef AMBLE_BASE_LANES_SSE2_H
#define AMBLE_BASE_LANES_SSE2_H

#include "base/rows.h"

#include <emmintrin.h>

enum { LANE_COUNT = 4 };
typedef __m128 lane;
typedef __m128 mask;

ALWAYS_INLINE lane lane_load(const float *from) {
    return _mm_loadu_ps(from);
}

ALWAYS_INLINE void lane_store(float *to, lane a) {
    _mm_storeu_ps(to, a);
}

ALWAYS_INLINE lane lane_pick(const void *row, lane_order order) {
    return _mm_setr_ps(word_of_row(row, order, 0), word_of_row(row, order, 1),
                       word_of_row(row, order, 2), word_of_row(row, order, 3));
}

ALWAYS_INLINE lane lane_splat(float value) {
    return _mm_set1_ps(value);
}

ALWAYS_INLINE lane lane_add(lane a, lane b) {
    return _mm_add_ps(a, b);
}

ALWAYS_INLINE lane lane_sub(lane a, lane b) {
    return _mm_sub_ps(a, b);
}

ALWAYS_INLINE lane lane_mul(lane a, lane b) {
    return _mm_mul_ps(a, b);
}

ALWAYS_INLINE lane lane_div(lane a, lane b) {
    return _mm_div_ps(a, b);
}

ALWAYS_INLINE lane lane_min(lane a, lane b) {
    return _mm_min_ps(a, b);
}

ALWAYS_INLINE lane lane_max(lane a, lane b) {
    return _mm_max_ps(a, b);
}

ALWAYS_INLINE lane lane_sqrt(lane a) {
    return _mm_sqrt_ps(a);
}

ALWAYS_INLINE lane lane_abs(lane a) {
    return _mm_andnot_ps(_mm_set1_ps(-0.0f), a);
}

ALWAYS_INLINE lane lane_flip(lane a, lane sign) {
    return _mm_xor_ps(a, _mm_and_ps(sign, _mm_set1_ps(-0.0f)));
}

ALWAYS_INLINE mask lane_less(lane a, lane b) {
    return _mm_cmplt_ps(a, b);
}

ALWAYS_INLINE mask lane_less_equal(lane a, lane b) {
    return _mm_cmple_ps(a, b);
}

ALWAYS_INLINE lane lane_select(mask which, lane yes, lane no) {
    return _mm_or_ps(_mm_and_ps(which, yes), _mm_andnot_ps(which, no));
}

ALWAYS_INLINE mask mask_and(mask a, mask b) {
    return _mm_and_ps(a, b);
}

ALWAYS_INLINE mask mask_or(mask a, mask b) {
    return _mm_or_ps(a, b);
}

ALWAYS_INLINE mask mask_without(mask a, mask b) {
    return _mm_andnot_ps(b, a);
}

ALWAYS_INLINE uint32_t mask_bits(mask a) {
    return (uint32_t)_mm_movemask_ps(a);
}

#endif
