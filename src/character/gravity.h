/* Gravity on a character, and turning to stand against it. */
#ifndef AMBLE_CHARACTER_GRAVITY_H
#define AMBLE_CHARACTER_GRAVITY_H

#include "character/tick.h"

#define MAX_GRAVITY 1e6 /* m/s^2 */

vec3 amble_gravity_at(const amble_world *world, const character *self, amble_character_id id,
                      vec3 point);

/* Sets the state's gravity for this tick. */
void amble_sample_gravity(tick_context *tick);

/* Turns up towards `target`, as far as there is room. */
void amble_turn_up(tick_context *tick, vec3 target, double most_radians);

/* The same against gravity, or towards its own up, at its rate. */
void amble_follow_gravity(tick_context *tick);

#endif
