/* Cylinders and boxes against triangles and other shapes, in doubles. Their edges are sharp. */
#ifndef AMBLE_GEOMETRY_FLAT_H
#define AMBLE_GEOMETRY_FLAT_H

#include "geometry/capsule.h"

/* Its own frame, in which Y is its axis and its centre is the origin. */
typedef struct flat_frame {
    vec3 axes[3];
    vec3 half;
    bool round;
} flat_frame;

flat_frame amble_flat_frame(const capsule_shape *flat);

ALWAYS_INLINE vec3 into_flat(const flat_frame *frame, vec3 v) {
    return (vec3){vec3_dot(v, frame->axes[0]), vec3_dot(v, frame->axes[1]),
                  vec3_dot(v, frame->axes[2])};
}

ALWAYS_INLINE vec3 out_of_flat(const flat_frame *frame, vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(frame->axes[0], v.x), frame->axes[1], v.y),
                           frame->axes[2], v.z);
}

/* How far it reaches along a unit direction of its own frame. */
ALWAYS_INLINE double flat_extent(const flat_frame *frame, vec3 direction) {
    vec3 half = frame->half;
    return half.y * fabs(direction.y) +
           (frame->round ? half.x * sqrt(direction.x * direction.x + direction.z * direction.z)
                         : half.x * fabs(direction.x) + half.z * fabs(direction.z));
}

/* The point of it that meets a plane with this normal first: the middle of an end, or the bottom of
 * a side. */
vec3 amble_flat_support(const flat_frame *frame, vec3 normal);

/* A triangle in that frame. Its normal is unit, or zero if it counts as its edges. */
typedef struct flat_triangle {
    vec3 corners[3], normal;
} flat_triangle;

bool amble_flat_is_over_face(const flat_triangle *triangle, vec3 point);

/* In that frame too. Where the two overlap, the gap is minus the depth along the normal. */
capsule_contact amble_flat_touch_triangle(const flat_frame *frame, const flat_triangle *triangle);

/* The rest are in the world's axes, and take any form. */
double amble_shape_extent(const capsule_shape *capsule, vec3 direction);
vec3 amble_shape_half_size(const capsule_shape *capsule);

/* For two of which one at least is flat. The gap is that along the normal, which is the true one
 * where they touch, and may be less where they are far apart. */
capsule_contact amble_flat_touch_shape(const capsule_shape *a, const capsule_shape *b);

#endif
