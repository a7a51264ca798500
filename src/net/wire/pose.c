#include "net/wire/pose.h"

void amble_anchor_pack(bit_stream *stream, pose_anchor *anchor) {
    anchor->frame = (uint32_t)amble_bits_unsigned(stream, anchor->frame, 1, AMBLE_NET_MAX_ID);
    anchor->position = pack_bounded(stream, anchor->position, 1.0, MAX_FRAME_COORDINATE);
    anchor->up = pack_bounded(stream, anchor->up, POSE_UP_STEPS, 1.0);
    pack_size(stream, &anchor->size);
    amble_traits_pack(stream, &anchor->traits);
}

static void pack_happenings(bit_stream *stream, wire_pose *pose) {
    for (int kind = 0; kind < HAPPENING_KINDS; kind++) {
        wire_happening *what = &pose->happenings[kind];
        what->is_recent = amble_bits_flag(stream, what->is_recent);
        if (!what->is_recent) {
            continue;
        }
        what->age = (uint32_t)amble_bits_unsigned(stream, what->age, 3, UINT16_MAX);
        if (kind == HAPPENED_PRESS) {
            pose->presses = amble_bits_span(stream, pose->presses, MAX_KEPT_BITS);
        } else if (kind != HAPPENED_JUMP) {
            what->speed = (uint32_t)amble_bits_unsigned(stream, what->speed, 3, UINT32_MAX);
        }
    }
}

static void pack_rare_parts(bit_stream *stream, wire_pose *pose) {
    bool unusual = int_vec3_reach(pose->tilt) != 0 || pose->lost_control != 0 ||
                   !activity_is_plain(&pose->activity) || pose->fields.count != 0;
    if (!amble_bits_flag(stream, unusual || pose_has_happenings(pose))) {
        return;
    }
    pack_happenings(stream, pose);
    if (amble_bits_flag(stream, unusual)) {
        pose->tilt = pack_bounded(stream, pose->tilt, POSE_UP_STEPS, 2.0);
        pose->lost_control =
            pack_rare_count(stream, pose->lost_control, 4, (uint32_t)POSE_CONTROL_STEPS);
        amble_activity_pack(stream, &pose->activity, false);
        pose->fields = amble_bits_span(stream, pose->fields, MAX_KEPT_BITS);
    }
}

static int32_t pack_angle(bit_stream *stream, int32_t angle) {
    int64_t read = amble_bits_flag(stream, angle != 0) ? amble_bits_signed(stream, angle, 5) : 0;
    bits_require(stream, int_magnitude(read) <= 1U << POSE_FACING_BITS);
    return (int32_t)read;
}

void amble_pose_pack(bit_stream *stream, wire_pose *pose) {
    pose->foot = pack_bounded(stream, pose->foot, POSE_POSITION_STEPS, ANCHOR_REACH);
    pose->velocity = pack_bounded(stream, pose->velocity, POSE_SPEED_STEPS, AMBLE_MAX_SPEED);
    pose->facing = (uint32_t)amble_bits_fixed(stream, pose->facing, POSE_FACING_BITS);
    pose->grounded = amble_bits_flag(stream, pose->grounded);
    if (!pose->grounded) {
        pose->drift = pack_bounded(stream, pose->drift, POSE_DRIFT_STEPS, AMBLE_MAX_SPEED);
    }
    pose->has_wish = amble_bits_flag(stream, pose->has_wish);
    if (pose->has_wish) {
        pose->wish = pack_bounded(stream, pose->wish, POSE_WISH_STEPS, AMBLE_MAX_SPEED);
    }
    pose->has_aim = amble_bits_flag(stream, pose->has_aim);
    if (pose->has_aim) {
        pose->aim_yaw = pack_angle(stream, pose->aim_yaw);
        pose->aim_pitch = pack_angle(stream, pose->aim_pitch);
    }
    pack_rare_parts(stream, pose);
}
