#include "modes/swim.h"

#include "base/trig.h"
#include "character/frame.h"
#include "modes/climb.h"
#include "modes/legs.h"

/* Shares of its height by which the water is shallower than it floats in, as it starts and stops.
 */
#define STARTING_MARGIN 0.05
#define STOPPING_MARGIN 0.1

/* It closes the gap to the surface over this many of its responses, so that it does not bob. */
#define SURFACING_RESPONSES 4.0
#define SHORTEST_SURFACING 0.1 /* s */

/* A leap takes its foot above the water by this share of its jump_height. */
#define LEAP_SHARE 0.5

static bool is_deeper_than_floating(const tick_context *tick, double margin) {
    double depth = tick->self->def.float_depth;
    return tick->state->submersion >= max_of(depth - margin, depth * (1.0 - 5.0 * margin));
}

bool amble_starts_to_swim(const tick_context *tick) {
    const character_state *state = tick->state;
    bool leaps = state->jumps_used > 0 && state->submersion < 1.0 &&
                 vec3_dot(state->velocity, state->stance.up) > 0.0;
    return !leaps && is_deeper_than_floating(tick, STARTING_MARGIN);
}

static double wanted_rise(const tick_context *tick, vec3 wish) {
    const amble_character_def *def = &tick->self->def;
    const character_state *state = tick->state;
    double rise = vec3_dot(wish, state->stance.up);
    /* A diver goes where it is steered, and only drifts up when left alone. */
    if (vec3_is_zero(wish) || (state->flags & STATE_SURFACING)) {
        rise = max_of(rise, def->float_speed);
    }
    double to_surface = tick->memo->immersion.depth - def->float_depth * state->stance.height;
    double time =
        max_of(SURFACING_RESPONSES * def->swim_response, max_of(SHORTEST_SURFACING, tick->dt));
    return min_of(rise, to_surface / time);
}

void amble_swim_enter(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    const character_state *state = tick->state;
    uint32_t water = tick->memo->immersion.body;
    vec3 flow = water == NO_COLLIDER
                    ? VEC3_ZERO
                    : amble_collider_velocity(tick, water, stance_anchor(&state->stance));
    /* A fast fall is under water before it is noticed. */
    set_flags(tick->state, STATE_SURFACING,
              vec3_dot(vec3_sub(world_velocity(state), flow), state->stance.up) <
                  -CLOSE_ENOUGH_SPEED);
}

void amble_swim_leave(void *context, const amble_tick *call) {
    (void)context;
    set_flags(tick_of(call)->state, STATE_SURFACING, false);
}

void amble_swim_update(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    character_state *state = tick->state;
    const amble_character_def *def = &tick->self->def;
    const immersion *water = &tick->memo->immersion;
    if (water->body == NO_COLLIDER || !is_deeper_than_floating(tick, STOPPING_MARGIN)) {
        state->wanted_mode = AMBLE_MODE_WALK;
        return;
    }
    if (amble_starts_to_climb(tick)) {
        state->wanted_mode = AMBLE_MODE_CLIMB;
        return;
    }
    follow_wanted_height(tick);
    amble_hold_on(tick->world, state, water->body);
    if (wants_to_jump(state) && state->submersion < 1.0 && def->max_jumps > 0 &&
        def->jump_height > 0.0) {
        state->jumps_used = 0;
        amble_take_off(state);
        set_upward_speed(state,
                         amble_jump_speed(state, water->depth + LEAP_SHARE * def->jump_height));
        state->wanted_mode = AMBLE_MODE_WALK;
        return;
    }
    const body_object *body = &tick->world->bodies[water->body];
    vec3 wish = vec3_scale(wish_of(state), state->control);
    set_flags(state, STATE_SURFACING,
              vec3_dot(wish, state->stance.up) > -CLOSE_ENOUGH_SPEED &&
                  (state->submersion < 1.0 || (state->flags & STATE_SURFACING)));
    vec3 wanted = vec3_add_scaled(vec3_flatten(wish, state->stance.up), state->stance.up,
                                  wanted_rise(tick, wish));
    wanted = vec3_add(wanted, quat_rotate(body->pose.rotation, body->surface_velocity));
    /* The water drags whether or not it has control. */
    ease_velocity(state, wanted,
                  def->swim_response > 0.0 ? 1.0 - amble_decay(tick->dt / def->swim_response)
                                           : 1.0);
}
