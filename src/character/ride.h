/* Catching up with the bodies: the character's frame carries it, and whatever moves otherwise
 * pushes it. What a push leaves between where it is and where it should be is `owed` to the tick's
 * own move, which then meets the pusher as it meets any wall. So impacts have one path. */
#ifndef AMBLE_CHARACTER_RIDE_H
#define AMBLE_CHARACTER_RIDE_H

#include "character/tick.h"

void amble_ride(tick_context *tick);

/* For a manual character that was not moved in the latest step, before the next begins. */
void amble_ride_missed_step(amble_world *world, uint32_t index);

/* How far its frame will take one that has yet to follow the latest step. */
vec3 amble_expected_carry(const amble_world *world, const character_state *state);

#endif
