#include "net/server/tracking.h"

#include "net/endpoint/pose_transfer.h"

/* How far a replicated body may stray from its extrapolation before it is sent again. */
#define BODY_POSITION_TOLERANCE 0.005 /* m */
#define BODY_ANGLE_TOLERANCE 0.001    /* rad */
#define BODY_SPEED_TOLERANCE 0.02     /* m/s, or rad/s */

static bool strays(const net_frame *truth, const net_frame *guess) {
    quat turn = quat_multiply(truth->pose.rotation, quat_inverse(guess->pose.rotation));
    return vec3_length(vec3_sub(truth->pose.position, guess->pose.position)) >
               BODY_POSITION_TOLERANCE ||
           2.0 * vec3_length(quat_vector(turn)) > BODY_ANGLE_TOLERANCE ||
           vec3_length(vec3_sub(truth->linear, guess->linear)) > BODY_SPEED_TOLERANCE ||
           vec3_length(vec3_sub(truth->angular, guess->angular)) > BODY_SPEED_TOLERANCE;
}

void amble_server_track_body(amble_net_server *server, server_body *subject) {
    const endpoint *end = &server->end;
    if (subject->mode != AMBLE_NET_BODY_REPLICATED) {
        return;
    }
    net_frame truth = amble_endpoint_frame(end, subject->member.id);
    vec3 previous = subject->previous_linear;
    subject->previous_linear = truth.linear;
    if (subject->motion_version != 0) {
        net_frame guess = truth;
        amble_motion_extrapolate(&subject->motion, end->tick - subject->motion_tick, end->timing.dt,
                                 &guess);
        if (!strays(&truth, &guess)) {
            return;
        }
    }
    quat turn = amble_quat_from_rotation_vector(vec3_scale(truth.angular, end->timing.dt));
    bool steers = vec3_length_squared(vec3_sub(truth.linear, quat_rotate(turn, previous))) <
                  vec3_length_squared(vec3_sub(truth.linear, previous));
    subject->motion = amble_motion_quantise(&truth, steers);
    subject->motion_tick = end->tick;
    subject->motion_version++;
}

static uint32_t measure_pose(const server_character *subject, bool with_anchor) {
    return amble_record_bits(&(snapshot_record){.kind = RECORD_POSE,
                                                .id = 1,
                                                .as.pose = {.has_anchor = with_anchor,
                                                            .anchor = subject->anchor,
                                                            .packed = &subject->packed}});
}

void amble_server_track_pose(amble_net_server *server, server_character *subject) {
    if (subject->pose_tick == server->end.tick) {
        return;
    }
    subject->pose_tick = server->end.tick;
    bool first = subject->anchor_version == 0;
    wire_pose pose;
    bool anchor_moved =
        amble_pose_quantise(&server->end, &subject->member, first, &subject->anchor, &pose);
    subject->anchor_version += anchor_moved;
    if (anchor_moved || !amble_pose_equal(&pose, &subject->pose)) {
        subject->pose = pose;
        subject->pose_version++;
        subject->moved_tick = server->end.tick;
        bit_stream stream = amble_bits_writer(subject->packed.bytes, sizeof subject->packed.bytes);
        amble_pose_pack(&stream, &pose);
        subject->packed.bit_count = (uint32_t)stream.position;
        subject->pose_bits = measure_pose(subject, false);
    }
    if (anchor_moved) {
        subject->anchor_bits = measure_pose(subject, true) - subject->pose_bits;
    }
}
