/* Those who stand on others tick last, from the bottom of each stack up. */
#ifndef AMBLE_WORLD_RIDERS_H
#define AMBLE_WORLD_RIDERS_H

#include "character/population.h"

void amble_tick_riders(amble_world *world);

/* For one that has ticked alone. Those on top of it whose own ticks are over follow it now. */
void amble_carry_ticked_riders(amble_world *world, uint32_t carrier);

#endif
