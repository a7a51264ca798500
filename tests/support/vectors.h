/* Plain double-precision vectors for tests. They share no code with the library. */
#ifndef AMBLE_TESTS_VECTORS_H
#define AMBLE_TESTS_VECTORS_H

#include <math.h>
#include <stdbool.h>

#include "amble/base.h"

#define PI 3.14159265358979323846
#define ZERO ((amble_vec3){0, 0, 0})
#define AXIS_X ((amble_vec3){1, 0, 0})
#define AXIS_Y ((amble_vec3){0, 1, 0})
#define AXIS_Z ((amble_vec3){0, 0, 1})
#define UNTURNED ((amble_quat){0, 0, 0, 1})

static inline double radians(double degrees) {
    return degrees * PI / 180;
}

static inline amble_vec3 vec(double x, double y, double z) {
    return (amble_vec3){x, y, z};
}

static inline amble_vec3 plus(amble_vec3 a, amble_vec3 b) {
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline amble_vec3 minus(amble_vec3 a, amble_vec3 b) {
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline amble_vec3 times(amble_vec3 a, double factor) {
    return vec(a.x * factor, a.y * factor, a.z * factor);
}

static inline amble_vec3 along(amble_vec3 start, amble_vec3 direction, double amount) {
    return plus(start, times(direction, amount));
}

static inline double dot(amble_vec3 a, amble_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline amble_vec3 cross(amble_vec3 a, amble_vec3 b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double length(amble_vec3 a) {
    return sqrt(dot(a, a));
}

static inline double distance(amble_vec3 a, amble_vec3 b) {
    return length(minus(a, b));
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
    return (amble_quat){-q.x, -q.y, -q.z, q.w};
}

/* `inner` first, then `outer`. */
static inline amble_quat combine(amble_quat outer, amble_quat inner) {
    amble_vec3 a = {outer.x, outer.y, outer.z};
    amble_vec3 b = {inner.x, inner.y, inner.z};
    amble_vec3 part = along(along(cross(a, b), b, outer.w), a, inner.w);
    return (amble_quat){part.x, part.y, part.z, outer.w * inner.w - dot(a, b)};
}

static inline amble_vec3 rotate(amble_quat q, amble_vec3 a) {
    amble_vec3 axis = {q.x, q.y, q.z};
    amble_vec3 twice = times(cross(axis, a), 2);
    return plus(along(a, twice, q.w), cross(axis, twice));
}

static inline amble_vec3 out_of_frame(amble_pose frame, amble_vec3 point) {
    return plus(frame.position, rotate(frame.rotation, point));
}

static inline amble_vec3 into_frame(amble_pose frame, amble_vec3 point) {
    return rotate(undo(frame.rotation), minus(point, frame.position));
}

#endif
