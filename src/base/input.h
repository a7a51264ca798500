/* Checks on what callers pass in, and copies of structs whose size differs between versions. */
#ifndef AMBLE_BASE_INPUT_H
#define AMBLE_BASE_INPUT_H

#include "base/rotation.h"

#include <string.h>

/* No struct of any version comes near this, so a larger size is garbage. */
enum { MAX_STRUCT_SIZE = 1 << 16 };

/* The size of a struct whose last field was `field`: what the first release's callers pass. */
#define SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

#define RETURN_IF_FAILED(call)                                                                     \
    do {                                                                                           \
        amble_result result_ = (call);                                                             \
        if (result_ != AMBLE_OK) {                                                                 \
            return result_;                                                                        \
        }                                                                                          \
    } while (0)

static inline amble_result check_struct(const void *pointer, size_t size, size_t first_size) {
    if (!pointer) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    return size >= first_size && size <= MAX_STRUCT_SIZE ? AMBLE_OK : AMBLE_ERROR_STRUCT_SIZE;
}

/* Fields that the destination has and the source lacks become zero. */
ALWAYS_INLINE void copy_struct(void *to, size_t to_size, const void *from, size_t from_size) {
    if (to_size == from_size) {
        memcpy(to, from, from_size);
        return;
    }
    memset(to, 0, to_size);
    memcpy(to, from, to_size < from_size ? to_size : from_size);
}

/* Fills a caller's def, which starts with its size. */
static inline void write_def(void *to, size_t to_size, const void *from, size_t from_size) {
    if (to && to_size >= sizeof(uint32_t) && to_size <= MAX_STRUCT_SIZE) {
        uint32_t size = (uint32_t)to_size;
        copy_struct(to, to_size, from, from_size);
        memcpy(to, &size, sizeof size);
    }
}

/* Copies a caller's def over ours, which holds the defaults for fields that the caller's lacks. */
static inline amble_result read_def(void *to, size_t to_size, const void *from, size_t first_size) {
    uint32_t size = 0;
    if (from) {
        memcpy(&size, from, sizeof size);
    }
    RETURN_IF_FAILED(check_struct(from, size, first_size));
    memcpy(to, from, size < to_size ? size : to_size);
    return AMBLE_OK;
}

/* |value| <= limit, by their bits: comparing a NaN would stop a thread that traps. */
ALWAYS_INLINE bool is_no_larger(double value, double limit) {
    union {
        double number;
        uint64_t bits;
    } given = {value}, most = {limit};
    return given.bits << 1U <= most.bits << 1U;
}

ALWAYS_INLINE amble_result check_number(double value, double limit) {
    if (is_no_larger(value, limit)) {
        return AMBLE_OK;
    }
    return isfinite(value) ? AMBLE_ERROR_LIMIT : AMBLE_ERROR_NOT_FINITE;
}

ALWAYS_INLINE amble_result check_vector(vec3 v, double limit) {
    if (is_no_larger(v.x, limit) && is_no_larger(v.y, limit) && is_no_larger(v.z, limit)) {
        return AMBLE_OK;
    }
    return vec3_is_finite(v) ? AMBLE_ERROR_LIMIT : AMBLE_ERROR_NOT_FINITE;
}

/* A length above zero. */
static inline amble_result check_size(double size, double limit) {
    return isfinite(size) && size <= 0.0 ? AMBLE_ERROR_NEGATIVE_SIZE : check_number(size, limit);
}

static inline amble_result check_range(double value, double low, double high) {
    if (!isfinite(value)) {
        return AMBLE_ERROR_NOT_FINITE;
    }
    return value >= low && value <= high ? AMBLE_OK : AMBLE_ERROR_VALUE_OUT_OF_RANGE;
}

static inline amble_result check_direction(vec3 v) {
    RETURN_IF_FAILED(check_vector(v, 1e100));
    return vec3_length_squared(v) >= 1e-24 ? AMBLE_OK : AMBLE_ERROR_ZERO_DIRECTION;
}

static inline amble_result check_rotation(quat q) {
    RETURN_IF_FAILED(check_vector(quat_vector(q), 1e100));
    RETURN_IF_FAILED(check_number(q.w, 1e100));
    return quat_length_squared(q) >= 1e-24 ? AMBLE_OK : AMBLE_ERROR_ZERO_DIRECTION;
}

static inline amble_result check_pose(const amble_pose *pose, double limit) {
    RETURN_IF_FAILED(check_vector(pose->position, limit));
    return check_rotation(pose->rotation);
}

static inline amble_result check_tick(double dt) {
    return isfinite(dt) && dt < 0.0 ? AMBLE_ERROR_VALUE_OUT_OF_RANGE
                                    : check_number(dt, AMBLE_MAX_TICK);
}

#endif
