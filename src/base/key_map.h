/* Finds an index by a game's key, which is never 0. */
#ifndef AMBLE_BASE_KEY_MAP_H
#define AMBLE_BASE_KEY_MAP_H

#include "base/memory.h"

typedef struct key_entry {
    uint64_t key; /* 0 for an empty place */
    uint32_t index;
} key_entry;

typedef struct key_map {
    key_entry *entries;
    uint32_t count, capacity; /* a power of two, and at most half full */
} key_map;

/* NO_INDEX if it is not there. */
uint32_t amble_key_map_find(const key_map *map, uint64_t key);

/* Makes sure that an object can go from the one key to the other. Either may be 0. */
amble_result amble_key_map_prepare(key_map *map, allocator *memory, uint64_t from, uint64_t to);
void amble_key_map_change(key_map *map, uint32_t index, uint64_t from, uint64_t to);

#endif
