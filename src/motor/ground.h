/* Decides what a contact is worth as ground. */
#ifndef AMBLE_MOTOR_GROUND_H
#define AMBLE_MOTOR_GROUND_H

#include "motor/motor.h"

/* The normal of the surface that lies on top of a contact, which at an edge is not its own. */
vec3 amble_ground_surface_normal(const capsule_motor *motor, const contact *hit);

/* Whether one contact, with the capsule at `foot`, is stable ground by itself. */
bool amble_ground_is_stable(const capsule_motor *motor, vec3 foot, const contact *hit,
                            ground_contact *ground);

/* Looks up to `reach` below the foot, settles on what is there, and sets the ground. */
void amble_motor_find_ground(capsule_motor *motor, double reach);

/* How far a slope holds the foot of a wide shape above the ground under its axis. */
double amble_ground_hover(const capsule_motor *motor);

/* Whether its ground lies under its axis, and not only under one end or side. */
bool amble_motor_is_over_its_ground(const capsule_motor *motor);

/* Whether the axis is past an edge, over a drop of more than a step. */
bool amble_motor_is_on_ledge(const capsule_motor *motor);

#endif
