/* A frame of reference at one moment: a body's, or the world's. */
#ifndef AMBLE_NET_WIRE_FRAME_H
#define AMBLE_NET_WIRE_FRAME_H

#include "base/rotation.h"

typedef struct net_frame {
    uint32_t id; /* the body's network id; 0 for the world */
    amble_body_id body;
    amble_pose pose;
    vec3 center_of_mass; /* m, in the frame */
    vec3 linear;         /* m/s, of the centre of mass */
    vec3 angular;        /* rad/s */
} net_frame;

#define WORLD_FRAME ((net_frame){.pose.rotation.w = 1.0})

static inline vec3 frame_velocity_at(const net_frame *frame, vec3 point) {
    vec3 arm = vec3_sub(point, pose_to_world(&frame->pose, frame->center_of_mass));
    return vec3_add(frame->linear, vec3_cross(frame->angular, arm));
}

static inline quat blend_rotations(quat a, quat b, double share) {
    vec3 turn = amble_quat_to_rotation_vector(quat_multiply(a, quat_inverse(b)));
    return quat_multiply(amble_quat_from_rotation_vector(vec3_scale(turn, 1.0 - share)), b);
}

#endif
