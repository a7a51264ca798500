/* Hands out the index and generation of handles. The owner keeps its objects in its own array. */
#ifndef AMBLE_BASE_SLOTS_H
#define AMBLE_BASE_SLOTS_H

#include "base/memory.h"

typedef struct slot {
    uint32_t generation; /* odd while in use */
    uint32_t next_free;  /* an index plus one; 0 ends the list */
} slot;

typedef struct slots {
    LIST_OF(slot) all;
    uint32_t first_free; /* an index plus one */
    uint32_t live_count;
} slots;

/* Makes sure that slots_take will work, and gives the index that it will return. */
static inline amble_result slots_prepare(slots *pool, allocator *memory, uint32_t *index) {
    *index = pool->first_free ? pool->first_free - 1 : pool->all.count;
    if (pool->live_count >= AMBLE_MAX_OBJECTS) {
        return AMBLE_ERROR_LIMIT;
    }
    return LIST_RESERVE(memory, pool->all, *index + 1) ? AMBLE_OK : AMBLE_ERROR_OUT_OF_MEMORY;
}

/* Returns the new generation. */
static inline uint32_t slots_take(slots *pool, uint32_t index) {
    if (index == pool->all.count) {
        pool->all.count++;
    } else {
        pool->first_free = pool->all.items[index].next_free;
    }
    pool->live_count++;
    return ++pool->all.items[index].generation;
}

static inline void slots_release(slots *pool, uint32_t index) {
    pool->all.items[index].generation++;
    pool->all.items[index].next_free = pool->first_free;
    pool->first_free = index + 1;
    pool->live_count--;
}

ALWAYS_INLINE bool slots_in_use(const slots *pool, uint32_t index) {
    return (pool->all.items[index].generation & 1) != 0;
}

ALWAYS_INLINE bool slots_hold(const slots *pool, uint32_t index, uint32_t generation) {
    return index < pool->all.count && pool->all.items[index].generation == generation &&
           (generation & 1) != 0;
}

#endif
