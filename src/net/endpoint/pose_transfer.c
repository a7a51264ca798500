#include "net/endpoint/pose_transfer.h"

#include "character/tick.h"
#include "net/endpoint/activity_transfer.h"
#include "net/endpoint/placement.h"

#define SAME_WITHIN 0.55 /* steps: rounding, and a little for the two ends' arithmetic */
#define AIM_STEPS ((1U << POSE_FACING_BITS) / (2.0 * PI)) /* to the radian */
#define LONGEST_TOLD_MODE_TIME 4.0                        /* s */

static int_vec3 quantise_speed(const net_frame *frame, vec3 v, double steps) {
    return quantise_vector(vec3_limit(quat_unrotate(frame->pose.rotation, v), AMBLE_MAX_SPEED),
                           steps);
}

static vec3 restore_speed(const net_frame *frame, int_vec3 v, double steps) {
    return quat_rotate(frame->pose.rotation, restore_vector(v, steps));
}

bool amble_pose_place_anchor(const endpoint *end, const net_member *member, bool renew,
                             pose_anchor *anchor) {
    const character *self = endpoint_character(end, member);
    const stance *at = &self->state.stance;
    net_frame frame = amble_endpoint_frame_of(end, &self->state);
    vec3 foot = pose_to_local(&frame.pose, keep_in_world(at->foot));
    wire_size size = {quantise_size(at->radius, self->def.radius),
                      quantise_size(at->height, self->def.height)};
    if (!renew && anchor->frame == frame.id && anchor->size.radius == size.radius &&
        anchor->size.height == size.height &&
        vec3_largest(vec3_sub(foot, restore_vector(anchor->position, 1.0))) <= ANCHOR_REACH) {
        return false;
    }
    *anchor = (pose_anchor){frame.id, quantise_vector(foot, 1.0),
                            quantise_direction(at->up, POSE_UP_STEPS), size, anchor->traits};
    return true;
}

/* What would change in every pose of one who floats at rest is left out. */
static wire_activity activity_in_pose(const endpoint *end, const character_state *state) {
    wire_activity activity = amble_activity_capture(end, state);
    activity.submersion = 0.0;
    activity.mode_time = min_of(activity.mode_time, LONGEST_TOLD_MODE_TIME);
    return activity;
}

/* A walker's wish is level, and a swimmer's is not. */
static vec3 wish_in_mode(const character_state *state, vec3 wish) {
    return state->mode == AMBLE_MODE_WALK ? vec3_flatten(wish, state->stance.up) : wish;
}

static void quantise_aim(const character_state *state, wire_pose *pose) {
    vec3 look = state->command.look;
    vec3 up = state->stance.up;
    pose->has_aim = !vec3_is_zero(look);
    if (pose->has_aim) {
        double yaw = amble_atan2(vec3_dot(look, vec3_cross(up, state->facing)),
                                 vec3_dot(look, state->facing));
        double pitch = amble_atan2(vec3_dot(look, up), vec3_length(vec3_flatten(look, up)));
        pose->aim_yaw = (int32_t)quantise(yaw, AIM_STEPS);
        pose->aim_pitch = (int32_t)quantise(pitch, AIM_STEPS);
    }
}

static vec3 restore_aim(const character_state *state, const wire_pose *pose) {
    double yaw = pose->aim_yaw / AIM_STEPS, pitch = pose->aim_pitch / AIM_STEPS;
    vec3 level = vec3_add_scaled(vec3_scale(state->facing, amble_cos(yaw)),
                                 vec3_cross(state->stance.up, state->facing), amble_sin(yaw));
    return vec3_add_scaled(vec3_scale(level, amble_cos(pitch)), state->stance.up, amble_sin(pitch));
}

void amble_pose_quantise(const endpoint *end, const net_member *member, const pose_anchor *anchor,
                         wire_pose *pose) {
    const character_state *state = endpoint_state(end, member);
    const stance *at = &state->stance;
    net_frame frame = amble_endpoint_frame_of(end, state);
    vec3 foot = pose_to_local(&frame.pose, keep_in_world(at->foot));
    int_vec3 up = quantise_direction(at->up, POSE_UP_STEPS);
    *pose =
        (wire_pose){.foot = quantise_vector(vec3_sub(foot, restore_vector(anchor->position, 1.0)),
                                            POSE_POSITION_STEPS),
                    .tilt = int_vec3_subtract(up, anchor->up),
                    .facing = quantise_facing(&frame, restore_direction(up, POSE_UP_STEPS),
                                              state->facing, POSE_FACING_BITS),
                    .lost_control = (uint32_t)quantise(1.0 - state->control, POSE_CONTROL_STEPS),
                    .grounded = is_grounded(state),
                    .activity = activity_in_pose(end, state)};

    /* The drift is coarse, and the velocity makes up for its rounding. */
    vec3 velocity = state->velocity;
    if (!pose->grounded) {
        vec3 drift = vec3_sub(state->frame_velocity, frame_velocity_at(&frame, at->foot));
        pose->drift = quantise_speed(&frame, drift, POSE_DRIFT_STEPS);
        velocity = vec3_add(velocity,
                            vec3_sub(drift, restore_speed(&frame, pose->drift, POSE_DRIFT_STEPS)));
    }
    pose->velocity = quantise_speed(&frame, velocity, POSE_SPEED_STEPS);

    vec3 wish = wish_of(state);
    pose->has_wish = !vec3_is_zero(wish);
    if (pose->has_wish) {
        vec3 rounded = restore_speed(&frame, pose->velocity, POSE_SPEED_STEPS);
        pose->wish =
            quantise_speed(&frame, wish_in_mode(state, vec3_sub(wish, rounded)), POSE_WISH_STEPS);
    }
    quantise_aim(state, pose);
}

