/* Where and how a character pushes a dynamic body. */
#ifndef AMBLE_CHARACTER_HANDS_H
#define AMBLE_CHARACTER_HANDS_H

#include "character/tick.h"

typedef struct hand_grip {
    vec3 point;
    vec3 friction; /* on the body, for a unit impulse */
} hand_grip;

hand_grip amble_take_hold(const tick_context *tick, const motor_hit *hit);

#endif
