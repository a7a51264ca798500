/* A character whose tick changed nothing rests: its ticks are skipped until it is steered or met,
 * or the world changes near it. Like a cache, that changes speed and never results. */
#ifndef AMBLE_WORLD_REST_H
#define AMBLE_WORLD_REST_H

#include "character/place.h"

ALWAYS_INLINE uint64_t rest_stamp_of(const amble_world *world) {
    return 1 + world->rule_revision;
}

/* At the end of a tick in which the motor did not run. */
void amble_try_to_rest(const tick_context *tick);

/* As a step begins. */
ALWAYS_INLINE void check_rest(const amble_world *world, character *self) {
    local_cache *cache = &self->cache;
    if (self->rest_stamp != rest_stamp_of(world) ||
        (self->memo.checked_revision != world->revision &&
         amble_place_has_changed(world, self, &self->state.stance, &self->memo))) {
        wake(self);
    } else if (world->mover_root && cache->mover_revision != world->mover_revision) {
        amble_local_cache_fill_movers(cache, world);
        if (cache->kinds & NEAR_MOVER) {
            wake(self);
        }
    }
}

#endif
