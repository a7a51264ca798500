/* What the kernels share: culling by box and plane, and packing what is left into full lanes. */
#ifndef AMBLE_GEOMETRY_KERNELS_CULL_H
#define AMBLE_GEOMETRY_KERNELS_CULL_H

#include "geometry/kernels_pack.h"

enum { MAX_NEWTON_STEPS = 24 };

typedef struct candidate_block {
    _Alignas(32) triangle_block triangles; /* without ids */
    float triangle[BLOCK_SIZE];            /* its place in its set */
    float margin[BLOCK_SIZE];
    float earliest[BLOCK_SIZE]; /* no hit comes before this time */
} candidate_block;

/* Triangles that the cheap tests could not settle, side by side. */
typedef struct candidates {
    uint32_t count;
    candidate_block blocks[MAX_GATHERED_BLOCKS + 1];
} candidates;

typedef struct lane_box {
    lane3 min, max;
} lane_box;

typedef struct lane_plane {
    lane3 corner, normal;
    lane side; /* the centre's height over the plane */
    lane tilt;
    lane span;  /* the axis's half extent along the normal */
    lane reach; /* the capsule's radius and the triangle's margin */
    lane gap;
} lane_plane;

ALWAYS_INLINE lane_box lane_box_of(const float_box *box) {
    return (lane_box){lane3_splat(box->min), lane3_splat(box->max)};
}

ALWAYS_INLINE mask spans_overlap(lane low, lane high, lane other_low, lane other_high) {
    return mask_and(lane_less_equal(low, other_high), lane_less_equal(other_low, high));
}

ALWAYS_INLINE mask boxes_overlap(lane3 low, lane3 high, const lane_box *box) {
    return mask_and(mask_and(spans_overlap(low.x, high.x, box->min.x, box->max.x),
                             spans_overlap(low.y, high.y, box->min.y, box->max.y)),
                    spans_overlap(low.z, high.z, box->min.z, box->max.z));
}

ALWAYS_INLINE mask corners_overlap(const triangle_block *block, uint32_t first, int axis, lane low,
                                   lane high) {
    lane a = lane_load(block->vertices[0][axis] + first);
    lane b = lane_load(block->vertices[1][axis] + first);
    lane c = lane_load(block->vertices[2][axis] + first);
    return spans_overlap(lane_min(lane_min(a, b), c), lane_max(lane_max(a, b), c), low, high);
}

ALWAYS_INLINE mask triangles_in_box(const triangle_block *block, uint32_t first,
                                    const lane_box *box) {
    return mask_and(mask_and(corners_overlap(block, first, 0, box->min.x, box->max.x),
                             corners_overlap(block, first, 1, box->min.y, box->max.y)),
                    corners_overlap(block, first, 2, box->min.z, box->max.z));
}

ALWAYS_INLINE lane_plane measure_planes(const local_capsule *capsule, const gathered_block *block,
                                        uint32_t first) {
    lane_plane plane;
    plane.corner = from_center(capsule, lane3_load(block->triangles.vertices[0], first));
    plane.normal = lane3_load(block->triangles.normal, first);
    plane.side = lane_negate(lane3_dot(plane.normal, plane.corner));
    plane.tilt = lane3_dot(plane.normal, lane3_splat(capsule->axis));
    plane.span = lane_mul(lane_abs(plane.tilt), lane_splat(capsule->half_length));
    plane.reach = lane_add(lane_splat(capsule->radius), lane_load(block->margin + first));
    plane.gap = lane_sub(lane_sub(lane_abs(plane.side), plane.span), plane.reach);
    return plane;
}

/* A bit for each lane that the capsule is behind. A one-sided triangle counts while the centre is
 * in front of it, and a solid's while any of the axis is. */
ALWAYS_INLINE uint32_t lanes_behind(const gathered_block *block, uint32_t first,
                                    const lane_plane *plane) {
    if (!(block->solid_lanes | block->one_sided_lanes)) {
        return 0;
    }
    return (mask_bits(lane_less(plane->side, lane_zero())) &
            (uint32_t)block->one_sided_lanes >> first) |
           (mask_bits(lane_less(lane_add(plane->side, plane->span), lane_zero())) &
            (uint32_t)block->solid_lanes >> first);
}

/* `bits` are lanes from `triangle` on. */
ALWAYS_INLINE void add_candidates(candidates *list, const gathered_block *from, uint32_t triangle,
                                  uint32_t bits, lane earliest) {
    const uint32_t first = triangle % BLOCK_SIZE;
    const packing plan = plan_packing(bits << first, list->count % BLOCK_SIZE);
    candidate_block *to = &list->blocks[list->count / BLOCK_SIZE];
    candidate_block *next = to + 1;
    list->count += count_bits(bits);
    for (int axis = 0; axis < 3; axis++) {
        for (int corner = 0; corner < 3; corner++) {
            pack_row(&plan, to->triangles.vertices[corner][axis],
                     next->triangles.vertices[corner][axis],
                     from->triangles.vertices[corner][axis]);
        }
        pack_row(&plan, to->triangles.normal[axis], next->triangles.normal[axis],
                 from->triangles.normal[axis]);
    }
    pack_row(&plan, to->margin, next->margin, from->margin);
    float times[BLOCK_SIZE];
    for (uint32_t i = 0; i < BLOCK_SIZE; i += LANE_COUNT) {
        lane_store(times + i, earliest);
    }
    pack_row(&plan, to->earliest, next->earliest, times);
    static const float lanes[BLOCK_SIZE] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (size_t i = 0; i < LANES_IN_ROW; i++) {
        pack_lanes(
            to->triangle + LANE_COUNT * i, next->triangle + LANE_COUNT * i, plan.held[i],
            lane_add(lane_pick(lanes, plan.orders[i]), lane_splat((float)(triangle - first))));
    }
}

/* The bits of those that are in the lanes from candidate `first` on. */
ALWAYS_INLINE uint32_t candidate_lanes(const candidates *list, uint32_t first) {
    return (1u << (list->count - first < LANE_COUNT ? list->count - first : LANE_COUNT)) - 1;
}

/* A contact in each lane, stored so that single lanes can be read. */
typedef struct stored_contacts {
    float time[LANE_COUNT], gap[LANE_COUNT];
    float normal[3][LANE_COUNT], point[3][LANE_COUNT];
} stored_contacts;

ALWAYS_INLINE void store_contacts(stored_contacts *stored, lane time, lane gap, lane3 normal,
                                  lane3 point) {
    lane_store(stored->time, time);
    lane_store(stored->gap, gap);
    lane3_store(stored->normal, normal);
    lane3_store(stored->point, point);
}

ALWAYS_INLINE void read_contact(local_contact *contact, const stored_contacts *stored, uint32_t i) {
    contact->time = stored->time[i];
    contact->gap = stored->gap[i];
    for (int axis = 0; axis < 3; axis++) {
        contact->normal[axis] = stored->normal[axis][i];
        contact->point[axis] = stored->point[axis][i];
    }
}

#endif
