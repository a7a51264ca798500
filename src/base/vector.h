/* Vectors in doubles. Every sum has a fixed order, so all targets round alike. */
#ifndef AMBLE_BASE_VECTOR_H
#define AMBLE_BASE_VECTOR_H

#include "amble/base.h"
#include "base/compiler.h"

#include <math.h>

typedef amble_vec3 vec3;

#define VEC3_ZERO ((vec3){0.0, 0.0, 0.0})

/* Unlike fmin and fmax, these mean the same for signed zeros everywhere. */
ALWAYS_INLINE double min_of(double a, double b) {
    return a < b ? a : b;
}
ALWAYS_INLINE double max_of(double a, double b) {
    return a > b ? a : b;
}
ALWAYS_INLINE double clamp(double value, double low, double high) {
    return min_of(max_of(value, low), high);
}

ALWAYS_INLINE vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
ALWAYS_INLINE vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
ALWAYS_INLINE vec3 vec3_scale(vec3 v, double s) {
    return (vec3){v.x * s, v.y * s, v.z * s};
}
ALWAYS_INLINE vec3 vec3_negate(vec3 v) {
    return (vec3){-v.x, -v.y, -v.z};
}
ALWAYS_INLINE vec3 vec3_splat(double s) {
    return (vec3){s, s, s};
}
ALWAYS_INLINE vec3 vec3_abs(vec3 v) {
    return (vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}
ALWAYS_INLINE vec3 vec3_min(vec3 a, vec3 b) {
    return (vec3){min_of(a.x, b.x), min_of(a.y, b.y), min_of(a.z, b.z)};
}
ALWAYS_INLINE vec3 vec3_max(vec3 a, vec3 b) {
    return (vec3){max_of(a.x, b.x), max_of(a.y, b.y), max_of(a.z, b.z)};
}

/* a + b * s */
ALWAYS_INLINE vec3 vec3_add_scaled(vec3 a, vec3 b, double s) {
    return (vec3){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}
ALWAYS_INLINE vec3 vec3_lerp(vec3 a, vec3 b, double t) {
    return vec3_add_scaled(a, vec3_sub(b, a), t);
}
ALWAYS_INLINE double vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
ALWAYS_INLINE vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
ALWAYS_INLINE double vec3_length_squared(vec3 v) {
    return vec3_dot(v, v);
}
ALWAYS_INLINE double vec3_length(vec3 v) {
    return sqrt(vec3_dot(v, v));
}
ALWAYS_INLINE double vec3_largest(vec3 v) {
    return max_of(max_of(fabs(v.x), fabs(v.y)), fabs(v.z));
}
ALWAYS_INLINE bool vec3_is_zero(vec3 v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z) == 0.0;
}
ALWAYS_INLINE bool vec3_equal(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
ALWAYS_INLINE bool vec3_is_finite(vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}
ALWAYS_INLINE vec3 vec3_from_floats(const float *v) {
    return (vec3){v[0], v[1], v[2]};
}

ALWAYS_INLINE void vec3_to_floats(vec3 v, float *out) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

/* An arbitrary total order, for breaking ties by geometry. */
ALWAYS_INLINE bool vec3_precedes(vec3 a, vec3 b) {
    if (a.x != b.x) {
        return a.x < b.x;
    }
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

/* What is left of v without its part along a unit normal. */
ALWAYS_INLINE vec3 vec3_flatten(vec3 v, vec3 normal) {
    return vec3_add_scaled(v, normal, -vec3_dot(v, normal));
}

ALWAYS_INLINE vec3 vec3_normalize_or(vec3 v, vec3 fallback) {
    double squared = vec3_dot(v, v);
    if (squared < 1e-24) {
        return fallback;
    }
    /* Dividing keeps a vector along an axis exact. */
    double length = sqrt(squared);
    return (vec3){v.x / length, v.y / length, v.z / length};
}

ALWAYS_INLINE vec3 vec3_limit(vec3 v, double length) {
    double squared = vec3_dot(v, v);
    return squared > length * length ? vec3_scale(v, length / sqrt(squared)) : v;
}

static inline vec3 vec3_perpendicular(vec3 unit) {
    vec3 other = fabs(unit.z) < 0.9 ? (vec3){0.0, 0.0, 1.0} : (vec3){1.0, 0.0, 0.0};
    return vec3_normalize_or(vec3_flatten(other, unit), other);
}

/* The unit vector square to `up` that is nearest to `direction`. */
static inline vec3 vec3_level_direction(vec3 direction, vec3 up) {
    vec3 level = vec3_flatten(direction, up);
    return vec3_length_squared(level) > 1e-12 ? vec3_normalize_or(level, up)
                                              : vec3_perpendicular(up);
}

#endif
