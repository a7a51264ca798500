/* The capsule's own move. Displacements go by pointer: a copy of one that was just worked out
 * stalls the processor. */
#ifndef AMBLE_MOTOR_SLIDE_H
#define AMBLE_MOTOR_SLIDE_H

#include "motor/motor.h"

/* Follows stable ground by a displacement that lies along it, stepping up and snapping down. */
void amble_motor_walk(capsule_motor *motor, const vec3 *displacement);

/* Moves through the air or down a slide, and walks the rest of the way after a landing. */
void amble_motor_fly(capsule_motor *motor, const vec3 *displacement);

#endif