void amble_pose_trace_back(wire_pose *pose, double seconds) {
    vec3 velocity = vec3_add(restore_vector(pose->velocity, POSE_SPEED_STEPS),
                             restore_vector(pose->drift, POSE_DRIFT_STEPS));
    pose->foot = int_vec3_subtract(
        pose->foot, quantise_vector(vec3_scale(velocity, seconds), POSE_POSITION_STEPS));
}

static bool rounds_alike(const net_frame *frame, vec3 own, vec3 told, double steps) {
    return vec3_largest(quat_unrotate(frame->pose.rotation, vec3_sub(own, told))) * steps <=
           SAME_WITHIN;
}

static void restore_bearing(character_state *state, const net_frame *frame,
                            const pose_anchor *anchor, const wire_pose *pose) {
    int_vec3 told_up = int_vec3_add(anchor->up, pose->tilt);
    vec3 up = restore_direction(told_up, POSE_UP_STEPS);
    bool same_facing = quantise_facing(frame, up, state->facing, POSE_FACING_BITS) == pose->facing;
    bool same_up = int_vec3_equal(quantise_direction(state->stance.up, POSE_UP_STEPS), told_up);
    if (!same_facing || !same_up) {
        vec3 facing =
            same_facing ? state->facing : restore_facing(frame, up, pose->facing, POSE_FACING_BITS);
        state->stance.up = same_up ? state->stance.up : up;
        state->facing = vec3_level_direction(facing, state->stance.up);
    }
}

static void restore_motion(character_state *state, const net_frame *frame, const wire_pose *pose) {
    vec3 velocity = restore_speed(frame, pose->velocity, POSE_SPEED_STEPS);
    vec3 frame_velocity = vec3_add(frame_velocity_at(frame, state->stance.foot),
                                   restore_speed(frame, pose->drift, POSE_DRIFT_STEPS));
    bool alike = pose->grounded
                     ? rounds_alike(frame, state->velocity, velocity, POSE_SPEED_STEPS)
                     : rounds_alike(frame, world_velocity(state),
                                    vec3_add(velocity, frame_velocity), POSE_SPEED_STEPS);
    if (!alike || pose->grounded != is_grounded(state)) {
        state->velocity = velocity;
        state->frame_velocity =
            pose->grounded && is_grounded(state) ? state->frame_velocity : frame_velocity;
    }
    if (quantise(1.0 - state->control, POSE_CONTROL_STEPS) != pose->lost_control) {
        state->control = 1.0 - pose->lost_control / POSE_CONTROL_STEPS;
    }
    vec3 wish =
        wish_in_mode(state, vec3_add(velocity, restore_speed(frame, pose->wish, POSE_WISH_STEPS)));
    state->command = (amble_command){
        .move = pose->has_wish ? vec3_limit(wish, AMBLE_MAX_SPEED / 2.0) : VEC3_ZERO,
        .height = state->stance.height,
        .release_jump = state->command.release_jump};
}

void amble_pose_restore(const endpoint *end, const net_member *member, const pose_anchor *anchor,
                        const wire_pose *pose, bool owned) {
    const character *self = endpoint_character(end, member);
    character_state state = self->state;
    stance *at = &state.stance;
    net_frame frame = amble_endpoint_frame(end, anchor->frame);
    if (frame.id != anchor->frame) {
        return;
    }
    vec3 foot =
        pose_to_world(&frame.pose, vec3_add(restore_vector(anchor->position, 1.0),
                                            restore_vector(pose->foot, POSE_POSITION_STEPS)));
    bool in_place = rounds_alike(&frame, at->foot, foot, POSE_POSITION_STEPS) &&
                    is_grounded(&state) == pose->grounded &&
                    ((state.flags & STATE_HOLDS_ON) != 0) == pose->activity.holds_on &&
                    amble_endpoint_frame_of(end, &state).id == frame.id;
    at->foot = in_place ? at->foot : foot;
    amble_state_take_outline(at, &self->def, anchor->size);
    /* A pose does not say where its plane is, but lies in it. */
    state.plane_offset =
        in_place ? state.plane_offset : vec3_dot(foot, self->settings.plane_normal);
    restore_bearing(&state, &frame, anchor, pose);
    if (!amble_activities_round_alike(activity_in_pose(end, &state), pose->activity)) {
        amble_activity_restore(end, &state, &pose->activity);
    }
    vec3 look = owned ? state.command.look : VEC3_ZERO;
    restore_motion(&state, &frame, pose);
    state.command.look = pose->has_aim ? restore_aim(&state, pose) : look;
    amble_state_assume_last_move(end, &state);
    if (in_place && amble_character_state_is_sound(&state)) {
        endpoint_set_state(end, member, &state);
    } else {
        amble_state_put_down(end, member, &state, &frame, pose->grounded);
    }
}
