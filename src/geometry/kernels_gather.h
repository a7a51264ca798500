/* Copies the triangles in a box into full blocks, for a cache. */
#ifndef AMBLE_GEOMETRY_KERNELS_GATHER_H
#define AMBLE_GEOMETRY_KERNELS_GATHER_H

#include "geometry/kernels_cull.h"

/* Which triangles overlap a box, and have a plane that cuts it. */
ALWAYS_INLINE mask cut_box(const triangle_block *block, uint32_t first, const float_box *box,
                           const float middle[3], const float extent[3]) {
    lane3 normal = lane3_load(block->normal, first);
    lane3 offset = lane3_sub(lane3_load(block->vertices[0], first), lane3_splat(middle));
    /* The slack covers rounding, on triangles of any size. */
    lane3 room = lane3_add(lane3_splat(extent), lane3_scale(lane3_abs(offset), lane_splat(1e-5f)));
    return mask_and(
        triangles_in_box(block, first, box),
        lane_less_equal(lane_abs(lane3_dot(normal, offset)), lane3_dot(lane3_abs(normal), room)));
}

static uint32_t gather_blocks(const block_set *set, const float_box *box, triangle_block *gathered,
                              uint32_t capacity) {
    float middle[3];
    float extent[3];
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = 0.5f * (box->min[axis] + box->max[axis]);
        extent[axis] =
            0.5f * (box->max[axis] - box->min[axis]) + 1e-6f * fabsf(middle[axis]) + 1e-3f;
    }
    candidates list;
    list.count = 0;
    for (uint32_t entry = 0; entry < set->count;) {
        uint32_t blocks[MAX_LISTED_BLOCKS];
        uint32_t count = list_blocks(set, &entry, box, blocks);
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
                for (uint32_t bits =
                         mask_bits(cut_box(&set->blocks[blocks[i]], first, box, middle, extent));
                     bits; bits &= bits - 1) {
                    list.triangle[list.count++] = blocks[i] * BLOCK_SIZE + first + lowest_bit(bits);
                }
            }
            if (list.count > capacity * BLOCK_SIZE) {
                return NO_INDEX;
            }
        }
    }
    for (uint32_t i = 0; i < list.count; i++) {
        const triangle_block *from = &set->blocks[list.triangle[i] / BLOCK_SIZE];
        copy_triangle(&gathered[i / BLOCK_SIZE], i % BLOCK_SIZE, from,
                      list.triangle[i] % BLOCK_SIZE);
        gathered[i / BLOCK_SIZE].id[i % BLOCK_SIZE] = from->id[list.triangle[i] % BLOCK_SIZE];
    }
    for (uint32_t i = list.count; i % BLOCK_SIZE != 0; i++) {
        for (int corner = 0; corner < 3; corner++) {
            gathered[i / BLOCK_SIZE].vertices[corner][0][i % BLOCK_SIZE] = NOWHERE;
        }
    }
    return (list.count + BLOCK_SIZE - 1) / BLOCK_SIZE;
}

#endif
