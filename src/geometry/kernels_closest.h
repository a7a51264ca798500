/* The closest points between a capsule's axis and a triangle in each lane. Include a lane type
 * first. Coordinates are from the capsule's centre. */
#ifndef AMBLE_GEOMETRY_KERNELS_CLOSEST_H
#define AMBLE_GEOMETRY_KERNELS_CLOSEST_H

#include "geometry/kernels.h"

/* Keeps divisions finite. */
#define TINY 1e-20f

typedef struct lane3 {
    lane x, y, z;
} lane3;

ALWAYS_INLINE lane lane_zero(void) {
    return lane_splat(0.0f);
}
ALWAYS_INLINE lane lane_clamp(lane a, lane low, lane high) {
    return lane_min(lane_max(a, low), high);
}
ALWAYS_INLINE lane lane_negate(lane a) {
    return lane_flip(a, lane_splat(-1.0f));
}
ALWAYS_INLINE lane3 lane3_splat(const float *v) {
    return (lane3){lane_splat(v[0]), lane_splat(v[1]), lane_splat(v[2])};
}
ALWAYS_INLINE lane3 lane3_load(const float rows[3][BLOCK_SIZE], uint32_t first) {
    return (lane3){lane_load(rows[0] + first), lane_load(rows[1] + first),
                   lane_load(rows[2] + first)};
}
ALWAYS_INLINE lane3 lane3_add(lane3 a, lane3 b) {
    return (lane3){lane_add(a.x, b.x), lane_add(a.y, b.y), lane_add(a.z, b.z)};
}
ALWAYS_INLINE lane3 lane3_sub(lane3 a, lane3 b) {
    return (lane3){lane_sub(a.x, b.x), lane_sub(a.y, b.y), lane_sub(a.z, b.z)};
}
ALWAYS_INLINE lane3 lane3_scale(lane3 a, lane s) {
    return (lane3){lane_mul(a.x, s), lane_mul(a.y, s), lane_mul(a.z, s)};
}
ALWAYS_INLINE lane3 lane3_abs(lane3 a) {
    return (lane3){lane_abs(a.x), lane_abs(a.y), lane_abs(a.z)};
}
ALWAYS_INLINE lane3 lane3_select(mask which, lane3 yes, lane3 no) {
    return (lane3){lane_select(which, yes.x, no.x), lane_select(which, yes.y, no.y),
                   lane_select(which, yes.z, no.z)};
}
ALWAYS_INLINE lane lane3_dot(lane3 a, lane3 b) {
    return lane_add(lane_add(lane_mul(a.x, b.x), lane_mul(a.y, b.y)), lane_mul(a.z, b.z));
}

ALWAYS_INLINE lane3 lane3_cross(lane3 a, lane3 b) {
    return (lane3){lane_sub(lane_mul(a.y, b.z), lane_mul(a.z, b.y)),
                   lane_sub(lane_mul(a.z, b.x), lane_mul(a.x, b.z)),
                   lane_sub(lane_mul(a.x, b.y), lane_mul(a.y, b.x))};
}

ALWAYS_INLINE void lane3_store(float rows[3][LANE_COUNT], lane3 v) {
    lane_store(rows[0], v.x);
    lane_store(rows[1], v.y);
    lane_store(rows[2], v.z);
}

ALWAYS_INLINE lane3 from_center(const local_capsule *capsule, lane3 point) {
    return lane3_sub(lane3_sub(point, lane3_splat(capsule->center)),
                     lane3_splat(capsule->center_rest));
}

typedef struct lane_edge {
    lane3 start, direction;
    lane3 across; /* gives the share of the edge that is nearest the axis's whole line */
    lane3 inward; /* in the face, square to the edge */
    lane rise;    /* of the direction along the axis */
    lane inverse_length_squared;
} lane_edge;

typedef struct lane_triangle {
    lane_edge edges[3];
    lane3 normal;
    lane tilt; /* the normal along the axis */
    lane inverse_tilt;
} lane_triangle;

typedef struct lane_closest {
    lane3 apart; /* from the triangle to the axis */
    lane distance_squared;
    lane along; /* where on the axis */
    mask pierced;
} lane_closest;

