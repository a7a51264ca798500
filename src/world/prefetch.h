/* In a big world no character is still in cache from the last step, so each tick asks for the
 * memory of those to come. */
#ifndef AMBLE_WORLD_PREFETCH_H
#define AMBLE_WORLD_PREFETCH_H

#include "crowd/crowd.h"

enum { CHARACTERS_IN_CACHE = 128 };

#define PREFETCH_FIELDS(self, first, end)                                                          \
    prefetch_bytes((const unsigned char *)(self) + offsetof(character, first) / 64 * 64,           \
                   offsetof(character, end) - offsetof(character, first) / 64 * 64)

/* Looking up a page stalls even a prefetch, but the processor does several at a time. So this is
 * done for a whole batch together, with lines that are needed anyway. False in a small world. */
ALWAYS_INLINE bool prefetch_batch(const amble_world *world, uint32_t first, uint32_t end,
                                  bool moves) {
    if (character_slot_count(world) <= CHARACTERS_IN_CACHE) {
        return false;
    }
    for (uint32_t index = first; index < end; index++) {
        const character *coming = character_at(world, index);
        prefetch(coming);
        prefetch(&coming->cache.revision);
        if (moves) {
            prefetch(&coming->cache.cuts[0].block_count);
            prefetch(coming->cache.gathered[0].id);
        }
    }
    return true;
}

ALWAYS_INLINE void prefetch_triangles(const character *next) {
    uint32_t blocks = next->cache.cuts[0].block_count;
    if (blocks <= CUT_BLOCKS && !vec3_is_zero(next->state.velocity)) {
        prefetch_bytes(next->cache.gathered, blocks * sizeof(triangle_block));
    }
}

/* Pairs say whose plans will be read, so they are asked for a tick sooner. */
ALWAYS_INLINE void prefetch_neighbors(const crowd_state *crowd, uint32_t next) {
    const crowd_plan *plans = crowd->plans.items;
    crowd_links links = crowd_links_of(crowd, next);
    for (uint32_t i = 0; i < links.count; i++) {
        prefetch(&plans[links.pairs[i]->members[!crowd_side_of(links.pairs[i], next)]]);
    }
    prefetch_bytes(&plans[next], offsetof(crowd_plan, carry));
    links = crowd_links_of(crowd, next + 1);
    for (uint32_t i = 0; i < links.count; i++) {
        prefetch(links.pairs[i]);
        prefetch(&links.pairs[i]->point.z);
    }
}

ALWAYS_INLINE void prefetch_characters(const amble_world *world, uint32_t index, uint32_t end,
                                       bool plans, bool in_crowd) {
    if (index + 2 >= character_slot_count(world)) {
        return;
    }
    const character *coming = character_at(world, index + 2);
    PREFETCH_FIELDS(coming, def.height, state);
    prefetch_bytes_to_write(&coming->state, offsetof(character_state, own_up));
    PREFETCH_FIELDS(coming, memo, memo.pushes.shifts.items);
    PREFETCH_FIELDS(coming, cache.revision, cache.lone);
    if (plans) {
        prefetch_bytes_to_write(&world->crowd->plans.items[index + 2], sizeof(crowd_plan));
        return;
    }
    prefetch(coming->state.contacts);
    PREFETCH_FIELDS(coming, cache.lone.box, cache.cuts[0].clusters);
    if (index + 1 < end) { /* another thread may have the next batch */
        prefetch_triangles(character_at(world, index + 1));
    }
    if (in_crowd) {
        prefetch_neighbors(world->crowd, index + 1);
    }
}

#endif
