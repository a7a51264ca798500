/* A character in a snapshot: enough to draw it and to extrapolate. What changes slowly is in an
 * anchor, which is sent until the client has it; each pose is given from that. */
#ifndef AMBLE_NET_WIRE_POSE_H
#define AMBLE_NET_WIRE_POSE_H

#include "amble/net.h"
#include "net/wire/direction.h"

/* Steps to the unit. */
#define POSE_DRIFT_STEPS 4.0
#define POSE_WISH_STEPS 8.0
#define POSE_CONTROL_STEPS 16.0

#define ANCHOR_REACH 16.0 /* m on each axis */

enum { POSE_FACING_BITS = 9 };

typedef struct pose_anchor {
    uint32_t frame;
    int_vec3 position; /* whole metres, in the frame */
    int_vec3 up;       /* in world axes */
    wire_size size;
} pose_anchor;

/* Vectors are in the frame. */
typedef struct wire_pose {
    int_vec3 foot, tilt; /* from the anchor's position and up */
    int_vec3 velocity;
    int_vec3 drift; /* in the air, the velocity that it left with, less the frame's now */
    int_vec3 wish;  /* the velocity that it is steering for, less its level velocity */
    uint32_t facing, lost_control;
    bool grounded, has_wish;
} wire_pose;

bool amble_pose_equal(const wire_pose *a, const wire_pose *b);

void amble_anchor_pack(bit_stream *stream, pose_anchor *anchor);
void amble_pose_pack(bit_stream *stream, wire_pose *pose);

#endif
