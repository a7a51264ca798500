/* A walker starts far faster than real feet could, and the whole of that impulse would kick a crate
 * from under it. So a body is first given less than its own friction can take. One that does not
 * move is held by the world, which takes the rest. One that keeps its speed is free, and pays all.
 */
#include "character/footing.h"

#include "character/events.h"
#include "character/frame.h"
#include "collision/long_cast.h"

/* That first push, as a share of the body's weight. */
#define PROBING_SHARE 0.25

/* Shares of a push that a held body shows at most, and a free one at least. */
#define HELD_SHARE 0.05
#define FREE_SHARE 0.7

/* Between the two, each push may be this many times the last. */
#define KICK_GROWTH 2.0

/* m/s^2 to probe with where there is little gravity. */
#define LEAST_GRAVITY 1.0

/* A body with this share of the character's mass takes all that its hands push against. */
#define STURDY_SHARE 0.5

void amble_count_riders(amble_world *world) {
    uint64_t step = ++world->population->step_count;
    for (uint32_t i = 0; world->has_had_dynamic_bodies && i < character_slot_count(world); i++) {
        const character *self = character_at(world, i);
        uint32_t footing = self->state.frame_body.collider;
        if ((self->state.flags & STATE_OWES_FOOTING) && slots_in_use(&world->character_slots, i) &&
            is_loose_footing(world, footing)) {
            body_object *body = &world->bodies[footing];
            if (body->riders_step != step) {
                body->riders_step = step;
                body->riders_mass = 0.0;
                body->riders_kick = VEC3_ZERO;
            }
            body->riders_mass += self->def.mass;
            body->riders_kick = vec3_add(body->riders_kick, self->state.footing_kick);
        }
    }
}

static bool is_shared(const tick_context *tick, const body_object *body) {
    return body->riders_step == tick->world->population->step_count &&
           body->riders_mass > tick->self->def.mass;
}

/* kg that a push on the body moves. */
static double laden_mass(const tick_context *tick, const body_object *body) {
    return body->mass + (is_shared(tick, body) ? body->riders_mass : tick->self->def.mass);
}

/* m/s */
static double probing_kick(const tick_context *tick) {
    return PROBING_SHARE * max_of(vec3_length(tick->state->gravity), LEAST_GRAVITY) * tick->dt;
}

/* The answer to a slighter push is lost in the solver's noise. */
static bool is_telling(const tick_context *tick, vec3 kick) {
    return vec3_length(kick) > 0.5 * probing_kick(tick);
}

static bool keeps_kick(vec3 change, vec3 kick) {
    return vec3_dot(change, kick) > FREE_SHARE * vec3_length_squared(kick);
}

void amble_watch_footing(tick_context *tick, vec3 change) {
    character_state *state = tick->state;
    const body_object *body = &tick->world->bodies[state->stance.ground.collider];
    vec3 kick = is_shared(tick, body) ? body->riders_kick : state->footing_kick;
    charge_footing(tick, change);
    /* Kicks that cancel out are harmless, and larger ones may not cancel. */
    tick->memo->most_kick =
        is_shared(tick, body) ? KICK_GROWTH * vec3_length(state->footing_kick) : 0.0;
    if (is_telling(tick, kick)) {
        /* One that cargo or a blow has moved some other way may be either. */
        bool held =
            vec3_length(vec3_flatten(change, state->stance.up)) < HELD_SHARE * vec3_length(kick);
        tick->memo->most_kick = keeps_kick(change, kick) ? AMBLE_MAX_SPEED
                                : held                   ? 0.0
                                                         : KICK_GROWTH * vec3_length(kick);
        state->footing_debt = held ? VEC3_ZERO : state->footing_debt;
    }
}

/* m/s that it gained in this tick, or gave to dynamic bodies, and that its feet must answer for. A
 * wall takes the speed that it arrived with, and legs lean on one with no more than their strength.
 * What it gains from another character counts too, since that one loses as much, mostly on the same
 * ground. A blow does not. */
static vec3 gain_of_feet(const tick_context *tick, vec3 pushed) {
    bool met_a_wall = false;
    for (uint32_t i = 0; i < tick->motor.hit_count; i++) {
        const motor_hit *hit = &tick->motor.hits[i];
        if (!collider_is_body(hit->at.collider) && tick->state->control < 1.0) {
            return VEC3_ZERO;
        }
        met_a_wall |= hit->role == HIT_WALL && collider_is_body(hit->at.collider) &&
                      tick->world->bodies[hit->at.collider].kind != AMBLE_BODY_DYNAMIC;
    }
    const amble_character_def *def = &tick->self->def;
    vec3 kept = vec3_add_scaled(world_velocity(tick->state), pushed, 1.0 / def->mass);
    if (!met_a_wall) {
        return vec3_sub(kept, tick->memo->unsteered_velocity);
    }
    vec3 steered = vec3_sub(tick->arrival_velocity, tick->memo->unsteered_velocity);
    vec3 lost = vec3_sub(tick->arrival_velocity, kept);
    vec3 towards = vec3_normalize_or(lost, VEC3_ZERO);
    double blocked = min_of(vec3_dot(steered, towards), vec3_length(lost));
    return vec3_add_scaled(steered, towards,
                           -max_of(blocked - def->push_force * tick->dt / def->mass, 0.0));
}

