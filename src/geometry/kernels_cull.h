/* What the kernels share: culling by box and plane, and packing what is left into full lanes. */
#ifndef AMBLE_GEOMETRY_KERNELS_CULL_H
#define AMBLE_GEOMETRY_KERNELS_CULL_H

#include "geometry/kernels_closest.h"

enum { MAX_CANDIDATES = MAX_GATHERED_BLOCKS * BLOCK_SIZE, MAX_NEWTON_STEPS = 24 };

/* Triangles that the cheap tests could not settle. */
typedef struct candidates {
    uint32_t count;
    uint32_t triangle[MAX_CANDIDATES];
    float earliest[MAX_CANDIDATES]; /* no hit comes before this time */
} candidates;

typedef struct lane_plane {
    lane3 corner, normal;
    lane side; /* the centre's height over the plane */
    lane tilt;
    lane span;  /* the axis's half extent along the normal */
    lane reach; /* the capsule's radius and the triangle's margin */
    lane gap;
} lane_plane;

ALWAYS_INLINE mask spans_overlap(lane low, lane high, const float_box *box, int axis) {
    return mask_and(lane_less_equal(low, lane_splat(box->max[axis])),
                    lane_less_equal(lane_splat(box->min[axis]), high));
}

ALWAYS_INLINE mask corners_overlap(const triangle_block *block, uint32_t first,
                                   const float_box *box, int axis) {
    lane a = lane_load(block->vertices[0][axis] + first);
    lane b = lane_load(block->vertices[1][axis] + first);
    lane c = lane_load(block->vertices[2][axis] + first);
    return spans_overlap(lane_min(lane_min(a, b), c), lane_max(lane_max(a, b), c), box, axis);
}

ALWAYS_INLINE mask triangles_in_box(const triangle_block *block, uint32_t first,
                                    const float_box *box) {
    return mask_and(
        mask_and(corners_overlap(block, first, box, 0), corners_overlap(block, first, box, 1)),
        corners_overlap(block, first, box, 2));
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

ALWAYS_INLINE void add_candidates(candidates *list, uint32_t bits, uint32_t first_triangle,
                                  lane earliest) {
    float times[LANE_COUNT];
    lane_store(times, earliest);
    for (; bits; bits &= bits - 1) {
        list->triangle[list->count] = first_triangle + lowest_bit(bits);
        list->earliest[list->count++] = times[lowest_bit(bits)];
    }
}

ALWAYS_INLINE void copy_triangle(triangle_block *to, uint32_t to_lane, const triangle_block *from,
                                 uint32_t from_lane) {
    for (int axis = 0; axis < 3; axis++) {
        to->vertices[0][axis][to_lane] = from->vertices[0][axis][from_lane];
        to->vertices[1][axis][to_lane] = from->vertices[1][axis][from_lane];
        to->vertices[2][axis][to_lane] = from->vertices[2][axis][from_lane];
        to->normal[axis][to_lane] = from->normal[axis][from_lane];
    }
}

/* Copies up to a lane's worth of triangles side by side, and returns the capsule's reach for each.
 * Spare lanes repeat the first. */
ALWAYS_INLINE lane pack_triangles(triangle_block *packed, const local_capsule *capsule,
                                  const gathered_set *set, const uint32_t *triangles,
                                  uint32_t count) {
    const triangle_block *first = &gathered_block_of(set, triangles[0])->triangles;
    uint32_t first_lane = triangles[0] % BLOCK_SIZE;
    for (int axis = 0; axis < 3; axis++) {
        for (int corner = 0; corner < 3; corner++) {
            lane_store(packed->vertices[corner][axis],
                       lane_splat(first->vertices[corner][axis][first_lane]));
        }
        lane_store(packed->normal[axis], lane_splat(first->normal[axis][first_lane]));
    }
    float margins[LANE_COUNT];
    lane_store(margins, lane_splat(gathered_margin(set, triangles[0])));
    for (uint32_t i = 1; i < count; i++) {
        copy_triangle(packed, i, &gathered_block_of(set, triangles[i])->triangles,
                      triangles[i] % BLOCK_SIZE);
        margins[i] = gathered_margin(set, triangles[i]);
    }
    return lane_add(lane_splat(capsule->radius), lane_load(margins));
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
