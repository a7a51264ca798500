/* Directions and capsule sizes as they travel. */
#ifndef AMBLE_NET_WIRE_DIRECTION_H
#define AMBLE_NET_WIRE_DIRECTION_H

#include "base/trig.h"
#include "net/wire/frame.h"
#include "net/wire/units.h"

/* The octahedral map folds the half below the XZ plane outwards. It is its own inverse. */
static inline vec3 fold_octahedron(vec3 v) {
    return (vec3){(1.0 - fabs(v.z)) * (v.x < 0.0 ? -1.0 : 1.0), v.y,
                  (1.0 - fabs(v.x)) * (v.z < 0.0 ? -1.0 : 1.0)};
}

/* In x and z, with y zero. Every axis is exact. */
static inline int_vec3 quantise_direction(vec3 unit, double steps) {
    vec3 flat = vec3_scale(unit, 1.0 / (fabs(unit.x) + fabs(unit.y) + fabs(unit.z)));
    flat = unit.y < 0.0 ? fold_octahedron(flat) : flat;
    return (int_vec3){quantise(flat.x, steps), 0, quantise(flat.z, steps)};
}

static inline vec3 restore_direction(int_vec3 wire, double steps) {
    vec3 flat = restore_vector(wire, steps);
    flat.y = 1.0 - fabs(flat.x) - fabs(flat.z);
    return vec3_normalize_or(flat.y < 0.0 ? fold_octahedron(flat) : flat, (vec3){0.0, 1.0, 0.0});
}

/* A facing is an angle about up, in `bits` bits, from a direction that is fixed in the frame. */
static inline vec3 facing_origin(const net_frame *frame, vec3 up) {
    quat rotation = frame->pose.rotation;
    return quat_rotate(rotation, vec3_perpendicular(quat_unrotate(rotation, up)));
}

static inline uint32_t quantise_facing(const net_frame *frame, vec3 up, vec3 facing,
                                       unsigned bits) {
    vec3 origin = facing_origin(frame, up);
    double angle = amble_atan2(vec3_dot(facing, vec3_cross(up, origin)), vec3_dot(facing, origin));
    return (uint32_t)quantise(angle / (2.0 * PI), 1U << bits) & ((1U << bits) - 1);
}

static inline vec3 restore_facing(const net_frame *frame, vec3 up, uint32_t wire, unsigned bits) {
    vec3 origin = facing_origin(frame, up);
    double angle = 2.0 * PI * wire / (1U << bits);
    return vec3_level_direction(vec3_add_scaled(vec3_scale(origin, amble_cos(angle)),
                                                vec3_cross(up, origin), amble_sin(angle)),
                                up);
}

/* Each is 0 for the size in the character's def, which is thus never rounded. */
typedef struct wire_size {
    uint32_t radius, height;
} wire_size;

static inline uint32_t quantise_size(double size, double usual) {
    return size == usual ? 0 : (uint32_t)quantise(size, SIZE_STEPS);
}

static inline double restore_size(uint32_t wire, double usual) {
    return wire == 0 ? usual : wire / SIZE_STEPS;
}

/* One bit for zero, which is usual. */
static inline uint32_t pack_rare_count(bit_stream *stream, uint32_t value, unsigned order,
                                       uint32_t max) {
    return amble_bits_flag(stream, value != 0)
               ? 1 + (uint32_t)amble_bits_unsigned(stream, value - 1, order, max - 1)
               : 0;
}

static inline void pack_size(bit_stream *stream, wire_size *size) {
    size->radius = pack_rare_count(stream, size->radius, 9, UINT32_MAX);
    size->height = pack_rare_count(stream, size->height, 11, UINT32_MAX);
}

#endif
