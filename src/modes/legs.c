#include "modes/legs.h"

#include "base/trig.h"

/* The jump's speed where there is no gravity to work it out from. */
#define STANDARD_GRAVITY 9.81

/* s. Without control, even an instant response takes this long. */
#define DAZED_RESPONSE 0.1

double amble_ease_for(const tick_context *tick, double response) {
    double control = tick->state->control;
    double time = response + DAZED_RESPONSE * (1.0 - control);
    return time > 0.0 ? 1.0 - amble_decay(tick->dt * control / time) : 1.0;
}

double amble_jump_speed(const character_state *state, double height) {
    double pull = -vec3_dot(state->gravity, state->stance.up);
    pull = pull > 1e-6 ? pull : max_of(vec3_length(state->gravity), STANDARD_GRAVITY);
    return sqrt(2.0 * pull * height);
}

void amble_take_off(character_state *state) {
    disown_velocity(state);
    set_flags(state, STATE_JUMP_WAITING, false);
    state->flags |= STATE_LEAVING_GROUND | STATE_JUMPED;
    state->command.jump = false;
    state->jump_age = 0.0;
    state->jumps_used += state->jumps_used == 0;
}

void amble_spend_jump_button(tick_context *tick) {
    character_state *state = tick->state;
    const amble_character_def *def = &tick->self->def;
    if (wants_to_jump(state)) {
        state->jump_age = (state->command.jump ? 0.0 : state->jump_age) + tick->dt;
        bool waits = state->jump_age <= def->jump_buffer + TIME_SLACK;
        set_flags(state, STATE_JUMP_WAITING, waits);
        state->jump_age = waits ? state->jump_age : 0.0;
        state->command.jump = false;
    }
    if (state->command.release_jump) {
        double rising = vec3_dot(state->velocity, state->stance.up);
        if ((state->flags & STATE_JUMP_RISING) && rising > 0.0) {
            set_upward_speed(state, rising * def->jump_release_scale);
        }
        set_flags(state, STATE_JUMP_RISING, false);
        /* A release that comes while the press is still waiting cuts the jump that it starts. */
        state->command.release_jump = (state->flags & STATE_JUMP_WAITING) != 0;
    }
    tick->memo->took_jump = true;
}

ALWAYS_INLINE void turn_towards(character *self, vec3 target) {
    character_state *state = &self->state;
    vec3 up = state->stance.up;
    vec3 left = vec3_cross(up, state->facing);
    double ahead = vec3_dot(target, state->facing);
    double aside = vec3_dot(target, left);
    if (fabs(aside) <= 1e-9 * ahead || ahead * ahead + aside * aside < 1e-12) {
        return;
    }
    if (ahead < self->rates.turn_cosine * sqrt(ahead * ahead + aside * aside)) {
        ahead = self->rates.turn_cosine;
        aside = aside < -1e-9 ? -self->rates.turn_sine : self->rates.turn_sine;
    }
    state->facing = vec3_level_direction(
        vec3_add_scaled(vec3_scale(state->facing, ahead * 1e6), left, aside * 1e6), up);
}

void amble_turn_towards(tick_context *tick, vec3 target) {
    turn_towards(tick->self, target);
    turn_shape_to_facing(tick);
}

void amble_turn_as_commanded(tick_context *tick) {
    character *self = tick->self;
    const amble_command *command = &self->state.command;
    vec3 target = self->def.face_mode == AMBLE_FACE_LOOK ? command->look : command->move;
    if (self->def.face_mode != AMBLE_FACE_NEITHER && !vec3_is_zero(target)) {
        turn_towards(self, target);
        turn_shape_to_facing(tick);
    }
}
