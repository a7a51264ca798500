/* Axis-aligned boxes. */
#ifndef AMBLE_BASE_BOUNDS_H
#define AMBLE_BASE_BOUNDS_H

#include "base/rotation.h"

typedef amble_bounds bounds;

#define BOUNDS_EMPTY ((bounds){{1e300, 1e300, 1e300}, {-1e300, -1e300, -1e300}})

#define BOUNDS_EVERYWHERE ((bounds){{-1e30, -1e30, -1e30}, {1e30, 1e30, 1e30}})

ALWAYS_INLINE bounds bounds_around(vec3 center, vec3 extent) {
    return (bounds){vec3_sub(center, extent), vec3_add(center, extent)};
}
ALWAYS_INLINE bounds bounds_union(bounds a, bounds b) {
    return (bounds){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}
ALWAYS_INLINE bounds bounds_include(bounds box, vec3 point) {
    return (bounds){vec3_min(box.min, point), vec3_max(box.max, point)};
}
ALWAYS_INLINE bounds bounds_grow(bounds box, double margin) {
    return (bounds){vec3_sub(box.min, vec3_splat(margin)), vec3_add(box.max, vec3_splat(margin))};
}
ALWAYS_INLINE vec3 bounds_center(bounds box) {
    return vec3_scale(vec3_add(box.min, box.max), 0.5);
}
ALWAYS_INLINE vec3 bounds_size(bounds box) {
    return vec3_sub(box.max, box.min);
}

/* All that the box covers on its way along `motion`. */
ALWAYS_INLINE bounds bounds_sweep(bounds box, vec3 motion) {
    return (bounds){vec3_min(box.min, vec3_add(box.min, motion)),
                    vec3_max(box.max, vec3_add(box.max, motion))};
}

ALWAYS_INLINE bool bounds_overlap(const bounds *a, const bounds *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.z <= b->max.z &&
           b->min.z <= a->max.z && a->min.y <= b->max.y && b->min.y <= a->max.y;
}

ALWAYS_INLINE bool bounds_contain(const bounds *outer, const bounds *inner) {
    return outer->min.x <= inner->min.x && inner->max.x <= outer->max.x &&
           outer->min.z <= inner->min.z && inner->max.z <= outer->max.z &&
           outer->min.y <= inner->min.y && inner->max.y <= outer->max.y;
}

ALWAYS_INLINE bounds bounds_of_capsule(vec3 center, vec3 axis, double half_length, double radius) {
    return bounds_around(center, vec3_add_scaled(vec3_splat(radius), vec3_abs(axis), half_length));
}

static inline bounds bounds_to_world(bounds local, const amble_pose *pose) {
    vec3 half = vec3_scale(bounds_size(local), 0.5);
    vec3 x = vec3_abs(quat_rotate(pose->rotation, (vec3){half.x, 0.0, 0.0}));
    vec3 y = vec3_abs(quat_rotate(pose->rotation, (vec3){0.0, half.y, 0.0}));
    vec3 z = vec3_abs(quat_rotate(pose->rotation, (vec3){0.0, 0.0, half.z}));
    return bounds_around(pose_to_world(pose, bounds_center(local)), vec3_add(vec3_add(x, y), z));
}

#endif
