/* Shapes against one another, in doubles. */
#ifndef AMBLE_GEOMETRY_SEGMENT_H
#define AMBLE_GEOMETRY_SEGMENT_H

#include "geometry/flat.h"

/* From the nearest point on b's axis to the nearest on a's; `along_b` says where on b's that is. */
static inline vec3 capsule_axes_apart(const capsule_shape *a, const capsule_shape *b,
                                      double *along_b) {
    vec3 offset = vec3_sub(a->center, b->center);
    double cosine = vec3_dot(a->axis, b->axis);
    double offset_on_a = vec3_dot(offset, a->axis);
    double offset_on_b = vec3_dot(offset, b->axis);
    double sine_squared = 1.0 - cosine * cosine;
    double on_a = sine_squared > 1e-9 ? (cosine * offset_on_b - offset_on_a) / sine_squared
                                      : -0.5 * offset_on_a;
    on_a = clamp(on_a, -a->half_length, a->half_length);
    *along_b = clamp(offset_on_b + on_a * cosine, -b->half_length, b->half_length);
    on_a = clamp(*along_b * cosine - offset_on_a, -a->half_length, a->half_length);
    return vec3_add_scaled(vec3_add_scaled(offset, a->axis, on_a), b->axis, -*along_b);
}

ALWAYS_INLINE bounds capsule_bounds(const capsule_shape *capsule, double margin) {
    if (is_flat(capsule)) {
        return bounds_around(capsule->center,
                             vec3_add(amble_shape_half_size(capsule), vec3_splat(margin)));
    }
    return bounds_of_capsule(capsule->center, capsule->axis, capsule->half_length,
                             capsule->radius + margin);
}

static inline capsule_contact capsule_touch(const capsule_shape *a, const capsule_shape *b) {
    if (is_flat(a) || is_flat(b)) {
        return amble_flat_touch_shape(a, b);
    }
    double along;
    vec3 apart = capsule_axes_apart(a, b, &along);
    double distance = vec3_length(apart);
    vec3 normal = distance > 1e-6 ? vec3_scale(apart, 1.0 / distance) : VEC3_ZERO;
    return (capsule_contact){
        normal, vec3_add_scaled(vec3_add_scaled(b->center, b->axis, along), normal, b->radius),
        distance - (a->radius + b->radius), 0.0};
}

/* Whether `motion` would take a more than `tolerance` below `least_gap` from b; if so, where it
 * reaches that gap. The gap is convex in time, so these Newton steps never overshoot. */
static inline bool capsule_sweep(const capsule_shape *a, const capsule_shape *b, vec3 motion,
                                 double least_gap, double tolerance, capsule_contact *hit) {
    capsule_shape moved = *a;
    double time = 0.0;
    for (int step = 0; step < 32; step++) {
        *hit = capsule_touch(&moved, b);
        hit->time = time;
        double approach = -vec3_dot(hit->normal, motion);
        double room = hit->gap - least_gap;
        if (approach * (1.0 - time) <= max_of(room + tolerance, 1e-9)) {
            return false;
        }
        if (room <= tolerance) {
            break;
        }
        time += room / approach;
        moved.center = vec3_add_scaled(a->center, motion, time);
    }
    return true;
}

#endif
