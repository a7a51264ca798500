/* Gravity on a character, and turning to stand against it. */
#ifndef AMBLE_CHARACTER_GRAVITY_H
#define AMBLE_CHARACTER_GRAVITY_H

#include "base/trig.h"
#include "character/tick.h"

#define MAX_GRAVITY 1e6 /* m/s^2 */

vec3 amble_gravity_at(const amble_world *world, const character *self, amble_character_id id,
                      vec3 point);

/* Sets the state's gravity for this tick. */
ALWAYS_INLINE void sample_gravity(tick_context *tick) {
    const amble_world *world = tick->world;
    character_state *state = tick->state;
    const amble_character_def *def = &tick->self->def;
    vec3 gravity = world->gravity.vector;
    if (world->gravity.kind != GRAVITY_UNIFORM || state->own_gravity.kind != GRAVITY_UNSET) {
        /* Where it is about to be, so that up does not trail behind on a small planet. */
        vec3 ahead =
            vec3_add_scaled(stance_capsule(&state->stance).center, state->velocity, tick->dt);
        gravity =
            amble_gravity_at(world, tick->self, world_character_id(world, tick->index), ahead);
    }
    state->gravity = vec3_scale(gravity, def->gravity_enabled ? def->gravity_scale : 0.0);
}

/* Turns up towards `target`, as far as there is room. */
void amble_turn_up(tick_context *tick, vec3 target, double most_radians);

/* The same against gravity, or towards its own up, at its rate. */
ALWAYS_INLINE void follow_gravity(tick_context *tick) {
    const character_state *state = tick->state;
    vec3 target = (state->flags & STATE_OWN_UP) ? state->own_up : vec3_negate(state->gravity);
    double along = vec3_dot(target, state->stance.up);
    if (along < 0.0 || along * along < (1.0 - 1e-14) * vec3_length_squared(target)) {
        amble_turn_up(tick, target, tick->self->def.up_turn_rate * RADIANS_PER_DEGREE * tick->dt);
    }
}

#endif
