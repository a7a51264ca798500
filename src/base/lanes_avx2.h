/* The operations of lanes_scalar.h on AVX2. */
#ifndef AMBLE_BASE_LANES_AVX2_H
#define AMBLE_BASE_LANES_AVX2_H

#include "base/compiler.h"

#include <immintrin.h>

enum { LANE_COUNT = 8 };
typedef __m256 lane;
typedef __m256 mask;

ALWAYS_INLINE lane lane_load(const float *from) {
    return _mm256_loadu_ps(from);
}

ALWAYS_INLINE void lane_store(float *to, lane a) {
    _mm256_storeu_ps(to, a);
}

typedef __m256i lane_order;

ALWAYS_INLINE lane_order lane_order_of(uint64_t bytes) {
    return _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)bytes));
}

ALWAYS_INLINE lane lane_pick(const void *row, lane_order order) {
    return _mm256_permutevar8x32_ps(_mm256_loadu_ps(row), order);
}

ALWAYS_INLINE lane lane_splat(float value) {
    return _mm256_set1_ps(value);
}

ALWAYS_INLINE lane lane_add(lane a, lane b) {
    return _mm256_add_ps(a, b);
}

ALWAYS_INLINE lane lane_sub(lane a, lane b) {
    return _mm256_sub_ps(a, b);
}

ALWAYS_INLINE lane lane_mul(lane a, lane b) {
    return _mm256_mul_ps(a, b);
}

ALWAYS_INLINE lane lane_div(lane a, lane b) {
    return _mm256_div_ps(a, b);
}

ALWAYS_INLINE lane lane_min(lane a, lane b) {
    return _mm256_min_ps(a, b);
}

ALWAYS_INLINE lane lane_max(lane a, lane b) {
    return _mm256_max_ps(a, b);
}

ALWAYS_INLINE lane lane_sqrt(lane a) {
    return _mm256_sqrt_ps(a);
}

ALWAYS_INLINE lane lane_abs(lane a) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a);
}

ALWAYS_INLINE lane lane_flip(lane a, lane sign) {
    return _mm256_xor_ps(a, _mm256_and_ps(sign, _mm256_set1_ps(-0.0f)));
}

ALWAYS_INLINE mask lane_less(lane a, lane b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

ALWAYS_INLINE mask lane_less_equal(lane a, lane b) {
    return _mm256_cmp_ps(a, b, _CMP_LE_OQ);
}

ALWAYS_INLINE lane lane_select(mask which, lane yes, lane no) {
    return _mm256_blendv_ps(no, yes, which);
}

ALWAYS_INLINE mask mask_and(mask a, mask b) {
    return _mm256_and_ps(a, b);
}

ALWAYS_INLINE mask mask_or(mask a, mask b) {
    return _mm256_or_ps(a, b);
}

ALWAYS_INLINE mask mask_without(mask a, mask b) {
    return _mm256_andnot_ps(b, a);
}

ALWAYS_INLINE uint32_t mask_bits(mask a) {
    return (uint32_t)_mm256_movemask_ps(a);
}

#endif
