/* The operations of lanes_scalar.h on NEON, whose own min and max order signed zeros differently.
 */
#ifndef AMBLE_BASE_LANES_NEON_H
#define AMBLE_BASE_LANES_NEON_H

#include "base/rows.h"

#include <arm_neon.h>

enum { LANE_COUNT = 4 };
typedef float32x4_t lane;
typedef uint32x4_t mask;

ALWAYS_INLINE lane lane_load(const float *from) {
    return vld1q_f32(from);
}

ALWAYS_INLINE void lane_store(float *to, lane a) {
    vst1q_f32(to, a);
}

ALWAYS_INLINE lane lane_pick(const void *row, lane_order order) {
    const float words[] = {word_of_row(row, order, 0), word_of_row(row, order, 1),
                           word_of_row(row, order, 2), word_of_row(row, order, 3)};
    return vld1q_f32(words);
}

ALWAYS_INLINE lane lane_splat(float value) {
    return vdupq_n_f32(value);
}

ALWAYS_INLINE lane lane_add(lane a, lane b) {
    return vaddq_f32(a, b);
}

ALWAYS_INLINE lane lane_sub(lane a, lane b) {
    return vsubq_f32(a, b);
}

ALWAYS_INLINE lane lane_mul(lane a, lane b) {
    return vmulq_f32(a, b);
}

ALWAYS_INLINE lane lane_div(lane a, lane b) {
    return vdivq_f32(a, b);
}

ALWAYS_INLINE lane lane_min(lane a, lane b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

ALWAYS_INLINE lane lane_max(lane a, lane b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

ALWAYS_INLINE lane lane_sqrt(lane a) {
    return vsqrtq_f32(a);
}

ALWAYS_INLINE lane lane_abs(lane a) {
    return vabsq_f32(a);
}

ALWAYS_INLINE lane lane_flip(lane a, lane sign) {
    uint32x4_t bit = vandq_u32(vreinterpretq_u32_f32(sign), vdupq_n_u32(0x80000000u));
    return vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a), bit));
}

ALWAYS_INLINE mask lane_less(lane a, lane b) {
    return vcltq_f32(a, b);
}

ALWAYS_INLINE mask lane_less_equal(lane a, lane b) {
    return vcleq_f32(a, b);
}

ALWAYS_INLINE lane lane_select(mask which, lane yes, lane no) {
    return vbslq_f32(which, yes, no);
}

ALWAYS_INLINE mask mask_and(mask a, mask b) {
    return vandq_u32(a, b);
}

ALWAYS_INLINE mask mask_or(mask a, mask b) {
    return vorrq_u32(a, b);
}

ALWAYS_INLINE mask mask_without(mask a, mask b) {
    return vbicq_u32(a, b);
}

ALWAYS_INLINE uint32_t mask_bits(mask a) {
    static const uint32_t weights[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(a, vld1q_u32(weights)));
}

#endif
