/* Getting over what is low enough. */
#ifndef AMBLE_MOTOR_STEP_H
#define AMBLE_MOTOR_STEP_H

#include "motor/motor.h"

typedef enum step_outcome {
    STEP_TAKEN,
    STEP_REFUSED,
    STEP_DEFLECTED /* something else is in the way up there */
} step_outcome;

/* Tries to get over `riser` by `move`. Gives the share of the move made, or what deflected it. */
step_outcome amble_step_over(capsule_motor *motor, const contact *riser, vec3 move, double *share,
                             contact *blocker);

#endif
