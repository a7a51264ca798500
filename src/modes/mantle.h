/* Mantling: two timed moves, up and over, while it holds on to the ledge's body. */
#ifndef AMBLE_MODES_MANTLE_H
#define AMBLE_MODES_MANTLE_H

#include "character/tick.h"

bool amble_starts_to_mantle(tick_context *tick);

void amble_mantle_enter(void *context, const amble_tick *call);
void amble_mantle_update(void *context, const amble_tick *call);
void amble_mantle_leave(void *context, const amble_tick *call);

#endif
