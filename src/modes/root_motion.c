#include "modes/root_motion.h"

#include "modes/legs.h"

/* m/s. A clip that rises or sinks by less is level. */
#define LEVEL_SPEED 1e-3

void amble_follow_clip(tick_context *tick) {
    character_state *state = tick->state;
    vec3 up = state->stance.up;
    vec3 velocity =
        vec3_limit(vec3_scale(state->command.root_motion, 1.0 / tick->dt), AMBLE_MAX_SPEED);
    double rise = vec3_dot(velocity, up);
    if (is_standing(state) &&
        min_of(rise, vec3_dot(velocity, state->stance.ground.normal)) > LEVEL_SPEED) {
        state->flags |= STATE_LEAVING_GROUND;
    }
    bool level = fabs(rise) <= LEVEL_SPEED;
    if (!level || is_standing(state)) {
        set_flags(state, STATE_JUMP_RISING, false);
        set_flags(state, STATE_CLIP_HOLDS, rise > 0.0 && !is_standing(state));
    }
    /* A level clip leaves falling to gravity, unless it has lifted the character itself. */
    bool falls =
        level && !is_standing(state) && !(state->flags & (STATE_CLIP_HOLDS | STATE_FLOATS));
    state->velocity =
        falls ? vec3_add_scaled(velocity, up, vec3_dot(state->velocity, up) - rise) : velocity;
    tick->memo->weight = falls || is_standing(state) ? tick->memo->weight : 0.0;
    state->flags |= STATE_CLIP_PLAYS;
    state->command.use_root_motion = false;
    state->command.root_motion = VEC3_ZERO;
}

void amble_end_clip(character_state *state) {
    double wanted = vec3_length(wish_of(state));
    double rise = vec3_dot(state->velocity, state->stance.up);
    if (is_standing(state) || (state->flags & STATE_FLOATS)) {
        state->velocity = vec3_limit(state->velocity, wanted);
    } else {
        state->velocity = vec3_limit(vec3_flatten(state->velocity, state->stance.up), wanted);
        set_upward_speed(state, (state->flags & STATE_CLIP_HOLDS) ? 0.0 : rise);
    }
    set_flags(state, STATE_CLIP_PLAYS | STATE_CLIP_HOLDS, false);
}
