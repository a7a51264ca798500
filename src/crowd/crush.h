/* The last word on overlaps. Once all have moved, two that have ended too deep in each other take
 * any way out that is near, or retreat. Those who can do neither are crushed. */
#ifndef AMBLE_CROWD_CRUSH_H
#define AMBLE_CROWD_CRUSH_H

#include "character/tick.h"
#include "crowd/crowd.h"

/* For one that has moved while its neighbours stayed put, or has had to get out of the world. */
void amble_check_move(const tick_context *tick);

/* For a crowd that has moved. Batches can be sifted at the same time, and are then checked. */
void amble_sift_pairs(const amble_world *world, crowd_batch *batch);
void amble_check_batch(amble_world *world, uint32_t index);

void amble_crush_the_stuck(amble_world *world, tick_context *alone);

ALWAYS_INLINE void crush_the_stuck(amble_world *world, tick_context *alone) {
    if (world->crowd->any_stuck) {
        amble_crush_the_stuck(world, alone);
    }
}

#endif
