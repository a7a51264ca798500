/* What the calls on one character tell the world's fetch callback. */
#ifndef AMBLE_WORLD_FETCHING_H
#define AMBLE_WORLD_FETCHING_H

#include "character/character.h"
#include "collision/fetch.h"

/* A capsule that lands inside something looks further than its own size for a way out. */
static inline void fetch_for_placing(const amble_world *world, const amble_character_def *def,
                                     vec3 position) {
    if (world->fetch) {
        fetch_around(world, position,
                     3.0 * max_of(def->height, def->length) + vec3_length(def->center_offset));
    }
}

/* A move may slide off in any direction, but no further than `distance`. */
static inline void fetch_for_moving(const amble_world *world, const character *self,
                                    double distance) {
    if (world->fetch) {
        const amble_character_def *def = &self->def;
        double size = max_of(max_of(def->height, self->state.stance.height) / 2.0,
                             stance_half_width(&self->state.stance)) +
                      max_of(def->step_height, def->snap_distance);
        fetch_around(world, stance_capsule(&self->state.stance).center, size + distance);
    }
}

#endif
