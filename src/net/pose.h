/* A character in a snapshot: enough to draw it and to extrapolate. What changes slowly is in an
 * anchor, which is sent until the client has it; each pose is given from that. */
#ifndef AMBLE_NET_POSE_H
#define AMBLE_NET_POSE_H

#include "net/direction.h"
#include "net/endpoint.h"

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

/* Returns whether the anchor had to move, as it does if `renew`. */
bool amble_pose_quantise(const endpoint *end, const net_member *member, bool renew,
                         pose_anchor *anchor, wire_pose *pose);
bool amble_pose_equal(const wire_pose *a, const wire_pose *b);

/* Keeps whatever the character has that would round to the same, since that is more exact. */
void amble_pose_restore(const endpoint *end, const net_member *member, const pose_anchor *anchor,
                        const wire_pose *pose);

void amble_anchor_pack(bit_stream *stream, pose_anchor *anchor);
void amble_pose_pack(bit_stream *stream, wire_pose *pose);

#endif
