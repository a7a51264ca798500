#include "character/forces.h"

#include "character/events.h"
#include "character/footing.h"

/* An upward change of velocity above this many m/s lifts a standing character. */
#define LEAST_LIFT 0.01

void amble_lose_control(tick_context *tick) {
    const character *self = tick->self;
    character_state *state = tick->state;
    state->control = self->def.knockback_recovery > 0.0 ? 0.0 : 1.0;
    disown_velocity(state);
    if (is_grounded(state)) {
        vec3 up = state->stance.up;
        const vec3 *normal = &state->stance.ground.normal;
        /* Enough to clear the ground's own slope by the lift. */
        double rising = vec3_dot(state->velocity, *normal) / max_of(vec3_dot(*normal, up), 0.5);
        state->velocity =
            vec3_add_scaled(state->velocity, up, max_of(self->def.knockback_lift - rising, 0.0));
        state->flags |= STATE_LEAVING_GROUND;
        state->air_time = max_of(state->air_time, self->def.coyote_time + 1.0);
    }
}

void amble_knock_back(tick_context *tick, const contact *by, double speed) {
    if (tick->is_move) {
        return;
    }
    amble_lose_control(tick);
    if (tick->state->flags & STATE_LEAVING_GROUND) {
        tick->state->flags &= ~(uint32_t)STATE_LEAVING_GROUND;
        tick->state->stance.ground = NO_GROUND;
    }
    amble_event *event = amble_raise_event(tick, AMBLE_EVENT_KNOCKED_BACK,
                                           collider_identify(tick->world, by->collider), by);
    if (event) {
        event->closing_speed = speed;
    }
}

/* Returns the acceleration that was pending. */
NEVER_INLINE vec3 take_pending_forces(tick_context *tick) {
    character_state *state = tick->state;
    vec3 impulse = state->pending_impulse;
    vec3 shove = state->pending_shove;
    vec3 acceleration = state->pending_acceleration;
    state->pending_impulse = state->pending_shove = state->pending_acceleration = VEC3_ZERO;
    state->flags &= ~(uint32_t)STATE_FORCES_PENDING;
    if (is_grounded(state) && !(state->flags & STATE_LEAVING_GROUND)) {
        vec3 normal = state->stance.ground.normal;
        vec3 up = state->stance.up;
        bool thrown = min_of(vec3_dot(impulse, normal), vec3_dot(impulse, up)) > LEAST_LIFT;
        vec3 net = vec3_add(acceleration, state->gravity);
        bool hoisted = vec3_dot(acceleration, up) > 0.0 &&
                       min_of(vec3_dot(net, normal), vec3_dot(net, up)) > 0.0;
        state->flags |= thrown || hoisted ? STATE_LEAVING_GROUND : 0;
        if (!thrown) {
            /* The ground takes what is aimed into it. */
            impulse = vec3_add_scaled(impulse, up, max_of(-vec3_dot(impulse, up), 0.0));
        }
    }
    state->velocity = vec3_add(state->velocity, vec3_add(impulse, shove));
    charge_footing(tick,
                   vec3_negate(vec3_add_scaled(vec3_add(impulse, shove), acceleration, tick->dt)));
    if (vec3_dot(impulse, state->stance.up) > LEAST_LIFT) {
        disown_velocity(state);
    }
    double speed = vec3_length(impulse);
    if (speed > tick->self->def.knockback_speed) {
        tick->memo->knock_speed = speed;
        amble_lose_control(tick);
    }
    return acceleration;
}

/* The acceleration that friction gives on a steep slope, which stops a slide but never reverses it.
 */
NEVER_INLINE vec3 slide_friction(const tick_context *tick, vec3 acceleration) {
    const character_state *state = tick->state;
    vec3 normal = state->stance.ground.normal;
    double most = tick->self->def.slide_friction * ground_grip(tick->world, state) *
                  max_of(-vec3_dot(acceleration, normal), 0.0);
    vec3 sliding = vec3_flatten(vec3_add_scaled(state->velocity, acceleration, tick->dt), normal);
    return vec3_limit(vec3_scale(sliding, -1.0 / tick->dt), most);
}

void amble_apply_forces(tick_context *tick) {
    character_state *state = tick->state;
    const amble_character_def *def = &tick->self->def;
    double dt = tick->dt;
    if (state->control < 1.0) {
        state->control = def->knockback_recovery > 0.0
                             ? min_of(state->control + dt / def->knockback_recovery, 1.0)
                             : 1.0;
    }
    vec3 acceleration = VEC3_ZERO;
    const ground_contact *ground = &state->stance.ground;
    if (is_standing(state)) {
        state->velocity = land_along(state->velocity, ground->normal, state->stance.up);
    }
    bool pushed = (state->flags & STATE_FORCES_PENDING) != 0;
    if (pushed) {
        acceleration = take_pending_forces(tick);
    }
    if (vec3_dot(state->gravity, ground->normal) > 0.0 && !(state->flags & STATE_OWN_UP)) {
        state->flags |= STATE_LEAVING_GROUND;
    }

    if (is_standing(state)) {
        if (pushed) {
            state->velocity = land_along(vec3_add_scaled(state->velocity, acceleration, dt),
                                         ground->normal, state->stance.up);
        }
        state->velocity = vec3_limit(state->velocity, def->max_speed);
        tick->memo->displacement = vec3_scale(state->velocity, dt);
        return;
    }
    acceleration = vec3_add_scaled(acceleration, state->gravity, tick->memo->weight);
    if (ground->state == AMBLE_GROUND_SLIDING && !(state->flags & STATE_LEAVING_GROUND)) {
        acceleration = vec3_add(acceleration, slide_friction(tick, acceleration));
    }
    /* The mean of the two velocities traces the same parabola at any tick rate. */
    vec3 first = vec3_limit(state->velocity, def->max_speed);
    state->velocity = vec3_limit(vec3_add_scaled(first, acceleration, dt), def->max_speed);
    tick->memo->displacement = vec3_scale(vec3_add(first, state->velocity), 0.5 * dt);
}
