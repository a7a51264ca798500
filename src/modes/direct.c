#include "modes/direct.h"

#include "base/trig.h"
#include "character/gravity.h"

static void turn_at_once(tick_context *tick) {
    const character_state *state = tick->state;
    if ((state->flags & STATE_OWN_UP) && vec3_dot(state->own_up, state->stance.up) < 1.0 - 1e-14) {
        amble_turn_up(tick, state->own_up, PI);
    }
}

void amble_move_directly(tick_context *tick) {
    turn_at_once(tick);
    character_state *state = tick->state;
    const stance *at = &state->stance;
    vec3 displacement = tick->memo->displacement;
    double lift = min_of(vec3_dot(displacement, at->up), vec3_dot(displacement, at->ground.normal));
    if (lift > 1e-4 * vec3_length(displacement)) {
        state->flags |= STATE_LEAVING_GROUND;
    }
    /* To one that is also ticked, a move is only a nudge. */
    if (!tick->self->def.manual || (state->flags & (STATE_TICKED | STATE_WAS_TICKED))) {
        return;
    }
    state->velocity = tick->dt > 0.0
                          ? vec3_limit(vec3_scale(displacement, 1.0 / tick->dt), AMBLE_MAX_SPEED)
                          : VEC3_ZERO;
    if (is_standing(state)) {
        state->velocity = land_along(state->velocity, at->ground.normal, at->up);
    } else if (!is_grounded(state)) {
        state->velocity = vec3_sub(state->velocity, state->frame_velocity);
    }
}
