/* Feet push back: a dynamic ground pays for the level speed that its rider gains. */
#ifndef AMBLE_CHARACTER_FOOTING_H
#define AMBLE_CHARACTER_FOOTING_H

#include "character/tick.h"

ALWAYS_INLINE bool is_loose_footing(const amble_world *world, uint32_t collider) {
    const body_object *body =
        collider < world->body_slots.all.count ? &world->bodies[collider] : NULL;
    return body && body->kind == AMBLE_BODY_DYNAMIC && body->mass > 0.0 && body->take_impulse;
}

ALWAYS_INLINE bool has_loose_footing(const tick_context *tick) {
    return is_loose_footing(tick->world, tick->state->stance.ground.collider);
}

/* For m/s that it gains from its ground; or, negated, from anything else. */
ALWAYS_INLINE void charge_footing(const tick_context *tick, vec3 gain) {
    if (has_loose_footing(tick)) {
        tick->state->footing_debt =
            vec3_limit(vec3_add(tick->state->footing_debt, gain), AMBLE_MAX_SPEED);
        tick->state->flags |= STATE_OWES_FOOTING;
    }
}

/* As a step begins: tells each dynamic body of those who stand on it. They share its answer, and
 * would overshoot if each pushed as though alone. */
void amble_count_riders(amble_world *world);

/* As it rides, with the change in its ground's velocity. */
void amble_watch_footing(tick_context *tick, vec3 change);

/* As a tick ends. `pushed` is the impulse that it gave other bodies. */
void amble_pay_footing(tick_context *tick, vec3 pushed);

#endif
