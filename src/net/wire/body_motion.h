/* A replicated body's motion. Both ends extrapolate it alike, and the server sends a new one when
 * the truth strays from that. */
#ifndef AMBLE_NET_WIRE_BODY_MOTION_H
#define AMBLE_NET_WIRE_BODY_MOTION_H

#include "net/wire/frame.h"
#include "net/wire/units.h"

typedef struct wire_motion {
    int_vec3 position, rotation, linear, angular;
    bool steers; /* its velocity turns with it, as a vehicle's does */

    /* For a client that predicts pushing it. */
    bool takes_pushes;
    int_vec3 push, twist;           /* velocities that characters added in this tick */
    uint32_t braking, spin_braking; /* level, and about up; see server/body_tracking.c */
} wire_motion;

wire_motion amble_motion_quantise(const net_frame *frame, bool steers);
void amble_motion_pack(bit_stream *stream, wire_motion *motion);

/* Sets the frame's pose and velocities to those `ticks` of `dt` seconds later. */
void amble_motion_extrapolate(const wire_motion *motion, double ticks, double dt, net_frame *frame);

#endif
