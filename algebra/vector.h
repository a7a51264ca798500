/* Vectors, boxes and rotations in doubles, for everything outside the core, in C and C++. It shares
 * no code with the core, so that tests can check one against the other. */
#ifndef AMBLE_ALGEBRA_VECTOR_H
#define AMBLE_ALGEBRA_VECTOR_H

#include <math.h>
#include <stdbool.h>

#include "amble/base.h"

#define PI 3.14159265358979323846
#define RADIANS_PER_DEGREE (PI / 180.0)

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

static inline amble_bounds aabb_empty(void) {
    const amble_bounds result = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    return result;
}

static inline void aabb_include(amble_bounds *box, amble_vec3 point) {
    box->min = vector_min(box->min, point);
    box->max = vector_max(box->max, point);
}

static inline amble_vec3 aabb_center(const amble_bounds *box) {
    return vector_scale(vector_add(box->min, box->max), 0.5);
}

static inline amble_bounds aabb_grow(const amble_bounds *box, double margin) {
    const amble_vec3 step = {margin, margin, margin};
    const amble_bounds result = {vector_subtract(box->min, step), vector_add(box->max, step)};
    return result;
}

static inline bool aabb_enclose(const amble_bounds *outside, amble_vec3 low, amble_vec3 high) {
    return outside->min.x <= low.x && outside->min.y <= low.y && outside->min.z <= low.z &&
           outside->max.x >= high.x && outside->max.y >= high.y && outside->max.z >= high.z;
}

static inline bool aabb_overlap(const amble_bounds *a, const amble_bounds *b) {
    return aabb_enclose(a, b->max, b->min);
}

static inline amble_pose pose_at(amble_vec3 position) {
    const amble_pose result = {position, {0, 0, 0, 1}};
    return result;
}

static inline amble_quat quaternion_make(amble_vec3 vector, double w) {
    const amble_quat result = {vector.x, vector.y, vector.z, w};
    return result;
}

static inline amble_vec3 quaternion_vector(amble_quat q) {
    return vector_make(q.x, q.y, q.z);
}

static inline amble_vec3 rotation_apply(amble_quat rotation, amble_vec3 a) {
    const amble_vec3 axis = quaternion_vector(rotation);
    const amble_vec3 twice = vector_scale(vector_cross(axis, a), 2);
    return vector_add(vector_add_scaled(a, twice, rotation.w), vector_cross(axis, twice));
}

static inline amble_quat rotation_inverse(amble_quat rotation) {
    const amble_quat result = {-rotation.x, -rotation.y, -rotation.z, rotation.w};
    return result;
}

/* The smallest box in the axes of `frame` that holds a box of the world's. */
static inline amble_bounds aabb_into_frame(const amble_bounds *box, const amble_pose *frame) {
    const amble_vec3 low = vector_subtract(box->min, frame->position);
    const amble_vec3 high = vector_subtract(box->max, frame->position);
    amble_bounds result = aabb_empty();
    for (int i = 0; i < 8; i++) {
        const amble_vec3 corner =
            vector_make(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z);
        aabb_include(&result, rotation_apply(rotation_inverse(frame->rotation), corner));
    }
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

/* These two round differently from rotation_multiply and rotation_apply, so exchanging one for the
 * other changes a run's hash. */
static inline amble_quat quaternion_product(amble_quat a, amble_quat b) {
    const amble_vec3 left = quaternion_vector(a), right = quaternion_vector(b);
    const amble_vec3 sum = vector_add_scaled(vector_cross(left, right), right, a.w);
    return quaternion_make(vector_add_scaled(sum, left, b.w), a.w * b.w - vector_dot(left, right));
}

static inline amble_vec3 quaternion_sandwich(amble_quat rotation, amble_vec3 a) {
    const amble_quat turned = quaternion_product(rotation, quaternion_make(a, 0));
    return quaternion_vector(quaternion_product(turned, rotation_inverse(rotation)));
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
