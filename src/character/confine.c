#include "character/confine.h"

#include "motor/guard.h"

/* The most, in skins, that a tick takes back of the rounding that has led it off its plane. */
#define MOST_DRIFT_SKINS 0.05

#define ROUNDING_DRIFT 5e-5 /* m; more than this is taken back at once, by a sweep */

static double drift_from_plane(const tick_context *tick) {
    return vec3_dot(tick->state->stance.foot, tick->self->settings.plane_normal) -
           tick->state->plane_offset;
}

static void keep_in_plane(tick_context *tick) {
    character_state *state = tick->state;
    const motor_settings *settings = &tick->self->settings;
    double most = MOST_DRIFT_SKINS * settings->skin;
    double drift = drift_from_plane(tick);
    if (fabs(drift) > 1e-7) {
        state->stance.foot =
            vec3_add_scaled(state->stance.foot, settings->plane_normal, -clamp(drift, -most, most));
        state->flags |= STATE_UNSETTLED;
    }
    state->velocity = keep_to_plane(settings, state->velocity);
    state->frame_velocity = keep_to_plane(settings, state->frame_velocity);
    tick->memo->displacement = keep_to_plane(settings, tick->memo->displacement);
}

/* Steps and snaps go along up, which may lean out of the plane. */
void amble_return_to_plane(tick_context *tick) {
    stance *at = &tick->state->stance;
    const motor_settings *settings = &tick->self->settings;
    double drift = drift_from_plane(tick);
    if (fabs(drift) > ROUNDING_DRIFT) {
        vec3 way = vec3_scale(settings->plane_normal, -clamp(drift, -at->radius, at->radius));
        sweep cast;
        double share = motor_sweep(&tick->motor, at->foot, way, &cast) ? cast.hit.time : 1.0;
        at->foot = vec3_add_scaled(at->foot, way, share);
        tick->state->flags |= STATE_UNSETTLED;
        tick->moved = true;
        tick->memo->checked_revision = 0; /* it may have left its ground */
    }
}

void amble_confine(tick_context *tick) {
    character_state *state = tick->state;
    if (tick->self->settings.has_plane) {
        keep_in_plane(tick);
    }
    vec3 *displacement = &tick->memo->displacement;
    if (tick->self->def.guard_ledges && is_standing(state) && state->control == 1.0 &&
        collider_is_body(state->stance.ground.collider) && !vec3_is_zero(*displacement) &&
        amble_motor_guard_ledges(&tick->motor, displacement) && tick->dt > 0.0) {
        state->velocity =
            vec3_limit(vec3_scale(*displacement, 1.0 / tick->dt), vec3_length(state->velocity));
    }
}
