/* Rough tests of whether a character is near something, which err on the side of near. */
#ifndef AMBLE_NET_SERVER_PROXIMITY_H
#define AMBLE_NET_SERVER_PROXIMITY_H

#include "base/bounds.h"
#include "motor/motor.h"

/* Never more than the true gap between the two capsules, and exact while they are upright alike. */
static inline double gap_between(const stance *a, const stance *b) {
    vec3 offset = vec3_sub(vec3_add_scaled(b->foot, b->up, b->height / 2.0),
                           vec3_add_scaled(a->foot, a->up, a->height / 2.0));
    double half_b = b->height / 2.0 - b->radius;
    double along =
        max_of(fabs(vec3_dot(offset, a->up)) - (a->height / 2.0 - a->radius) - half_b, 0.0);
    double across = vec3_length(vec3_flatten(offset, a->up));
    double tilt = half_b * vec3_length(vec3_cross(a->up, b->up));
    return sqrt(along * along + across * across) - a->radius - b->radius - tilt;
}

static inline bool is_near_box(const stance *at, const body_object *body, double reach) {
    vec3 center = vec3_add_scaled(at->foot, at->up, at->height / 2.0);
    vec3 half = vec3_add(vec3_scale(vec3_abs(at->up), at->height / 2.0 - at->radius),
                         vec3_splat(at->radius + reach));
    bounds around = {vec3_sub(center, half), vec3_add(center, half)};
    return bounds_overlap(&around, &body->box);
}

#endif
