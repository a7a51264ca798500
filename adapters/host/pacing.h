/* Spreads over several ticks a move that the engine made in one: amble_object_state.placed_ahead.
 */
#ifndef AMBLE_HOST_PACING_H
#define AMBLE_HOST_PACING_H

#include "amble/adapter.h"

#include <stdbool.h>

/* All zeros until the first call. */
typedef struct pacing {
    bool started;
    uint32_t ticks_left;
    amble_pose goal, shown;
} pacing;

/* Changes the state's pose to where the object is on its way, dt after the last call. */
void amble_pacing_advance(pacing *pace, amble_object_state *state, double dt);

#endif
