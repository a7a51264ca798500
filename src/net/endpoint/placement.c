#include "net/endpoint/placement.h"

#include "character/frame.h"
#include "character/place.h"
#include "crowd/member.h"
#include "motor/ground.h"
#include "net/endpoint/declarations.h"
#include "net/endpoint/setting_transfer.h"

/* m below the foot, beyond the skin. It covers the rounding of any position that travels. */
#define GROUND_REACH 0.004

/* In radii. A frame that is further out than this has changed its motion, which one in the air does
 * not share. And no sweep follows the shift, so it must not reach through a wall. */
#define MOST_FLYING_SHIFT 0.5

void amble_state_capture(const endpoint *end, const net_member *member, framed_state *saved) {
    const character *self = endpoint_character(end, member);
    net_frame frame = amble_endpoint_frame_of(end, &self->state);
    saved->state = self->state;
    saved->frame = frame.id;
    saved->is_stale = false;
    saved->frame_pose = frame.pose;
    saved->def = self->def;
    for (amble_field_set set = 0; set < FIELD_SETS; set++) {
        saved->layouts[set] = declared_layout(self, set);
        if (saved->layouts[set]) {
            memcpy(set == AMBLE_OWN_INPUT ? saved->input : saved->own_state, self->own[set]->bytes,
                   saved->layouts[set]->size);
        }
    }
}

/* Fields that have been declared again since keep their new values. */
static void load_fields(const character *self, const framed_state *saved) {
    for (amble_field_set set = 0; set < FIELD_SETS; set++) {
        if (saved->layouts[set] && saved->layouts[set] == declared_layout(self, set)) {
            memcpy(self->own[set]->bytes, set == AMBLE_OWN_INPUT ? saved->input : saved->own_state,
                   saved->layouts[set]->size);
        }
    }
}

static void shift(character_state *state, vec3 by) {
    state->stance.foot = vec3_add(state->stance.foot, by);
    state->previous_foot = vec3_add(state->previous_foot, by);
    if (is_grounded(state)) {
        state->stance.ground.point = vec3_add(state->stance.ground.point, by);
    }
}

/* The ground has turned out to be elsewhere, and takes the character along. */
static void move_with_frame(character_state *state, const amble_pose *from, const amble_pose *to,
                            bool is_news) {
    stance *at = &state->stance;
    vec3 anchor = lower_center(at);
    vec3 way = vec3_sub(pose_to_world(to, pose_to_local(from, anchor)), anchor);
    if (is_flying(state) && vec3_length(way) > MOST_FLYING_SHIFT * at->radius && is_news) {
        return;
    }
    shift(state, way);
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
        move_with_frame(&state, &saved->frame_pose, frame_pose, !center && !saved->is_stale);
    }
    if (center) {
        shift(&state, vec3_sub(*center, lower_center(&state.stance)));
    }
    amble_settings_adopt(end, member, &saved->def);
    load_fields(endpoint_character(end, member), saved);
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

void amble_state_take_outline(stance *at, const amble_character_def *def, wire_size size) {
    take_shape_of(at, def, def->height);
    at->radius = restore_size(size.radius, def->radius);
    at->height = max_of(at->form == STANCE_LYING ? 0.0 : restore_size(size.height, def->height),
                        2.0 * at->radius);
}

void amble_state_assume_last_move(const endpoint *end, character_state *state) {
    state->previous_foot =
        vec3_add_scaled(state->stance.foot, world_velocity(state), -end->timing.dt);
}

static bool is_fixed_and_nameless(const endpoint *end, collider_id body) {
    return collider_is_body(body.collider) && collider_is_alive(end->world, body) &&
           !end->world->bodies[body.collider].in_motion && amble_endpoint_body_id(end, body) == 0;
}

/* No packet can name the part of the level that it holds on to. That is at rest, so what it held
 * before will do, and so will whatever is nearest. */
static void find_hold(const endpoint *end, const net_member *member, collider_id held_before) {
    tick_context tick;
    open_motor(&tick, end, member, VEC3_ZERO);
    capsule_shape capsule = stance_capsule(&tick.state->stance);
    contact nearest;
    if (!is_fixed_and_nameless(end, held_before) &&
        amble_touch_deepest(&tick.motor.search, &capsule, tick.state->stance.height, &nearest)) {
        held_before = collider_identify(end->world, nearest.collider);
    }
    if (is_fixed_and_nameless(end, held_before)) {
        tick.state->frame_body = held_before;
    }
    close_motor(&tick);
}

void amble_state_put_down(const endpoint *end, const net_member *member, character_state *state,
                          const net_frame *frame, bool grounded) {
    const character_state *before = endpoint_state(end, member);
    collider_id held = (before->flags & STATE_HOLDS_ON) ? before->frame_body : NO_COLLIDER_ID;
    state->stance.ground = NO_GROUND;
    state->frame_body =
        frame->id ? (collider_id){frame->body.index, frame->body.generation} : NO_COLLIDER_ID;
    if (!amble_character_state_is_sound(state)) {
        return;
    }
    endpoint_set_state(end, member, state);
    if (!grounded) {
        if ((state->flags & STATE_HOLDS_ON) && frame->id == 0) {
            find_hold(end, member, held);
        }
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
