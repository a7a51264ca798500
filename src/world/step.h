/* The one step that every entry point runs. */
#ifndef AMBLE_WORLD_STEP_H
#define AMBLE_WORLD_STEP_H

#include "character/tick.h"
#include "world/phases.h"

/* Runs the phases for one prepared tick, or if that is null for all who take part in a world step.
 * False if memory ran out for a crowd's pairs. */
bool amble_step(amble_world *world, tick_context *only, uint32_t phases);

#endif
