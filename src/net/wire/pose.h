/* A character in a snapshot: enough to draw it and to extrapolate. What changes slowly is in an
 * anchor, which is sent until the client has it; each pose is given from that. */
#ifndef AMBLE_NET_WIRE_POSE_H
#define AMBLE_NET_WIRE_POSE_H

#include "amble/net.h"
#include "net/wire/activity.h"
#include "net/wire/direction.h"
#include "net/wire/traits.h"

/* Steps to the unit. */
#define POSE_DRIFT_STEPS 4.0
#define POSE_WISH_STEPS 8.0
#define POSE_CONTROL_STEPS 16.0
#define HAPPENING_SPEED_STEPS 2.0

#define ANCHOR_REACH 16.0 /* m on each axis */

enum { POSE_FACING_BITS = 9 };

typedef struct pose_anchor {
    uint32_t frame;
    int_vec3 position; /* whole metres, in the frame */
    int_vec3 up;       /* in world axes */
    wire_size size;
    wire_traits traits; /* with the signature of its shared fields alone */
} pose_anchor;

/* What a snapshot would miss, since it is over within a tick. A press is of shared input. */
enum { HAPPENED_JUMP, HAPPENED_LANDING, HAPPENED_KNOCK, HAPPENED_PRESS, HAPPENING_KINDS };

/* The latest of one kind. Poses repeat it for a while, in case some are lost. */
typedef struct wire_happening {
    bool is_recent;
    uint32_t age; /* ticks before the pose's */
    uint32_t speed;
} wire_happening;

/* Vectors are in the frame. */
typedef struct wire_pose {
    int_vec3 foot, tilt; /* from the anchor's position and up */
    int_vec3 velocity;
    int_vec3 drift; /* in the air, the velocity that it left with, less the frame's now */
    int_vec3 wish;  /* the velocity that it is steering for, less its level velocity */
    uint32_t facing, lost_control;
    int32_t aim_yaw, aim_pitch; /* from the facing, in the same steps */
    bool grounded, has_wish, has_aim;
    wire_activity activity;
    wire_happening happenings[HAPPENING_KINDS];
    bit_span fields;  /* shared input and state; for an owner, all state */
    bit_span presses; /* with HAPPENED_PRESS */
} wire_pose;

static inline bool pose_has_happenings(const wire_pose *pose) {
    bool any = false;
    for (int kind = 0; kind < HAPPENING_KINDS; kind++) {
        any = any || pose->happenings[kind].is_recent;
    }
    return any;
}

void amble_anchor_pack(bit_stream *stream, pose_anchor *anchor);
void amble_pose_pack(bit_stream *stream, wire_pose *pose);

#endif
