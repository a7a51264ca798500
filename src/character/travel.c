#include "character/travel.h"

#include "base/trig.h"
#include "character/confine.h"
#include "character/place.h"
#include "motor/slide.h"

/* Keeps track of how far a step or a snap took the foot off the plane that it was following. */
NEVER_INLINE void note_step(tick_context *tick, vec3 from, const ground_contact *before) {
    character_state *state = tick->state;
    const ground_contact *after = &state->stance.ground;
    bool on_faces = vec3_dot(before->normal, before->contact_normal) > 0.9999 &&
                    vec3_dot(after->normal, after->contact_normal) > 0.9999;
    if (on_faces && tick->motor.step_count == 0 &&
        vec3_dot(before->normal, after->normal) < SAME_FACE_COSINE) {
        return;
    }
    double rise = vec3_dot(vec3_sub(state->stance.foot, from), before->normal) /
                  vec3_dot(before->normal, state->stance.up);
    const motor_settings *settings = &tick->self->settings;
    double most = max_of(settings->step_height, settings->snap_distance);
    state->step_rise = max_of(rise, 0.0);
    if (tick->self->def.step_smoothing > 0.0) {
        state->step_offset = clamp(state->step_offset - rise, -most, most);
    }
}

ALWAYS_INLINE void run_motor(tick_context *tick, vec3 displacement, const ground_contact *before) {
    character_state *state = tick->state;
    capsule_motor *motor = &tick->motor;
    ground_contact *ground = &state->stance.ground;
    if (state->flags & STATE_LEAVING_GROUND) {
        *ground = NO_GROUND;
    }
    state->flags &= ~(uint32_t)(STATE_LEAVING_GROUND | STATE_UNSETTLED);
    if (ground->state != AMBLE_GROUND_STABLE) {
        float_motor(tick);
        amble_motor_fly(motor, &displacement);
        return;
    }
    vec3 from = state->stance.foot;
    displacement = land_along(displacement, ground->normal, state->stance.up);
    amble_motor_walk(motor, &displacement);
    if (ground->state == AMBLE_GROUND_STABLE) {
        if (fabs(vec3_dot(vec3_sub(state->stance.foot, from), before->normal)) >
            0.2 * motor->settings->skin) {
            note_step(tick, from, before);
        }
        state->velocity = lay_along(state->velocity, ground->normal, state->stance.up);
    }
}

ALWAYS_INLINE void fade_step_offset(const tick_context *tick) {
    character_state *state = tick->state;
    double smoothing = tick->self->def.step_smoothing;
    if (fabs(state->step_offset) <= 1e-5 || smoothing == 0.0 || tick->dt == 0.0) {
        state->step_offset = 0.0;
    } else {
        state->step_offset *=
            tick->is_move ? amble_decay(tick->dt / smoothing) : tick->self->rates.step_decay;
    }
}

void amble_travel(tick_context *tick) {
    character_state *state = tick->state;
    tick_memo *memo = tick->memo;
    fade_step_offset(tick);
    state->touched = 0;
    tick->ground_before = state->stance.ground;
    tick->arrival_velocity = world_velocity(state);
    tick->carrier_velocity = state->frame_velocity; /* unless it ends up on somebody */
    vec3 displacement =
        keep_to_plane(&tick->self->settings, vec3_add(memo->displacement, memo->owed));
    tick->moved = !vec3_is_zero(displacement) ||
                  state->stance.ground.state != AMBLE_GROUND_STABLE ||
                  (state->flags & (STATE_LEAVING_GROUND | STATE_UNSETTLED | STATE_LEANING));
    /* What earlier phases saw must not count, or running the phases apart would differ. */
    tick->motor.worn = false;
    if (tick->moved) {
        run_motor(tick, displacement, &tick->ground_before);
        /* One-sided faces come and go as its centre crosses their planes, its ground included. */
        memo->checked_revision = tick->world->has_had_one_sided ? 0 : memo->checked_revision;
    }
    if (tick->self->settings.has_plane) {
        amble_return_to_plane(tick);
    }
    /* The way out of a crush may be long. It waits for the next tick, when others can make room. */
    if (state->flags & STATE_CRUSHED) {
        set_flags(state, STATE_CRUSHED, !tick->moved || amble_is_in_a_crush(tick));
    } else if (tick->motor.worn) {
        amble_resolve_overlap(tick);
    }
    state->flags =
        (state->flags & ~(uint32_t)STATE_LEANING) | (tick->motor.leans ? STATE_LEANING : 0);
    if (memo->pushes.overrun) {
        state->flags |= STATE_CRUSHED | STATE_SQUEEZED;
    }
}
