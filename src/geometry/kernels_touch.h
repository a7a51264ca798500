/* Finds the triangles near a capsule that stands still. */
#ifndef AMBLE_GEOMETRY_KERNELS_TOUCH_H
#define AMBLE_GEOMETRY_KERNELS_TOUCH_H

#include "geometry/kernels_cull.h"

static void touch_packed(const local_capsule *capsule, const candidate_block *block, uint32_t first,
                         uint32_t open, touch_fn found, void *context) {
    lane reach = lane_add(lane_splat(capsule->radius), lane_load(block->margin + first));
    lane_triangle triangle;
    prepare_triangle(&triangle, capsule, &block->triangles, first);
    lane_closest closest =
        closest_to_triangle(&triangle, capsule, (lane3){lane_zero(), lane_zero(), lane_zero()});
    lane distance = lane_sqrt(closest.distance_squared);
    lane gap = lane_sub(distance, reach);
    uint32_t bits = mask_bits(lane_less(gap, lane_splat(capsule->limits.skin))) & open;
    if (!bits) {
        return;
    }
    stored_contacts stored;
    lane3 normal = lane3_scale(closest.apart,
                               lane_div(lane_splat(1.0f), lane_max(distance, lane_splat(TINY))));
    store_contacts(
        &stored, lane_zero(), gap, normal,
        lane3_sub(lane3_scale(lane3_splat(capsule->axis), closest.along), closest.apart));
    for (; bits; bits &= bits - 1) {
        uint32_t i = lowest_bit(bits);
        local_contact contact = {.triangle = (uint32_t)block->triangle[first + i]};
        read_contact(&contact, &stored, i);

        contact.pierced = (mask_bits(closest.pierced) >> i) & 1;
        found(context, &contact);
    }
}

static void touch_blocks(const local_capsule *capsule, const gathered_set *set, touch_fn found,
                         void *context) {
    candidates list;
    list.count = 0;
    const lane_box box = lane_box_of(&capsule->box);
    for (uint32_t triangle = 0; triangle < set->count; triangle += LANE_COUNT) {
        const gathered_block *block = gathered_block_of(set, triangle);
        uint32_t first = triangle % BLOCK_SIZE;
        uint32_t bits = mask_bits(triangles_in_box(&block->triangles, first, &box));
        if (!bits) {
            continue;
        }
        lane_plane plane = measure_planes(capsule, block, first);
        bits &= mask_bits(lane_less(plane.gap, lane_splat(capsule->limits.skin))) &
                ~lanes_behind(block, first, &plane);
        if (bits) {
            add_candidates(&list, block, triangle, bits, lane_zero());
        }
    }
    for (uint32_t done = 0; done < list.count; done += LANE_COUNT) {
        touch_packed(capsule, &list.blocks[done / BLOCK_SIZE], done % BLOCK_SIZE,
                     candidate_lanes(&list, done), found, context);
    }
}

#endif
