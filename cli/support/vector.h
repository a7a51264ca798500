/* Double-precision vectors and rotations for the tool. It shares no code with the library. */
#ifndef TOOL_VECTOR_H
#define TOOL_VECTOR_H

#include <math.h>

#include "amble/base.h"

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180.0)

static inline amble_vec3 vector_make(double x, double y, double z) {
    const amble_vec3 result = {x, y, z};
    return result;
}

static inline amble_vec3 vector_add(amble_vec3 a, amble_vec3 b) {
    return vector_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline amble_vec3 vector_subtract(amble_vec3 a, amble_vec3 b) {
    return vector_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline amble_vec3 vector_scale(amble_vec3 a, double factor) {
    return vector_make(a.x * factor, a.y * factor, a.z * factor);
}

static inline amble_vec3 vector_add_scaled(amble_vec3 a, amble_vec3 b, double factor) {
    return vector_add(a, vector_scale(b, factor));
}

static inline amble_vec3 vector_mix(amble_vec3 a, amble_vec3 b, double share) {
    return vector_add_scaled(a, vector_subtract(b, a), share);
}

static inline double vector_dot(amble_vec3 a, amble_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline amble_vec3 vector_cross(amble_vec3 a, amble_vec3 b) {
    return vector_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vector_length(amble_vec3 a) {
    return sqrt(vector_dot(a, a));
}

static inline double vector_distance(amble_vec3 a, amble_vec3 b) {
    return vector_length(vector_subtract(a, b));
}

/* Zero stays zero. */
static inline amble_vec3 vector_unit(amble_vec3 a) {
    const double length = vector_length(a);
    return length > 0 ? vector_make(a.x / length, a.y / length, a.z / length) : a;
}

static inline amble_vec3 vector_min(amble_vec3 a, amble_vec3 b) {
    return vector_make(a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z);
}

static inline amble_vec3 vector_max(amble_vec3 a, amble_vec3 b) {
    return vector_make(a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z);
}

/* Twice the area long, on the side from which the corners run counter-clockwise. */
static inline amble_vec3 triangle_normal(const amble_vec3 corners[3]) {
    return vector_cross(vector_subtract(corners[1], corners[0]),
                        vector_subtract(corners[2], corners[0]));
}

static inline amble_bounds bounds_empty(void) {
    const amble_bounds result = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    return result;
}

static inline void bounds_include(amble_bounds *bounds, amble_vec3 point) {
    bounds->min = vector_min(bounds->min, point);
    bounds->max = vector_max(bounds->max, point);
}

static inline amble_vec3 rotation_apply(amble_quat rotation, amble_vec3 a) {
    const amble_vec3 axis = vector_make(rotation.x, rotation.y, rotation.z);
    const amble_vec3 twice = vector_scale(vector_cross(axis, a), 2);
    return vector_add(vector_add_scaled(a, twice, rotation.w), vector_cross(axis, twice));
}

static inline amble_quat rotation_inverse(amble_quat rotation) {
    const amble_quat result = {-rotation.x, -rotation.y, -rotation.z, rotation.w};
    return result;
}

/* The rotation that does `b` and then `a`. */
static inline amble_quat rotation_multiply(amble_quat a, amble_quat b) {
    const amble_quat result = {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                               a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                               a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                               a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    return result;
}

/* A series in place of libm, whose last bits differ between systems and would change hashes. */
static inline amble_quat rotation_about(amble_vec3 unit_axis, double degrees) {
    const double half_angle = remainder(degrees, 360.0) * (RADIANS_PER_DEGREE / 2);
    double sine = 1;
    double cosine = 1;
    for (int power = 24; power > 0; power -= 2) {
        sine = 1 - sine * half_angle * half_angle / (power * (power + 1));
        cosine = 1 - cosine * half_angle * half_angle / (power * (power - 1));
    }
    const amble_vec3 part = vector_scale(unit_axis, sine * half_angle);
    const amble_quat result = {part.x, part.y, part.z, cosine};
    return result;
}

#endif
