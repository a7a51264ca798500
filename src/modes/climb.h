/* Climbing the wall behind a ladder volume. The wall's body is the character's frame. */
#ifndef AMBLE_MODES_CLIMB_H
#define AMBLE_MODES_CLIMB_H

#include "character/tick.h"

/* If so, it has noted the wall. */
bool amble_starts_to_climb(tick_context *tick);

void amble_climb_turn(void *context, const amble_tick *call);
void amble_climb_update(void *context, const amble_tick *call);

#endif
