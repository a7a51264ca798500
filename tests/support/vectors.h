/* Short names for algebra/vector.h, and the few measures that only tests take. */
#ifndef AMBLE_TESTS_VECTORS_H
#define AMBLE_TESTS_VECTORS_H

#include "algebra/vector.h"

#define ZERO ((amble_vec3){0, 0, 0})
#define AXIS_X ((amble_vec3){1, 0, 0})
#define AXIS_Y ((amble_vec3){0, 1, 0})
#define AXIS_Z ((amble_vec3){0, 0, 1})
#define UNTURNED ((amble_quat){0, 0, 0, 1})

static inline double radians(double degrees) {
    return degrees * PI / 180;
}

static inline amble_vec3 vec(double x, double y, double z) {
    return vector_make(x, y, z);
}

static inline amble_vec3 plus(amble_vec3 a, amble_vec3 b) {
    return vector_add(a, b);
}

static inline amble_vec3 minus(amble_vec3 a, amble_vec3 b) {
    return vector_subtract(a, b);
}

static inline amble_vec3 times(amble_vec3 a, double factor) {
    return vector_scale(a, factor);
}

static inline amble_vec3 along(amble_vec3 start, amble_vec3 direction, double amount) {
    return vector_add_scaled(start, direction, amount);
}

static inline double dot(amble_vec3 a, amble_vec3 b) {
    return vector_dot(a, b);
}

static inline amble_vec3 cross(amble_vec3 a, amble_vec3 b) {
    return vector_cross(a, b);
}

static inline double length(amble_vec3 a) {
    return vector_length(a);
}

static inline double distance(amble_vec3 a, amble_vec3 b) {
    return vector_distance(a, b);
}

static inline amble_vec3 unit(amble_vec3 a) {
    double size = length(a);
    return size > 0 ? times(a, 1 / size) : a;
}

static inline amble_vec3 horizontal(amble_vec3 a) {
    return vec(a.x, 0, a.z);
}

static inline bool is_finite(amble_vec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline double degrees_between(amble_vec3 a, amble_vec3 b) {
    return atan2(length(cross(a, b)), dot(a, b)) * 180 / PI;
}

static inline amble_quat turn(amble_vec3 axis, double degrees) {
    amble_vec3 part = times(unit(axis), sin(radians(degrees) / 2));
    return (amble_quat){part.x, part.y, part.z, cos(radians(degrees) / 2)};
}

static inline amble_quat undo(amble_quat q) {
    return rotation_inverse(q);
}

/* `inner` first, then `outer`. */
static inline amble_quat combine(amble_quat outer, amble_quat inner) {
    return quaternion_product(outer, inner);
}

static inline amble_vec3 rotate(amble_quat q, amble_vec3 a) {
    return rotation_apply(q, a);
}

static inline amble_vec3 out_of_frame(amble_pose frame, amble_vec3 point) {
    return plus(frame.position, rotate(frame.rotation, point));
}

static inline amble_vec3 into_frame(amble_pose frame, amble_vec3 point) {
    return rotate(undo(frame.rotation), minus(point, frame.position));
}

#endif
