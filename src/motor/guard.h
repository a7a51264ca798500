/* Keeping a walk away from drops. */
#ifndef AMBLE_MOTOR_GUARD_H
#define AMBLE_MOTOR_GUARD_H

#include "motor/motor.h"

/* For one on stable ground. If walking by the displacement would lead over a drop of more than a
 * step, turns it along the edge and returns true. It moves nothing. */
bool amble_motor_guard_ledges(capsule_motor *motor, vec3 *displacement);

#endif
