/* A walker starts far faster than real feet could, and the whole of that impulse would kick a crate
 * from under it. So a body is first given less than its own friction can take. One that does not
 * move is held by the world, which takes the rest. One that keeps its speed is free, and pays all.
 */
#include "character/footing.h"

#include "character/events.h"

/* That first push, as a share of the body's weight. */
#define PROBING_SHARE 0.25

/* Shares of a push that a held body shows at most, and a free one at least. */
#define HELD_SHARE 0.15
#define FREE_SHARE 0.7

/* m/s^2 to probe with where there is little gravity. */
#define LEAST_GRAVITY 1.0

/* A body with this share of the character's mass takes all that its hands push against. */
#define STURDY_SHARE 0.5

void amble_watch_footing(tick_context *tick, vec3 change) {
    character_state *state = tick->state;
    vec3 kick = state->footing_kick;
    double squared = vec3_length_squared(kick);
    charge_footing(tick, change);
    if (squared > 1e-12) {
        double shown = vec3_dot(change, kick) / squared;
        tick->memo->has_free_footing = shown > FREE_SHARE;
        state->footing_debt = shown < HELD_SHARE ? VEC3_ZERO : state->footing_debt;
    }
}

/* What fixed walls and other characters take from it is none of the ground's business. */
static bool met_only_dynamic_bodies(const tick_context *tick) {
    bool only = true;
    for (uint32_t i = 0; i < tick->motor.hit_count; i++) {
        const motor_hit *hit = &tick->motor.hits[i];
        only &= hit->role == HIT_GROUND ||
                (collider_is_body(hit->at.collider) &&
                 tick->world->bodies[hit->at.collider].kind == AMBLE_BODY_DYNAMIC);
    }
    return only;
}

void amble_pay_footing(tick_context *tick, vec3 pushed) {
    character_state *state = tick->state;
    bool pays = has_loose_footing(tick) && state->stance.ground.state == AMBLE_GROUND_STABLE;
    if (!pays || state->stance.ground.collider != tick->ground_before.collider) {
        state->footing_debt = state->footing_kick = VEC3_ZERO;
    }
    set_flags(state, STATE_OWES_FOOTING, pays);
    if (!pays) {
        return;
    }
    const body_object *body = &tick->world->bodies[state->stance.ground.collider];
    double mass = tick->self->def.mass;
    vec3 up = state->stance.up;
    pushed = vec3_flatten(pushed, up);
    if (met_only_dynamic_bodies(tick)) {
        charge_footing(
            tick, vec3_add_scaled(vec3_sub(world_velocity(state), tick->memo->unsteered_velocity),
                                  pushed, 1.0 / mass));
    }
    vec3 debt = vec3_flatten(state->footing_debt, up);
    /* The body will take its rider along, which settles the rest. Its cargo hands back what was
     * pushed. */
    vec3 against = body->mass >= STURDY_SHARE * mass ? pushed : VEC3_ZERO;
    vec3 kick = vec3_scale(vec3_add_scaled(against, debt, -mass), 1.0 / (mass + body->mass));
    if (!tick->memo->has_free_footing) {
        kick = vec3_limit(kick, PROBING_SHARE * max_of(vec3_length(state->gravity), LEAST_GRAVITY) *
                                    tick->dt);
    }
    vec3 impulse = vec3_sub(vec3_scale(kick, body->mass), against);
    state->footing_debt = vec3_limit(vec3_add_scaled(debt, impulse, 1.0 / mass), AMBLE_MAX_SPEED);
    state->footing_kick = kick;
    /* Through its centre, so that walking on a crate does not tip it. */
    if (vec3_length(impulse) > 1e-9 * mass) {
        amble_give_impulse(tick, state->stance.ground.collider, impulse, body_world_center(body),
                           VEC3_ZERO);
    }
}
