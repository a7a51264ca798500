/* Flying: the wish on all three axes. */
#ifndef AMBLE_MODES_FLY_H
#define AMBLE_MODES_FLY_H

#include "character/tick.h"

void amble_fly_update(void *context, const amble_tick *call);

#endif
