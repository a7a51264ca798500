/* Getting a capsule out of what it overlaps. */
#ifndef AMBLE_MOTOR_RECOVER_H
#define AMBLE_MOTOR_RECOVER_H

#include "motor/motor.h"

/* Takes it out by the shortest way, and never through anything. False, with nothing changed, if
 * there is no such way. */
bool amble_motor_recover(capsule_motor *motor);

/* For one that cannot recover: keeps it out of the firmest of the bodies that squeeze it. */
void amble_motor_endure_squeeze(capsule_motor *motor);

/* The same as recovery, which also leaves `gap` to its neighbours, and goes no more than a radius.
 */
bool amble_motor_squeeze_out(capsule_motor *motor, double gap);

/* Recovery for a capsule that was just put there, and so may pass through anything. */
bool amble_motor_place(capsule_motor *motor);

#endif
