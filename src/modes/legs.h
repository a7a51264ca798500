/* What the built-in modes share: the wish, turning, crouching and the jump button. */
#ifndef AMBLE_MODES_LEGS_H
#define AMBLE_MODES_LEGS_H

#include "character/reshape.h"

/* Within this many m/s of the wanted velocity it is there, so a stop ends in true rest. */
#define CLOSE_ENOUGH_SPEED 1e-4

/* m/s, relative to its frame. */
ALWAYS_INLINE vec3 wish_of(const character_state *state) {
    return vec3_add_scaled(state->command.move, state->facing, state->command.forward);
}

/* Closes that share of the gap. */
ALWAYS_INLINE void ease_velocity(character_state *state, vec3 wanted, double ease) {
    vec3 gap = vec3_sub(wanted, state->velocity);
    bool there = ease == 1.0 || vec3_length_squared(gap) < CLOSE_ENOUGH_SPEED * CLOSE_ENOUGH_SPEED;
    state->velocity = there ? wanted : vec3_add_scaled(state->velocity, gap, ease);
}

static inline void set_upward_speed(character_state *state, double speed) {
    state->velocity =
        vec3_add_scaled(vec3_flatten(state->velocity, state->stance.up), state->stance.up, speed);
}

ALWAYS_INLINE void follow_wanted_height(tick_context *tick) {
    double height = wanted_height(tick->self);
    if (height != tick->state->stance.height) {
        amble_try_height(tick, height);
    }
}

ALWAYS_INLINE bool wants_to_jump(const character_state *state) {
    return state->command.jump || (state->flags & STATE_JUMP_WAITING);
}

/* Falling off a ledge uses up the first jump, once the grace is over. */
static inline uint32_t jumps_used_by(const character *self) {
    const character_state *state = &self->state;
    return state->jumps_used == 0 && state->air_time > self->def.coyote_time + TIME_SLACK
               ? 1
               : state->jumps_used;
}

/* The share of a gap that a tick closes, at its present control. */
double amble_ease_for(const tick_context *tick, double response);

/* m/s upwards that rise so many metres. */
double amble_jump_speed(const character_state *state, double height);

/* Leaves the ground by a jump, which uses up the press. */
void amble_take_off(character_state *state);

/* Ages a press that was not used, and applies a release. Once in each tick. */
void amble_spend_jump_button(tick_context *tick);

/* Towards its motion or its look, at its rate. */
void amble_turn_as_commanded(tick_context *tick);
void amble_turn_towards(tick_context *tick, vec3 target);

#endif
