#include "character/grip.h"

#include "character/forces.h"

/* Takes up to `most` off a vector's length. */
static vec3 shorten(vec3 v, double most) {
    return vec3_sub(v, vec3_limit(v, most));
}

static void throw_off(tick_context *tick, vec3 change) {
    character_state *state = tick->state;
    vec3 normal = state->stance.ground.normal;
    vec3 unheld = state->unheld;
    state->velocity = vec3_add(state->velocity, vec3_add(unheld, change));
    state->unheld = VEC3_ZERO;
    /* What tears its feet from under it is a blow, as far as its hold did not take it. */
    const amble_character_def *def = &tick->self->def;
    double torn = vec3_length(vec3_flatten(unheld, normal));
    if (torn > def->ground_hold + def->knockback_speed &&
        vec3_dot(unheld, normal) < min_of(torn, def->knockback_lift) && !tick->is_move) {
        tick->memo->knock_speed = vec3_length(unheld);
        amble_lose_control(tick);
    }
    disown_velocity(state);
    state->jumps_used = 1;
    state->stance.ground = NO_GROUND;
}

bool amble_follows_its_ground(tick_context *tick, vec3 ground_velocity) {
    character_state *state = tick->state;
    vec3 normal = state->stance.ground.normal;
    vec3 change = vec3_sub(ground_velocity, state->frame_velocity);
    double grip = ground_grip(tick->world, state);
    double weight = max_of(-vec3_dot(state->gravity, normal), 0.0) * tick->dt;
    /* Full grip holds against any change, and none against none. */
    vec3 slip = grip < 1.0 ? shorten(vec3_flatten(change, normal), weight * grip / (1.0 - grip))
                           : VEC3_ZERO;
    if (tick->self->def.ground_hold < ENDLESS_HOLD) {
        /* It goes on as a loose box would, so the limit means the same at any tick rate. */
        vec3 loose = vec3_sub(state->unheld, vec3_sub(change, slip));
        double rise = vec3_dot(loose, normal) - weight;
        state->unheld =
            vec3_add_scaled(shorten(vec3_flatten(loose, normal), grip * max_of(-rise, 0.0)), normal,
                            max_of(rise, 0.0));
        if (vec3_length(state->unheld) > tick->self->def.ground_hold + 1e-6) {
            state->unheld = loose;
            throw_off(tick, vec3_sub(change, slip));
            return false;
        }
    }
    state->velocity = vec3_sub(state->velocity, slip);
    return true;
}
