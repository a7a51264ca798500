/* Lines against lines and boxes, in doubles. */
#ifndef AMBLE_GEOMETRY_SEGMENT_H
#define AMBLE_GEOMETRY_SEGMENT_H

#include "base/bounds.h"

typedef struct capsule_shape {
    vec3 center, axis;
    double half_length, radius;
} capsule_shape;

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

static inline void clip_to_span(double start, double travel, double low, double high,
                                double times[2]) {
    if (fabs(travel) < 1e-30) {
        times[1] = start < low || start > high ? -1.0 : times[1];
        return;
    }
    double first = (low - start) / travel;
    double second = (high - start) / travel;
    times[0] = max_of(times[0], min_of(first, second));
    times[1] = min_of(times[1], max_of(first, second));
}

/* Narrows a span of times to when start + travel * time is in the box. False if it never is. */
static inline bool clip_to_bounds(vec3 start, vec3 travel, const bounds *box, double times[2]) {
    clip_to_span(start.x, travel.x, box->min.x, box->max.x, times);
    clip_to_span(start.y, travel.y, box->min.y, box->max.y, times);
    clip_to_span(start.z, travel.z, box->min.z, box->max.z, times);
    return times[0] <= times[1];
}

#endif
