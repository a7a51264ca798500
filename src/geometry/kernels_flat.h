/* Culls triangles for a cylinder or a box, which leaves few for flat_sweep.c. */
#ifndef AMBLE_GEOMETRY_KERNELS_FLAT_H
#define AMBLE_GEOMETRY_KERNELS_FLAT_H

#include "geometry/kernels_cull.h"

/* m. It covers the difference between these floats and the doubles that follow. */
#define CULLING_SLACK 2e-4f

static void cull_flat(const local_capsule *capsule, const local_flat *flat, const gathered_set *set,
                      near_triangles *near) {
    near->count = near->passed_count = 0;
    const lane_box box = lane_box_of(&capsule->box);
    for (uint32_t triangle = 0; triangle < set->count; triangle += LANE_COUNT) {
        const gathered_block *block = gathered_block_of(set, triangle);
        uint32_t first = triangle % BLOCK_SIZE;
        uint32_t in_box = mask_bits(triangles_in_box(&block->triangles, first, &box));
        if (!in_box) {
            continue;
        }
        lane_plane plane = measure_planes(capsule, block, first);
        lane side = lane_abs(lane3_dot(plane.normal, lane3_splat(flat->side)));
        lane front = lane_abs(lane3_dot(plane.normal, lane3_splat(flat->front)));
        lane level = flat->round ? lane_sqrt(lane_add(lane_mul(side, side), lane_mul(front, front)))
                                 : lane_add(side, front);
        lane radius = lane_splat(capsule->radius);
        lane gap = lane_sub(lane_add(plane.gap, radius),
                            lane_add(level, lane_mul(radius, lane_abs(plane.tilt))));
        lane approach = lane_negate(
            lane_flip(lane3_dot(plane.normal, lane3_splat(capsule->motion)), plane.side));
        uint32_t behind = lanes_behind(block, first, &plane);
        uint32_t passed = in_box & behind & (uint32_t)block->one_sided_lanes >> first &
                          mask_bits(lane_less_equal(lane_abs(plane.side),
                                                    lane_add(approach, lane_splat(CULLING_SLACK))));
        for (; passed; passed &= passed - 1) {
            near->passed[near->passed_count++] = (uint8_t)(triangle + lowest_bit(passed));
        }
        lane limit = lane_splat(capsule->limits.skin + capsule->limits.tolerance + CULLING_SLACK);
        uint32_t bits =
            in_box & ~behind & mask_bits(lane_less(lane_min(gap, lane_sub(gap, approach)), limit));
        for (; bits; bits &= bits - 1) {
            near->items[near->count++] = (uint8_t)(triangle + lowest_bit(bits));
        }
    }
}

#endif
