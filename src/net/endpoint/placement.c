#include "net/endpoint/placement.h"

#include "character/frame.h"
#include "character/place.h"
#include "crowd/member.h"
#include "motor/ground.h"

/* m below the foot, beyond the skin. It covers the rounding of any position that travels. */
#define GROUND_REACH 0.004

framed_state amble_state_capture(const endpoint *end, const net_member *member) {
    const character_state *state = endpoint_state(end, member);
    net_frame frame = amble_endpoint_frame_of(end, state);
    return (framed_state){*state, frame.id, frame.pose};
}

static void shift(character_state *state, vec3 by) {
    state->stance.foot = vec3_add(state->stance.foot, by);
    state->previous_foot = vec3_add(state->previous_foot, by);
    if (is_grounded(state)) {
        state->stance.ground.point = vec3_add(state->stance.ground.point, by);
    }
}

/* The ground has turned out to be elsewhere, and takes the character along. */
static void move_with_frame(character_state *state, const amble_pose *from, const amble_pose *to) {
    stance *at = &state->stance;
    vec3 anchor = lower_center(at);
    shift(state, vec3_sub(pose_to_world(to, pose_to_local(from, anchor)), anchor));
    quat turn = quat_multiply(to->rotation, quat_inverse(from->rotation));
    state->facing = vec3_level_direction(quat_rotate(turn, state->facing), at->up);
    if (is_grounded(state)) {
        state->flags |= STATE_UNSETTLED;
    }
}

void amble_state_load(const endpoint *end, const net_member *member, const framed_state *saved,
                      const amble_pose *frame_pose, const vec3 *center) {
    character_state state = saved->state;
    bool frame_exists = amble_roster_find(&end->bodies, saved->frame) != NULL;
    if (frame_exists && !pose_equal(&saved->frame_pose, frame_pose)) {
        move_with_frame(&state, &saved->frame_pose, frame_pose);
    }
    if (center) {
        shift(&state, vec3_sub(*center, lower_center(&state.stance)));
    }
    endpoint_set_state(end, member, &state);
}

/* The motor of the character as it stands in the world, outside any tick. */
static void open_motor(tick_context *tick, const endpoint *end, const net_member *member,
                       vec3 way) {
    prepare_errand(tick, end->world, member->index);
    end->world->activity = WORLD_CALLING_MOVER;
    amble_find_neighbors(tick, way);
}

static void close_motor(const tick_context *tick) {
    tick->world->activity = WORLD_IDLE;
    tick->memo->checked_revision = 0;
    amble_population_track(tick->world, tick->index);
}

void amble_state_assume_last_move(const endpoint *end, character_state *state) {
    state->previous_foot =
        vec3_add_scaled(state->stance.foot, world_velocity(state), -end->timing.dt);
}

void amble_state_put_down(const endpoint *end, const net_member *member, character_state *state,
                          const net_frame *frame, bool grounded) {
    state->stance.ground = NO_GROUND;
    state->frame_body =
        frame->id ? (collider_id){frame->body.index, frame->body.generation} : NO_COLLIDER_ID;
    if (!amble_character_state_is_sound(state)) {
        return;
    }
    endpoint_set_state(end, member, state);
    if (!grounded) {
        return;
    }
    tick_context tick;
    open_motor(&tick, end, member, VEC3_ZERO);
    amble_motor_find_ground(&tick.motor, GROUND_REACH);
    if (is_grounded(tick.state)) {
        amble_adopt_ground_frame(&tick);
        tick.state->velocity = state->velocity;
    }
    close_motor(&tick);
}

vec3 amble_state_nudge(const endpoint *end, const net_member *member, vec3 displacement) {
    tick_context tick;
    open_motor(&tick, end, member, displacement);
    vec3 from = tick.state->stance.foot;
    amble_nudge(&tick, displacement);
    close_motor(&tick);
    return vec3_sub(tick.state->stance.foot, from);
}

static bool gravity_equal(const gravity_source *a, const gravity_source *b) {
    return a->kind == b->kind && a->strength == b->strength && vec3_equal(a->vector, b->vector);
}

bool amble_state_was_changed(const character_state *before, const character_state *after) {
    const uint32_t steered = STATE_LEAVING_GROUND | STATE_TELEPORTED | STATE_OWN_UP;
    return ((before->flags ^ after->flags) & steered) != 0 ||
           !vec3_equal(before->stance.foot, after->stance.foot) ||
           !vec3_equal(before->velocity, after->velocity) ||
           !vec3_equal(before->facing, after->facing) ||
           before->stance.radius != after->stance.radius ||
           before->stance.height != after->stance.height ||
           !vec3_equal(before->own_up, after->own_up) ||
           !gravity_equal(&before->own_gravity, &after->own_gravity) ||
           !vec3_equal(before->pending_impulse, after->pending_impulse) ||
           !vec3_equal(before->pending_acceleration, after->pending_acceleration);
}
