#include "net/wire/pose.h"

bool amble_pose_equal(const wire_pose *a, const wire_pose *b) {
    return int_vec3_equal(a->foot, b->foot) && int_vec3_equal(a->tilt, b->tilt) &&
           int_vec3_equal(a->velocity, b->velocity) && int_vec3_equal(a->drift, b->drift) &&
           int_vec3_equal(a->wish, b->wish) && a->facing == b->facing &&
           a->lost_control == b->lost_control && a->grounded == b->grounded &&
           a->has_wish == b->has_wish;
}

void amble_anchor_pack(bit_stream *stream, pose_anchor *anchor) {
    anchor->frame = (uint32_t)amble_bits_unsigned(stream, anchor->frame, 1, AMBLE_NET_MAX_ID);
    anchor->position = pack_bounded(stream, anchor->position, 1.0, MAX_FRAME_COORDINATE);
    anchor->up = pack_bounded(stream, anchor->up, POSE_UP_STEPS, 1.0);
    pack_size(stream, &anchor->size);
}

void amble_pose_pack(bit_stream *stream, wire_pose *pose) {
    pose->foot = pack_bounded(stream, pose->foot, POSE_POSITION_STEPS, ANCHOR_REACH);
    pose->tilt = pack_bounded(stream, pose->tilt, POSE_UP_STEPS, 2.0);
    pose->velocity = pack_bounded(stream, pose->velocity, POSE_SPEED_STEPS, AMBLE_MAX_SPEED);
    pose->facing = (uint32_t)amble_bits_fixed(stream, pose->facing, POSE_FACING_BITS);
    pose->lost_control =
        pack_rare_count(stream, pose->lost_control, 4, (uint32_t)POSE_CONTROL_STEPS);
    pose->grounded = amble_bits_flag(stream, pose->grounded);
    if (!pose->grounded) {
        pose->drift = pack_bounded(stream, pose->drift, POSE_DRIFT_STEPS, AMBLE_MAX_SPEED);
    }
    pose->has_wish = amble_bits_flag(stream, pose->has_wish);
    if (pose->has_wish) {
        pose->wish = pack_bounded(stream, pose->wish, POSE_WISH_STEPS, AMBLE_MAX_SPEED);
    }
}
