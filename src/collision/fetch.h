/* Tells the world's fetch callback where a call is about to look. */
#ifndef AMBLE_COLLISION_FETCH_H
#define AMBLE_COLLISION_FETCH_H

#include "collision/world.h"

/* The lock is held through the callback, so no query starts while that changes bodies. */
static inline void begin_fetched_query(const amble_world *world, bounds box, vec3 travel) {
    if (world->fetch) {
        world_services *services = world->services;
        spin_lock(&services->fetch_lock);
        bool alone = world->activity == WORLD_IDLE && services->running_queries == 0;
        world->fetch(world->fetch_context, &(amble_fetch){box, travel, alone, 0});
        services->running_queries++;
        spin_unlock(&services->fetch_lock);
    }
}

static inline void end_fetched_query(const amble_world *world) {
    if (world->fetch) {
        spin_lock(&world->services->fetch_lock);
        world->services->running_queries--;
        spin_unlock(&world->services->fetch_lock);
    }
}

/* For a call that no other can overlap, unless it comes from a hook. */
static inline void fetch_around(const amble_world *world, vec3 center, double range) {
    begin_fetched_query(world, bounds_around(center, vec3_splat(range)), VEC3_ZERO);
    end_fetched_query(world);
}

#endif
