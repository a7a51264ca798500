/* The character's weight on a ground that takes impulses. */
#ifndef AMBLE_CHARACTER_WEIGHT_H
#define AMBLE_CHARACTER_WEIGHT_H

#include "character/tick.h"

void amble_press_on_ground(tick_context *tick, bool boarded);

#endif
