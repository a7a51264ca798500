/* How well a rider follows ground whose velocity changes: it may slip, or be thrown. */
#ifndef AMBLE_CHARACTER_GRIP_H
#define AMBLE_CHARACTER_GRIP_H

#include "character/tick.h"

/* Before it is carried, with the velocity that its ground has now. False if it was thrown, and has
 * no ground any more. */
bool amble_follows_its_ground(tick_context *tick, vec3 ground_velocity);

ALWAYS_INLINE bool may_lose_grip(const tick_context *tick) {
    return tick->self->def.ground_hold < ENDLESS_HOLD ||
           ground_grip(tick->world, tick->state) < 1.0;
}

#endif
