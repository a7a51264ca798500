#include "net/wire/body_motion.h"

#include "base/trig.h"
#include "net/wire/direction.h"

wire_motion amble_motion_quantise(const net_frame *frame, bool steers) {
    vec3 rotation = amble_quat_to_rotation_vector(frame->pose.rotation);
    return (wire_motion){
        .position = quantise_vector(frame->pose.position, BODY_POSITION_STEPS),
        .rotation = quantise_vector(rotation, BODY_ANGLE_STEPS),
        .linear = quantise_vector(vec3_limit(frame->linear, AMBLE_MAX_SPEED), BODY_SPEED_STEPS),
        .angular = quantise_vector(vec3_limit(frame->angular, AMBLE_MAX_SPEED), BODY_SPIN_STEPS),
        .steers = steers};
}

void amble_motion_pack(bit_stream *stream, wire_motion *motion) {
    motion->position =
        pack_bounded(stream, motion->position, BODY_POSITION_STEPS, MAX_FRAME_COORDINATE);
    motion->rotation = pack_bounded(stream, motion->rotation, BODY_ANGLE_STEPS, 7.0);
    motion->linear = pack_bounded(stream, motion->linear, BODY_SPEED_STEPS, AMBLE_MAX_SPEED);
    motion->angular = pack_bounded(stream, motion->angular, BODY_SPIN_STEPS, AMBLE_MAX_SPEED);
    motion->steers = amble_bits_flag(stream, motion->steers);
    motion->takes_pushes = amble_bits_flag(stream, motion->takes_pushes);
    if (motion->takes_pushes) {
        motion->push = pack_bounded(stream, motion->push, BODY_SPEED_STEPS, AMBLE_MAX_SPEED);
        motion->twist = pack_bounded(stream, motion->twist, BODY_SPIN_STEPS, AMBLE_MAX_SPEED);
        motion->braking = pack_rare_count(stream, motion->braking, 10, UINT32_MAX);
        motion->spin_braking = pack_rare_count(stream, motion->spin_braking, 10, UINT32_MAX);
    }
}

/* The sum of `ticks` steps that each turn by `angular * dt` from the one before. The first has
 * already turned once from `step`. */
static vec3 sum_turning_steps(vec3 step, vec3 angular, double ticks, double dt) {
    double half_turn = vec3_length(angular) * dt / 2.0;
    if (half_turn < 1e-12 || half_turn > 1.0) {
        return vec3_scale(step, ticks);
    }
    vec3 across = vec3_flatten(step, vec3_normalize_or(angular, VEC3_ZERO));
    quat midway = amble_quat_from_rotation_vector(vec3_scale(angular, (ticks + 1.0) * dt / 2.0));
    double chords = amble_sin(half_turn * ticks) / amble_sin(half_turn);
    return vec3_add_scaled(vec3_scale(vec3_sub(step, across), ticks), quat_rotate(midway, across),
                           chords);
}

void amble_motion_extrapolate(const wire_motion *motion, double ticks, double dt,
                              net_frame *frame) {
    amble_pose start = {
        restore_vector(motion->position, BODY_POSITION_STEPS),
        amble_quat_from_rotation_vector(restore_vector(motion->rotation, BODY_ANGLE_STEPS))};
    vec3 linear = restore_vector(motion->linear, BODY_SPEED_STEPS);
    frame->angular = restore_vector(motion->angular, BODY_SPIN_STEPS);
    quat turned = amble_quat_from_rotation_vector(vec3_scale(frame->angular, ticks * dt));
    vec3 travel = sum_turning_steps(vec3_scale(linear, dt),
                                    motion->steers ? frame->angular : VEC3_ZERO, ticks, dt);
    vec3 center = vec3_add(pose_to_world(&start, frame->center_of_mass), travel);

    frame->linear = motion->steers ? quat_rotate(turned, linear) : linear;
    frame->pose.rotation = quat_normalize(quat_multiply(turned, start.rotation));
    frame->pose.position =
        keep_in_world(vec3_sub(center, quat_rotate(frame->pose.rotation, frame->center_of_mass)));
}