/* Through its centre, so that walking on a crate does not tip it. */
static void push_footing(tick_context *tick, uint32_t footing, vec3 impulse) {
    if (vec3_length(impulse) > 1e-9 * tick->self->def.mass) {
        amble_give_impulse(tick, footing, impulse, body_world_center(&tick->world->bodies[footing]),
                           VEC3_ZERO);
    }
}

/* Whether the body that it has pushed lies over its footing, as cargo does. */
static bool carries_pushed_body(const tick_context *tick, uint32_t footing) {
    const body_object *cargo = &tick->world->bodies[tick->pushed_body];
    double reach = vec3_length(vec3_sub(cargo->box.max, cargo->box.min));
    search_scope search = search_only(&tick->motor.search, footing);
    contact deck;
    return amble_ray(&search, body_world_center(cargo), vec3_scale(tick->state->stance.up, -reach),
                     &deck);
}

static void pay(tick_context *tick, uint32_t footing, vec3 pushed) {
    character_state *state = tick->state;
    const body_object *body = &tick->world->bodies[footing];
    double mass = tick->self->def.mass;
    vec3 up = state->stance.up;
    pushed = vec3_flatten(pushed, up);
    vec3 debt = vec3_flatten(vec3_add(state->footing_debt, gain_of_feet(tick, pushed)), up);
    /* The body will take its rider along, which settles the rest. Its cargo hands back what was
     * pushed. */
    bool is_braced = !vec3_is_zero(pushed) &&
                     (body->mass >= STURDY_SHARE * mass || carries_pushed_body(tick, footing));
    vec3 against = is_braced ? pushed : VEC3_ZERO;
    vec3 kick = vec3_scale(vec3_add_scaled(against, debt, -mass), 1.0 / laden_mass(tick, body));
    kick = vec3_limit(kick, max_of(tick->memo->most_kick, probing_kick(tick)));
    vec3 impulse = vec3_sub(vec3_scale(kick, body->mass), against);
    state->footing_debt = vec3_limit(vec3_add_scaled(debt, impulse, 1.0 / mass), AMBLE_MAX_SPEED);
    state->footing_kick = kick;
    push_footing(tick, footing, vec3_scale(kick, body->mass));
    if (!vec3_is_zero(against)) {
        /* In line with the hands, or leaning on cargo would spin a cart. */
        vec3 center = body_world_center(body);
        vec3 arm = vec3_flatten(vec3_sub(tick->pushed_at, center), up);
        amble_give_impulse(tick, footing, vec3_negate(against), vec3_add(center, arm), VEC3_ZERO);
    }
}

/* It took off a tick ago, and only now can it see whether its footing was free. If so, that
 * recoils, and the speed of the jump counts from the recoil. */
static void settle_from_the_air(tick_context *tick) {
    character_state *state = tick->state;
    collider_id footing = state->frame_body;
    vec3 kick = state->footing_kick;
    if ((state->flags & STATE_HOLDS_ON) || !is_loose_footing(tick->world, footing.collider) ||
        !collider_is_alive(tick->world, footing)) {
        return;
    }
    const body_object *body = &tick->world->bodies[footing.collider];
    vec3 change =
        vec3_sub(body_velocity_at(body, stance_anchor(&state->stance)), state->frame_velocity);
    if (is_telling(tick, kick) && keeps_kick(change, kick)) {
        double mass = tick->self->def.mass;
        vec3 rest = vec3_scale(vec3_add(state->footing_debt, kick), -mass / laden_mass(tick, body));
        state->frame_velocity = vec3_add(
            state->frame_velocity, keep_to_plane(&tick->self->settings, vec3_add(kick, rest)));
        push_footing(tick, footing.collider, vec3_scale(rest, body->mass));
    }
}

void amble_pay_footing(tick_context *tick, vec3 pushed) {
    character_state *state = tick->state;
    const ground_contact *before = &tick->ground_before;
    const ground_contact *ground = is_grounded(state) ? &state->stance.ground : before;
    bool pays = ground->state == AMBLE_GROUND_STABLE &&
                is_loose_footing(tick->world, ground->collider) && !amble_ground_is_loose(tick);
    if (ground->state == AMBLE_GROUND_AIR) {
        settle_from_the_air(tick);
    }
    if (!pays || ground->collider != before->collider) {
        state->footing_debt = state->footing_kick = VEC3_ZERO;
    }
    set_flags(state, STATE_OWES_FOOTING, pays);
    if (pays) {
        pay(tick, ground->collider, pushed);
    }
}
