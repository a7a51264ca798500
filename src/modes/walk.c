#include "modes/walk.h"

#include "base/trig.h"
#include "modes/climb.h"
#include "modes/legs.h"
#include "modes/mantle.h"
#include "modes/root_motion.h"
#include "modes/swim.h"
#include "modes/timed.h"

/* Seconds of response that half grip adds, so that ice is slippery even with instant response. */
#define SLIP_RESPONSE 0.05

/* Seconds for which its feet still push in the tick of a jump. The tick's own length would make a
 * standing jump longer at a low rate. */
#define TAKE_OFF_TIME (1.0 / 60.0)

ALWAYS_INLINE void ease_on_ground(const amble_world *world, character *self, vec3 wish,
                                  double time) {
    character_state *state = &self->state;
    if (vec3_is_zero(wish) && vec3_is_zero(state->velocity)) {
        return;
    }
    double hold = state->control * ground_grip(world, state);
    double ease = self->rates.ground_ease;
    if (hold < 1.0 || (time != self->rates.dt && ease < 1.0)) {
        ease = 1.0 - amble_decay(time * hold /
                                 (self->def.ground_response + 2.0 * SLIP_RESPONSE * (1.0 - hold)));
    }
    ease_velocity(state, land_along(wish, state->stance.ground.normal, state->stance.up), ease);
}

static void steer_off_ground(character *self, vec3 wish) {
    character_state *state = &self->state;
    const amble_character_def *def = &self->def;
    vec3 up = state->stance.up;
    bool sliding = state->stance.ground.state == AMBLE_GROUND_SLIDING;
    double hold = state->control;
    if (sliding) {
        hold *= def->slide_control_time > state->slide_time
                    ? 1.0 - state->slide_time / def->slide_control_time
                    : 0.0;
    }
    wish = vec3_flatten(wish, up);
    double wish_squared = vec3_length_squared(wish);
    if (wish_squared == 0.0) {
        double braking = sliding ? 0.0 : def->air_braking * hold * self->rates.dt;
        if (braking > 0.0) {
            state->velocity =
                vec3_sub(state->velocity, vec3_limit(vec3_flatten(state->velocity, up), braking));
        }
        return;
    }
    /* Steering the way that it is already going never slows it. */
    vec3 level = vec3_flatten(state->velocity, up);
    vec3 change = vec3_sub(
        vec3_scale(wish, max_of(vec3_dot(level, wish) / max_of(wish_squared, 1e-12), 1.0)), level);
    if (sliding && def->slide_uphill) {
        change = vec3_flatten(change, state->stance.ground.normal);
    } else if (sliding) {
        vec3 downhill = vec3_level_direction(state->stance.ground.normal, up);
        change = vec3_add_scaled(change, downhill, max_of(-vec3_dot(change, downhill), 0.0));
    }
    state->velocity = vec3_add(state->velocity,
                               vec3_limit(change, def->air_acceleration * hold * self->rates.dt));
}

/* In the air, a jump that would slow its rise is none. */
NEVER_INLINE bool can_jump(const character *self) {
    const character_state *state = &self->state;
    const amble_character_def *def = &self->def;
    return jumps_used_by(self) < def->max_jumps && def->jump_height > 0.0 && !is_driven(state) &&
           (is_standing(state) || vec3_dot(state->velocity, state->stance.up) <=
                                      amble_jump_speed(state, def->jump_height));
}

NEVER_INLINE void jump(tick_context *tick) {
    character_state *state = tick->state;
    state->jumps_used = jumps_used_by(tick->self) + 1;
    amble_take_off(state);
    set_upward_speed(state, amble_jump_speed(state, tick->self->def.jump_height));
    state->flags |= STATE_JUMP_RISING;
    tick->memo->weight = tick->memo->weight == 0.0 ? 1.0 : tick->memo->weight;
}

NEVER_INLINE bool leaves_for_another_mode(tick_context *tick) {
    character_state *state = tick->state;
    if (amble_starts_to_climb(tick)) {
        state->wanted_mode = AMBLE_MODE_CLIMB;
    } else if (amble_starts_to_swim(tick)) {
        state->wanted_mode = AMBLE_MODE_SWIM;
    } else if (amble_starts_to_mantle(tick)) {
        state->wanted_mode = AMBLE_MODE_MANTLE;
    }
    return state->wanted_mode != AMBLE_MODE_WALK;
}

void amble_walk(tick_context *tick) {
    character *self = tick->self;
    character_state *state = &self->state;
    follow_wanted_height(tick);
    bool standing = is_standing(state);
    if (standing) {
        state->air_time = state->slide_time = 0.0;
        state->jumps_used = 0;
        set_flags(state, STATE_JUMP_RISING | STATE_LET_GO, false);
    }
    if ((tick->world->has_had_volumes || (!standing && self->def.mantle_height > 0.0)) &&
        (state->mode | state->wanted_mode) == AMBLE_MODE_WALK && leaves_for_another_mode(tick)) {
        return;
    }
    bool jumps = wants_to_jump(state) && can_jump(self);
    if (state->command.use_root_motion) {
        amble_follow_clip(tick);
    } else if (standing) {
        ease_on_ground(tick->world, self, wish_of(state), jumps ? TAKE_OFF_TIME : self->rates.dt);
    } else {
        steer_off_ground(self, wish_of(state));
    }
    if (jumps) {
        jump(tick);
    }
    if ((wants_to_jump(state) || state->command.release_jump) && !tick->memo->took_jump) {
        amble_spend_jump_button(tick);
    }
    if (!standing) {
        state->air_time += self->rates.dt;
        state->slide_time +=
            state->stance.ground.state == AMBLE_GROUND_SLIDING ? self->rates.dt : 0.0;
    }
}
