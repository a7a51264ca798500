/* The tick's own move. */
#ifndef AMBLE_CHARACTER_TRAVEL_H
#define AMBLE_CHARACTER_TRAVEL_H

#include "character/tick.h"

/* Moves by the memo's displacement, and by what it is owed. */
void amble_travel(tick_context *tick);

#endif