ALWAYS_INLINE void prepare_triangle(lane_triangle *triangle, const local_capsule *capsule,
                                    const triangle_block *block, uint32_t first) {
    const lane one = lane_splat(1.0f);
    const lane tiny = lane_splat(TINY);
    lane3 axis = lane3_splat(capsule->axis);
    triangle->normal = lane3_load(block->normal, first);
    triangle->tilt = lane3_dot(triangle->normal, axis);
    triangle->inverse_tilt =
        lane_flip(lane_div(one, lane_max(lane_abs(triangle->tilt), tiny)), triangle->tilt);
    for (int i = 0; i < 3; i++) {
        lane_edge *edge = &triangle->edges[i];
        lane3 start = lane3_load(block->vertices[i], first);
        lane3 direction = lane3_sub(lane3_load(block->vertices[i == 2 ? 0 : i + 1], first), start);
        edge->start = from_center(capsule, start);
        edge->direction = direction;
        edge->rise = lane3_dot(direction, axis);
        /* Taking the axis out first keeps an edge that is nearly parallel to it accurate. */
        lane3 level = lane3_sub(direction, lane3_scale(axis, edge->rise));
        edge->across = lane3_scale(level, lane_div(one, lane_max(lane3_dot(level, level), tiny)));
        edge->inward = lane3_cross(triangle->normal, direction);
        edge->inverse_length_squared =
            lane_div(one, lane_max(lane3_dot(direction, direction), tiny));
    }
}

/* Whether a point lies over a face, given its three distances inside the edges. */
ALWAYS_INLINE mask all_inside(const lane inside[3]) {
    lane least = lane_min(lane_min(inside[0], inside[1]), inside[2]);
    lane most = lane_max(lane_max(inside[0], inside[1]), inside[2]);
    return mask_and(lane_less_equal(lane_zero(), least), lane_less(lane_zero(), most));
}

ALWAYS_INLINE lane_closest closest_to_edge(const lane_edge *edge, lane3 center, lane3 axis,
                                           lane half) {
    const lane one = lane_splat(1.0f);
    lane3 offset = lane3_sub(center, edge->start);
    lane height = lane3_dot(offset, axis);
    lane3 level = lane3_sub(offset, lane3_scale(axis, height));
    lane share = lane_clamp(lane3_dot(level, edge->across), lane_zero(), one);
    lane along = lane_clamp(lane_sub(lane_mul(share, edge->rise), height), lane_negate(half), half);
    lane3 on_axis = lane3_add(offset, lane3_scale(axis, along));
    share = lane_clamp(lane_mul(lane3_dot(on_axis, edge->direction), edge->inverse_length_squared),
                       lane_zero(), one);
    lane3 apart = lane3_sub(on_axis, lane3_scale(edge->direction, share));
    return (lane_closest){apart, lane3_dot(apart, apart), along, lane_less(one, one)};
}

/* With the capsule's centre moved to `center`. */
ALWAYS_INLINE lane_closest closest_to_triangle(const lane_triangle *triangle,
                                               const local_capsule *capsule, lane3 center) {
    lane3 axis = lane3_splat(capsule->axis);
    lane half = lane_splat(capsule->half_length);
    lane_closest best = closest_to_edge(&triangle->edges[0], center, axis, half);
    for (int i = 1; i < 3; i++) {
        lane_closest other = closest_to_edge(&triangle->edges[i], center, axis, half);
        mask nearer = lane_less(other.distance_squared, best.distance_squared);
        best.apart = lane3_select(nearer, other.apart, best.apart);
        best.along = lane_select(nearer, other.along, best.along);
        best.distance_squared = lane_min(other.distance_squared, best.distance_squared);
    }

    /* Only the axis's nearest point to the plane can beat the edges. */
    lane side = lane3_dot(triangle->normal, lane3_sub(center, triangle->edges[0].start));
    lane along =
        lane_clamp(lane_negate(lane_mul(side, triangle->inverse_tilt)), lane_negate(half), half);
    lane3 point = lane3_add(center, lane3_scale(axis, along));
    lane inside[3];
    for (int i = 0; i < 3; i++) {
        inside[i] =
            lane3_dot(triangle->edges[i].inward, lane3_sub(point, triangle->edges[i].start));
    }
    mask over_face = all_inside(inside);
    mask crosses = lane_less_equal(lane_abs(side), lane_mul(half, lane_abs(triangle->tilt)));
    lane height =
        lane_select(crosses, lane_zero(), lane_add(side, lane_mul(along, triangle->tilt)));
    best.apart = lane3_select(over_face, lane3_scale(triangle->normal, height), best.apart);
    best.along = lane_select(over_face, along, best.along);
    best.distance_squared = lane_select(over_face, lane_mul(height, height), best.distance_squared);
    best.pierced = lane_less(best.distance_squared, lane_splat(1e-12f));
    return best;
}

#endif
