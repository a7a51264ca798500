/* The operations of lanes_scalar.h on WebAssembly SIMD. */
#ifndef AMBLE_BASE_LANES_WASM_H
#define AMBLE_BASE_LANES_WASM_H

#include "base/rows.h"

#include <wasm_simd128.h>

enum { LANE_COUNT = 4 };
typedef v128_t lane;
typedef v128_t mask;

ALWAYS_INLINE lane lane_load(const float *from) {
    return wasm_v128_load(from);
}

ALWAYS_INLINE void lane_store(float *to, lane a) {
    wasm_v128_store(to, a);
}

ALWAYS_INLINE lane lane_pick(const void *row, lane_order order) {
    return wasm_f32x4_make(word_of_row(row, order, 0), word_of_row(row, order, 1),
                           word_of_row(row, order, 2), word_of_row(row, order, 3));
}

ALWAYS_INLINE lane lane_splat(float value) {
    return wasm_f32x4_splat(value);
}

ALWAYS_INLINE lane lane_add(lane a, lane b) {
    return wasm_f32x4_add(a, b);
}

ALWAYS_INLINE lane lane_sub(lane a, lane b) {
    return wasm_f32x4_sub(a, b);
}

ALWAYS_INLINE lane lane_mul(lane a, lane b) {
    return wasm_f32x4_mul(a, b);
}

ALWAYS_INLINE lane lane_div(lane a, lane b) {
    return wasm_f32x4_div(a, b);
}

ALWAYS_INLINE lane lane_min(lane a, lane b) {
    return wasm_f32x4_pmin(b, a);
}

ALWAYS_INLINE lane lane_max(lane a, lane b) {
    return wasm_f32x4_pmax(b, a);
}

ALWAYS_INLINE lane lane_sqrt(lane a) {
    return wasm_f32x4_sqrt(a);
}

ALWAYS_INLINE lane lane_abs(lane a) {
    return wasm_f32x4_abs(a);
}

ALWAYS_INLINE lane lane_flip(lane a, lane sign) {
    return wasm_v128_xor(a, wasm_v128_and(sign, wasm_f32x4_splat(-0.0f)));
}

ALWAYS_INLINE mask lane_less(lane a, lane b) {
    return wasm_f32x4_lt(a, b);
}

ALWAYS_INLINE mask lane_less_equal(lane a, lane b) {
    return wasm_f32x4_le(a, b);
}

ALWAYS_INLINE lane lane_select(mask which, lane yes, lane no) {
    return wasm_v128_bitselect(yes, no, which);
}

ALWAYS_INLINE mask mask_and(mask a, mask b) {
    return wasm_v128_and(a, b);
}

ALWAYS_INLINE mask mask_or(mask a, mask b) {
    return wasm_v128_or(a, b);
}

ALWAYS_INLINE mask mask_without(mask a, mask b) {
    return wasm_v128_andnot(a, b);
}

ALWAYS_INLINE uint32_t mask_bits(mask a) {
    return (uint32_t)wasm_i32x4_bitmask(a);
}

#endif
