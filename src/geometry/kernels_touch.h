/* Finds the triangles near a capsule that stands still. */
#ifndef AMBLE_GEOMETRY_KERNELS_TOUCH_H
#define AMBLE_GEOMETRY_KERNELS_TOUCH_H

#include "geometry/kernels_cull.h"

static void touch_packed(const local_capsule *capsule, const triangle_block *blocks,
                         const uint32_t *triangles, uint32_t count, touch_fn found, void *context) {
    triangle_block packed;
    pack_triangles(&packed, blocks, triangles, count);
    lane_triangle triangle;
    prepare_triangle(&triangle, capsule, &packed);
    lane_closest closest =
        closest_to_triangle(&triangle, capsule, (lane3){lane_zero(), lane_zero(), lane_zero()});
    lane distance = lane_sqrt(closest.distance_squared);
    lane gap = lane_sub(distance, lane_splat(capsule->reach));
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
        contact.id = blocks[triangles[i] / BLOCK_SIZE].id[triangles[i] % BLOCK_SIZE];
        contact.pierced = (mask_bits(closest.pierced) >> i) & 1;
        found(context, &contact);
    }
}

static void touch_blocks(const local_capsule *capsule, const block_set *set, touch_fn found,
                         void *context) {
    candidates list;
    list.count = 0;
    for (uint32_t entry = 0; entry < set->count;) {
        uint32_t blocks[MAX_LISTED_BLOCKS];
        uint32_t count = list_blocks(set, &entry, &capsule->box, blocks);
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
                lane_plane plane = measure_planes(capsule, &set->blocks[blocks[i]], first);
                mask reached =
                    mask_and(plane.counts, lane_less(plane.gap, lane_splat(capsule->limits.skin)));
                add_candidates(&list, mask_bits(reached), blocks[i] * BLOCK_SIZE + first,
                               lane_zero());
            }
            for (; list.count >= LANE_COUNT; list.count -= LANE_COUNT) {
                touch_packed(capsule, set->blocks, list.triangle + list.count - LANE_COUNT,
                             LANE_COUNT, found, context);
            }
        }
    }
    if (list.count > 0) {
        touch_packed(capsule, set->blocks, list.triangle, list.count, found, context);
    }
}

#endif
