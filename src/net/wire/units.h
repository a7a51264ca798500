/* The steps in which quantities travel. Both ends round to them in the same way. */
#ifndef AMBLE_NET_WIRE_UNITS_H
#define AMBLE_NET_WIRE_UNITS_H

#include "base/input.h"
#include "net/wire/bits.h"

/* Steps to the unit. */
#define COMMAND_SPEED_STEPS 256.0
#define COMMAND_LOOK_STEPS 1024.0
#define ROOT_MOTION_STEPS 16384.0
#define SIZE_STEPS 1000.0 /* whole millimetres, in which sizes are usually given */
#define REPORT_STEPS 1024.0
#define EFFECT_STEPS 1024.0
#define POSE_POSITION_STEPS 512.0
#define POSE_SPEED_STEPS 16.0
#define POSE_UP_STEPS 256.0
#define BODY_POSITION_STEPS 1024.0
#define BODY_SPEED_STEPS 1024.0
#define BODY_ANGLE_STEPS 16384.0
#define BODY_SPIN_STEPS 32768.0
#define BRAKING_STEPS 256.0

/* Saturates, so that whatever the value, it and its difference from another fit on the wire. */
static inline int64_t quantise(double value, double steps) {
    const double most = (double)((uint64_t)1 << (WIRE_MAGNITUDE_BITS - 2));
    return (int64_t)floor(clamp(value * steps, -most, most) + 0.5);
}

static inline int_vec3 quantise_vector(vec3 v, double steps) {
    return (int_vec3){quantise(v.x, steps), quantise(v.y, steps), quantise(v.z, steps)};
}

static inline vec3 restore_vector(int_vec3 v, double steps) {
    return (vec3){(double)v.x / steps, (double)v.y / steps, (double)v.z / steps};
}

/* For what a packet may hold: a vector whose components are within `limit` units. */
static inline int_vec3 pack_bounded(bit_stream *stream, int_vec3 v, double steps, double limit) {
    v = amble_bits_vector(stream, v);
    bits_require(stream, stream->output || (double)int_vec3_reach(v) <= limit * steps);
    return v;
}

/* A position in a body's frame can be as far from it as two corners of the world. */
#define MAX_FRAME_COORDINATE (4.0 * AMBLE_MAX_COORDINATE)
#define MAX_WIRE_SPEED (4.0 * AMBLE_MAX_SPEED)

static inline vec3 keep_in_world(vec3 position) {
    return vec3_min(vec3_max(position, vec3_splat(-AMBLE_MAX_COORDINATE)),
                    vec3_splat(AMBLE_MAX_COORDINATE));
}

#endif
