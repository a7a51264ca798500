/* No character is still in the nearest cache from the last step, so each tick asks for the memory
 * of those to come. */
#ifndef AMBLE_WORLD_PREFETCH_H
#define AMBLE_WORLD_PREFETCH_H

#include "character/tick.h"
#include "crowd/crowd.h"
#include "world/phases.h"

#define PREFETCH_FIELDS(self, first, end)                                                          \
    prefetch_bytes((const unsigned char *)(self) + offsetof(character, first) / 64 * 64,           \
                   offsetof(character, end) - offsetof(character, first) / 64 * 64)

/* Looking up a page stalls even a prefetch, but the processor does several at a time. So this is
 * done for a whole batch together, with lines that are needed anyway. */
ALWAYS_INLINE void prefetch_batch(const amble_world *world, uint32_t first, uint32_t end,
                                  bool moves) {
    for (uint32_t index = first; index < end; index++) {
        const character *coming = character_at(world, index);
        prefetch(coming);
        prefetch(&coming->cache.revision);
        if (moves) {
            prefetch(&coming->cache.fixed.set);
            prefetch(coming->cache.blocks[0].triangles.id);
        }
    }
}

ALWAYS_INLINE void prefetch_triangles(const character *next) {
    if (!vec3_is_zero(next->state.velocity)) {
        const gathered_block *block = next->cache.blocks;
        for (uint32_t i = 0; i < next->cache.fixed.set.count; i += BLOCK_SIZE) {
            prefetch_bytes(block++, sizeof *block);
        }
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

/* Before the tick of character `index`. Returns the one after next, or null. */
ALWAYS_INLINE const character *prefetch_before_tick(const amble_world *world, uint32_t index,
                                                    uint32_t end, bool moves) {
    if (index + 2 >= character_slot_count(world)) {
        return NULL;
    }
    if (!moves) {
        if (!world->grid.has_berths) {
            prefetch_bytes_to_write(&world->crowd->plans.items[index + 2], sizeof(crowd_plan));
        }
        prefetch_to_write(&world->grid.spots.items[index + 2]);
    } else if (index + 1 < end) { /* another thread may have the next batch */
        prefetch_triangles(character_at(world, index + 1));
    }
    return character_at(world, index + 2);
}

/* Asked for all at once, the rest would stall the processor, so it goes in shares between phases.
 */
ALWAYS_INLINE void prefetch_after_phase(const tick_context *tick, uint32_t phase) {
    const character *coming = tick->coming;
    if (!coming) {
        return;
    }
    if (phase == PHASE_CROWD && tick->in_crowd && !tick->world->grid.has_berths) {
        prefetch_neighbors(tick->world->crowd, tick->index + 1);
    }
    if (phase == PHASE_OPEN || (phase == PHASE_CROWD && tick->in_crowd)) {
        PREFETCH_FIELDS(coming, def.height, state);
    }
    if (phase == PHASE_MODE || (phase == PHASE_MOVE && tick->in_crowd)) {
        prefetch_bytes_to_write(&coming->state, offsetof(character_state, own_up));
    }
    if (phase == PHASE_FORCES || (phase == PHASE_EXCHANGE && tick->in_crowd)) {
        PREFETCH_FIELDS(coming, memo, memo.pushes.shifts.items);
        PREFETCH_FIELDS(coming, cache.revision, cache.fixed);
    }
    if (phase == PHASE_PUSHES) {
        prefetch(coming->state.contacts);
        PREFETCH_FIELDS(coming, cache.fixed, cache.owners[1]);
    }
    if (phase == PHASE_REPORT && tick->in_crowd) {
        prefetch_bytes_to_write(&tick->world->grid.next_entries.items[tick->index + 2],
                                sizeof(grid_entry));
        prefetch(&tick->world->grid.spots.items[tick->index + 2]);
    }
}

#endif
