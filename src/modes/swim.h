/* Swimming. The water's body is the character's frame. */
#ifndef AMBLE_MODES_SWIM_H
#define AMBLE_MODES_SWIM_H

#include "character/tick.h"

bool amble_starts_to_swim(const tick_context *tick);
void amble_swim_enter(void *context, const amble_tick *call);
void amble_swim_update(void *context, const amble_tick *call);
void amble_swim_leave(void *context, const amble_tick *call);

#endif
