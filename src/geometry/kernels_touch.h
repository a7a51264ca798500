/* Finds the triangles near a capsule that stands still. */
#ifndef AMBLE_GEOMETRY_KERNELS_TOUCH_H
#define AMBLE_GEOMETRY_KERNELS_TOUCH_H

#include "geometry/kernels_cull.h"

static void touch_packed(const local_capsule *capsule, const gathered_set *set,
                         const uint32_t *triangles, uint32_t count, touch_fn found, void *context) {
    triangle_block packed;
    lane reach = pack_triangles(&packed, capsule, set, triangles, count);
    lane_triangle triangle;
    prepare_triangle(&triangle, capsule, &packed);
    lane_closest closest =
        closest_to_triangle(&triangle, capsule, (lane3){lane_zero(), lane_zero(), lane_zero()});
    lane distance = lane_sqrt(closest.distance_squared);
    lane gap = lane_sub(distance, reach);
    uint32_t bits =
        mask_bits(lane_less(gap, lane_splat(capsule->limits.skin))) & ((1u << count) - 1);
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
        local_contact contact = {.triangle = triangles[i]};
        read_contact(&contact, &stored, i);

        contact.pierced = (mask_bits(closest.pierced) >> i) & 1;
        found(context, &contact);
    }
}

static void touch_blocks(const local_capsule *capsule, const gathered_set *set, touch_fn found,
                         void *context) {
    candidates list;
    list.count = 0;
    for (uint32_t triangle = 0; triangle < set->count; triangle += LANE_COUNT) {
        const gathered_block *block = gathered_block_of(set, triangle);
        uint32_t first = triangle % BLOCK_SIZE;
        lane_plane plane = measure_planes(capsule, block, first);
        mask reached = mask_and(triangles_in_box(&block->triangles, first, &capsule->box),
                                lane_less(plane.gap, lane_splat(capsule->limits.skin)));
        add_candidates(&list, mask_bits(reached) & ~lanes_behind(block, first, &plane), triangle,
                       lane_zero());
    }
    for (uint32_t done = 0; done < list.count; done += LANE_COUNT) {
        touch_packed(capsule, set, list.triangle + done,
                     list.count - done < LANE_COUNT ? list.count - done : LANE_COUNT, found,
                     context);
    }
}

#endif
