/* Copies some of a block's lanes to follow those that another already holds, a row at a time and
 * without a branch. What does not fit starts the next block. */
#ifndef AMBLE_GEOMETRY_KERNELS_PACK_H
#define AMBLE_GEOMETRY_KERNELS_PACK_H

#include "geometry/kernels_closest.h"

#include <string.h>

enum { LANES_IN_ROW = BLOCK_SIZE / LANE_COUNT };

typedef struct packing {
    lane_order orders[LANES_IN_ROW];
    mask held[LANES_IN_ROW];
} packing;

#define COUNTS_OF_2(n) (n), (n) + 1, (n) + 1, (n) + 2
#define COUNTS_OF_4(n)                                                                             \
    COUNTS_OF_2(n), COUNTS_OF_2((n) + 1), COUNTS_OF_2((n) + 1), COUNTS_OF_2((n) + 2)
#define COUNTS_OF_6(n)                                                                             \
    COUNTS_OF_4(n), COUNTS_OF_4((n) + 1), COUNTS_OF_4((n) + 1), COUNTS_OF_4((n) + 2)

/* Of a block's lanes. Not every processor has an instruction for it. */
ALWAYS_INLINE uint32_t count_bits(uint32_t bits) {
    static const uint8_t counts[1 << BLOCK_SIZE] = {COUNTS_OF_6(0), COUNTS_OF_6(1), COUNTS_OF_6(1),
                                                    COUNTS_OF_6(2)};
    return counts[bits];
}

/* The lanes from `first` on that come before lane `end` of their block. */
ALWAYS_INLINE mask lanes_before(uint32_t first, uint32_t end) {
    static const float ramp[2 * BLOCK_SIZE] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return lane_less(lane_load(ramp + BLOCK_SIZE - end + first), lane_zero());
}

/* `bits` are the lanes to copy, and `held` is how many the block holds: under BLOCK_SIZE. */
ALWAYS_INLINE packing plan_packing(uint32_t bits, uint32_t held) {
    /* The places of the set bits among four, a byte for each. */
    static const uint32_t places[16] = {0,     0,       1,       0x100,    2,     0x200,
                                        0x201, 0x20100, 3,       0x300,    0x301, 0x30100,
                                        0x302, 0x30200, 0x30201, 0x3020100};
    uint64_t order = places[bits & 15] | (uint64_t)(places[bits >> 4] + 0x4040404)
                                             << 8 * count_bits(bits & 15);
    order = order << 8 * held | order >> (-8 * held & 63);
    packing plan;
    for (uint32_t i = 0; i < LANES_IN_ROW; i++) {
        plan.orders[i] = lane_order_of(order >> 8 * LANE_COUNT * i);
        plan.held[i] = lanes_before(LANE_COUNT * i, held);
    }
    return plan;
}

/* `next` may be `to`, if all will fit. Spare lanes of either get copies of any others. */
ALWAYS_INLINE void pack_lanes(float *to, float *next, mask held, lane picked) {
    lane joined = lane_select(held, lane_load(to), picked);
    lane_store(next, picked);
    lane_store(to, joined);
}

ALWAYS_INLINE void pack_row(const packing *plan, float *to, float *next, const float *from) {
    for (size_t i = 0; i < LANES_IN_ROW; i++) {
        pack_lanes(to + LANE_COUNT * i, next + LANE_COUNT * i, plan->held[i],
                   lane_pick(from, plan->orders[i]));
    }
}

ALWAYS_INLINE void pack_words(const packing *plan, uint32_t *to, uint32_t *next,
                              const uint32_t *from) {
    for (size_t i = 0; i < LANES_IN_ROW; i++) {
        lane picked = lane_pick(from, plan->orders[i]);
        lane joined;
        memcpy(&joined, to + LANE_COUNT * i, sizeof joined);
        joined = lane_select(plan->held[i], joined, picked);
        memcpy(next + LANE_COUNT * i, &picked, sizeof picked);
        memcpy(to + LANE_COUNT * i, &joined, sizeof joined);
    }
}

#endif
