/* Finding a top to climb onto. */
#ifndef AMBLE_MOTOR_LEDGE_H
#define AMBLE_MOTOR_LEDGE_H

#include "motor/motor.h"

/* The way there goes straight up to `corner`, and then level to `foot`. */
typedef struct ledge_way {
    vec3 corner, foot;
    vec3 rest; /* where the foot then settles */
    vec3 wall_normal;
    double height;
    ground_contact ground;
} ledge_way;

/* `direction` is unit and level. It moves nothing. */
bool amble_motor_find_ledge(capsule_motor *motor, vec3 direction, double reach, double max_height,
                            ledge_way *way);

#endif
