/* In a big world no character is still in cache from the last step, so each tick asks for the
 * memory of those to come. Asked for all at once it would stall the processor, so it goes in
 * shares, between the parts of the tick. */
#ifndef AMBLE_CHARACTER_LOOKAHEAD_H
#define AMBLE_CHARACTER_LOOKAHEAD_H

#include "character/population.h"

#define PREFETCH_FIELDS(self, first, end)                                                          \
    prefetch_bytes((const unsigned char *)(self) + offsetof(character, first) / 64 * 64,           \
                   offsetof(character, end) - offsetof(character, first) / 64 * 64)

/* Looking up a page stalls even a prefetch, but the processor does several at a time. So this is
 * done for a whole batch together, with lines that are needed anyway. */
ALWAYS_INLINE void look_ahead_to_pages(const character *coming, bool moves) {
    prefetch(coming);
    prefetch(&coming->cache.revision);
    if (moves) {
        prefetch(&coming->cache.cuts[0].block_count);
        prefetch(coming->cache.gathered[0].id);
    }
}

ALWAYS_INLINE void look_ahead_to_settings(const character *coming) {
    if (coming) {
        PREFETCH_FIELDS(coming, def.height, state);
    }
}

ALWAYS_INLINE void look_ahead_to_state(const character *coming) {
    if (coming) {
        prefetch_bytes_to_write(&coming->state, offsetof(character_state, own_up));
        prefetch_to_write(&coming->ticking);
    }
}

ALWAYS_INLINE void look_ahead_to_memo(const character *coming) {
    if (coming) {
        PREFETCH_FIELDS(coming, memo, memo.shifts);
        PREFETCH_FIELDS(coming, cache.revision, cache.lone);
    }
}

ALWAYS_INLINE void look_ahead_to_cache(const character *coming) {
    if (coming) {
        prefetch(coming->state.contacts);
        PREFETCH_FIELDS(coming, cache.lone.box, cache.cuts[0].clusters);
    }
}

ALWAYS_INLINE void look_ahead_to_plan(const crowd_state *crowd, uint32_t coming) {
    prefetch_bytes_to_write(&crowd->plans[coming], sizeof(crowd_plan));
    prefetch_to_write(&crowd->grid.spots[coming]);
}

/* This reads the cache, so they are asked for a tick sooner. */
ALWAYS_INLINE void look_ahead_to_triangles(const character *next) {
    uint32_t blocks = next->cache.cuts[0].block_count;
    if (blocks <= CUT_BLOCKS && !vec3_is_zero(next->state.velocity)) {
        for (uint32_t i = 0; i < blocks; i++) {
            prefetch_bytes(&next->cache.gathered[i], sizeof(triangle_block));
        }
    }
}

ALWAYS_INLINE void look_ahead_to_rider(const population *all, uint32_t next) {
    character *const *characters = all->characters;
    uint32_t carrier = carrier_of(characters[next]);
    look_ahead_to_triangles(characters[next]);
    if (carrier < all->slots.all.count) {
        PREFETCH_FIELDS(characters[carrier], state, state.facing);
        prefetch(&characters[carrier]->state.previous_foot);
        prefetch(&characters[carrier]->def.mask);
    }
}

/* Pairs say whose plans will be read, so they too are asked for a tick sooner. */
ALWAYS_INLINE void look_ahead_to_neighbors(const crowd_state *crowd, uint32_t next) {
    crowd_links links = crowd_links_of(crowd, next);
    for (uint32_t i = 0; i < links.count; i++) {
        prefetch(&crowd->plans[links.pairs[i]->members[!crowd_side_of(links.pairs[i], next)]]);
    }
    prefetch_bytes(&crowd->plans[next], sizeof(crowd_plan));
    prefetch_to_write(&crowd->plans[next].capsule);
    links = crowd_links_of(crowd, next + 1);
    for (uint32_t i = 0; i < links.count; i++) {
        prefetch(links.pairs[i]);
        prefetch(&links.pairs[i]->point.z);
    }
}

#endif
