/* The speed that collisions take from a character, for fall damage. */
#ifndef AMBLE_CHARACTER_SPEED_LOSS_H
#define AMBLE_CHARACTER_SPEED_LOSS_H

#include "character/tick.h"

/* m/s in one step. Ground that gains less than this upwards is only carrying it. */
#define LEAST_JOLT 0.5

void amble_measure_speed_loss(tick_context *tick);

ALWAYS_INLINE void note_speed_loss(tick_context *tick) {
    if (tick->motor.hit_count > 0 || tick->motor.landed || tick->state->impact_speed > 0.0 ||
        tick->memo->ground_jolt > LEAST_JOLT) {
        amble_measure_speed_loss(tick);
    }
}

#endif
