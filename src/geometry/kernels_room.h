/* How far a capsule can stray before any triangle of some blocks could matter to a sweep. */
#ifndef AMBLE_GEOMETRY_KERNELS_ROOM_H
#define AMBLE_GEOMETRY_KERNELS_ROOM_H

#include "geometry/kernels_cull.h"

ALWAYS_INLINE lane distance_to_span(lane a, lane b, lane c, float extent) {
    lane beyond = lane_max(lane_min(lane_min(a, b), c), lane_negate(lane_max(lane_max(a, b), c)));
    return lane_max(lane_sub(beyond, lane_splat(extent)), lane_zero());
}

/* From the box of the axis to that of each triangle. */
ALWAYS_INLINE lane box_distance(const local_capsule *capsule, const lane3 corners[3]) {
    const float *axis = capsule->axis;
    float half = capsule->half_length;
    lane3 apart = {
        distance_to_span(corners[0].x, corners[1].x, corners[2].x, half * fabsf(axis[0])),
        distance_to_span(corners[0].y, corners[1].y, corners[2].y, half * fabsf(axis[1])),
        distance_to_span(corners[0].z, corners[1].z, corners[2].z, half * fabsf(axis[2]))};
    return lane_sqrt(lane3_dot(apart, apart));
}

/* How far the centre of the lower cap is inside each face's edges; negative outside. */
ALWAYS_INLINE lane depth_inside(const local_capsule *capsule, const lane3 corners[3],
                                lane3 normal) {
    lane3 end = lane3_scale(lane3_splat(capsule->axis), lane_splat(-capsule->half_length));
    lane depth = lane_splat(NOWHERE);
    for (int i = 0; i < 3; i++) {
        lane3 edge = lane3_sub(corners[i == 2 ? 0 : i + 1], corners[i]);
        lane inside = lane3_dot(lane3_cross(normal, edge), lane3_sub(end, corners[i]));
        depth = lane_min(
            depth, lane_div(inside, lane_max(lane_sqrt(lane3_dot(edge, edge)), lane_splat(TINY))));
    }
    return depth;
}

static float measure_room(const local_capsule *capsule, const gathered_set *set,
                          uint32_t floor_triangle, const float floor_normal[3]) {
    const gap_limits *limits = &capsule->limits;

    lane half = lane_splat(capsule->half_length);
    lane3 axis = lane3_splat(capsule->axis);
    float room = NOWHERE;
    for (uint32_t triangle = 0; triangle < set->count; triangle += LANE_COUNT) {
        const triangle_block *block = &gathered_block_of(set, triangle)->triangles;
        lane margin = lane_load(gathered_block_of(set, triangle)->margin + triangle % BLOCK_SIZE);
        lane needed =
            lane_add(margin, lane_splat(capsule->radius + limits->skin + 2.0f * limits->tolerance));
        lane3 corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i] =
                from_center(capsule, lane3_load(block->vertices[i], triangle % BLOCK_SIZE));
        }
        lane3 normal = lane3_load(block->normal, triangle % BLOCK_SIZE);
        lane plane_distance = lane_sub(lane_abs(lane3_dot(normal, corners[0])),
                                       lane_mul(half, lane_abs(lane3_dot(normal, axis))));
        lane clear = lane_sub(lane_max(plane_distance, box_distance(capsule, corners)), needed);
        float depths[LANE_COUNT] = {0.0f};
        if (floor_triangle != NO_INDEX) {
            /* What lies below the floor's plane matters only once the foot is over it. */
            lane3 up = lane3_splat(floor_normal);
            lane top = lane_max(lane_max(lane3_dot(corners[0], up), lane3_dot(corners[1], up)),
                                lane3_dot(corners[2], up));
            lane below = lane_sub(lane_negate(top), lane_mul(half, lane3_dot(up, axis)));
            lane depth = depth_inside(capsule, corners, normal);
            mask under = lane_less(lane_sub(needed, lane_splat(5.0f * limits->tolerance)), below);
            /* Then too only if it is level enough to rest on, and in the floor's plane. */
            mask may_bear =
                mask_and(lane_less_equal(lane_splat(capsule->rest_cosine),
                                         lane_abs(lane3_dot(normal, axis))),
                         lane_less(below, lane_add(needed, lane_splat(limits->tolerance))));
            lane aside =
                lane_select(may_bear, lane_max(clear, lane_negate(depth)), lane_splat(NOWHERE));
            clear = lane_select(under, aside, clear);
            lane_store(depths, depth);
        }
        lane3 size = lane3_add(lane3_add(lane3_abs(corners[0]), lane3_abs(corners[1])),
                               lane3_abs(corners[2]));
        lane rounding = lane_mul(lane_add(lane_add(size.x, size.y), size.z), lane_splat(2e-6f));
        float rooms[LANE_COUNT];
        lane_store(rooms, lane_sub(clear, rounding));
        if (floor_triangle - triangle < LANE_COUNT) {
            float roundings[LANE_COUNT];
            lane_store(roundings, rounding);
            rooms[floor_triangle - triangle] =
                depths[floor_triangle - triangle] - roundings[floor_triangle - triangle];
        }
        for (int i = 0; i < LANE_COUNT; i++) {
            room = rooms[i] < room ? rooms[i] : room;
        }
    }
    return room;
}

#endif
