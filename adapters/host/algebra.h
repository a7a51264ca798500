/* The little vector algebra that the host and the adapters need. It compiles as C and as C++. */
#ifndef AMBLE_HOST_ALGEBRA_H
#define AMBLE_HOST_ALGEBRA_H

#include "amble/base.h"

#include <math.h>

#define HALF_TURN 3.14159265358979323846

static inline amble_vec3 vector_of(double x, double y, double z) {
    const amble_vec3 vector = {x, y, z};
    return vector;
}

static inline amble_vec3 scaled(amble_vec3 vector, double factor) {
    return vector_of(vector.x * factor, vector.y * factor, vector.z * factor);
}

static inline amble_vec3 plus_scaled(amble_vec3 start, amble_vec3 direction, double factor) {
    const amble_vec3 step = scaled(direction, factor);
    return vector_of(start.x + step.x, start.y + step.y, start.z + step.z);
}

static inline amble_vec3 minus(amble_vec3 left, amble_vec3 right) {
    return plus_scaled(left, right, -1);
}

static inline double inner(amble_vec3 left, amble_vec3 right) {
    return left.x * right.x + left.y * right.y + left.z * right.z;
}

static inline amble_vec3 outer(amble_vec3 left, amble_vec3 right) {
    return vector_of(left.y * right.z - left.z * right.y, left.z * right.x - left.x * right.z,
                     left.x * right.y - left.y * right.x);
}

static inline double norm(amble_vec3 vector) {
    return sqrt(inner(vector, vector));
}

static inline amble_quat quaternion_of(amble_vec3 imaginary, double real) {
    const amble_quat quaternion = {imaginary.x, imaginary.y, imaginary.z, real};
    return quaternion;
}

static inline amble_vec3 imaginary_part(amble_quat quaternion) {
    return vector_of(quaternion.x, quaternion.y, quaternion.z);
}

static inline amble_quat inverted(amble_quat rotation) {
    return quaternion_of(scaled(imaginary_part(rotation), -1), rotation.w);
}

/* `first`, then `second`. */
static inline amble_quat composed(amble_quat second, amble_quat first) {
    const amble_vec3 left = imaginary_part(second), right = imaginary_part(first);
    const amble_vec3 sum = plus_scaled(outer(left, right), right, second.w);
    return quaternion_of(plus_scaled(sum, left, first.w), second.w * first.w - inner(left, right));
}

static inline amble_vec3 rotated(amble_quat rotation, amble_vec3 vector) {
    const amble_quat turned = composed(rotation, quaternion_of(vector, 0));
    return imaginary_part(composed(turned, inverted(rotation)));
}

static inline amble_pose pose_at(amble_vec3 position) {
    const amble_pose pose = {position, {0, 0, 0, 1}};
    return pose;
}

static inline amble_vec3 center_of(const amble_bounds *bounds) {
    return scaled(plus_scaled(bounds->min, bounds->max, 1), 0.5);
}

static inline amble_bounds grown(const amble_bounds *bounds, double margin) {
    const amble_vec3 ones = {1, 1, 1};
    const amble_bounds result = {plus_scaled(bounds->min, ones, -margin),
                                 plus_scaled(bounds->max, ones, margin)};
    return result;
}

static inline int encloses(const amble_bounds *outside, amble_vec3 low, amble_vec3 high) {
    return outside->min.x <= low.x && outside->min.y <= low.y && outside->min.z <= low.z &&
           outside->max.x >= high.x && outside->max.y >= high.y && outside->max.z >= high.z;
}

static inline int overlaps(const amble_bounds *one, const amble_bounds *other) {
    return encloses(one, other->max, other->min);
}

#endif
