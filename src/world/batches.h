/* Runs phases over all of a world step's characters, in batches that may be on any threads. */
#ifndef AMBLE_WORLD_BATCHES_H
#define AMBLE_WORLD_BATCHES_H

#include "character/tick.h"

typedef void (*phases_fn)(tick_context *tick, uint32_t phases);

/* Hooks find the tick through its character. */
ALWAYS_INLINE void run_tick(tick_context *tick, phases_fn run, uint32_t phases) {
    tick_context *outer = tick->self->tick;
    tick->self->tick = tick->is_move ? outer : tick;
    run(tick, phases);
    tick->self->tick = outer;
}

/* Runs the phases, and then reconciles the crowd's plans. False if memory ran out for pairs. */
bool amble_batches_plan(amble_world *world, phases_fn run, uint32_t phases);

void amble_batches_tick(amble_world *world, phases_fn run, uint32_t phases, bool in_crowd);

#endif
