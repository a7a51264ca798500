#include "base/key_map.h"

static uint32_t home_of(const key_map *map, uint64_t key) {
    key = (key ^ key >> 32U) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(key >> 32U) & (map->capacity - 1);
}

/* Where the key is, or else where it would go. */
static uint32_t place_of(const key_map *map, uint64_t key) {
    uint32_t place = home_of(map, key);
    while (map->entries[place].key != 0 && map->entries[place].key != key) {
        place = (place + 1) & (map->capacity - 1);
    }
    return place;
}

uint32_t amble_key_map_find(const key_map *map, uint64_t key) {
    const key_entry *entry = map->count > 0 ? &map->entries[place_of(map, key)] : NULL;
    return entry && entry->key != 0 ? entry->index : NO_INDEX;
}

amble_result amble_key_map_prepare(key_map *map, allocator *memory, uint64_t from, uint64_t to) {
    if (to == 0 || to == from) {
        return AMBLE_OK;
    }
    if (amble_key_map_find(map, to) != NO_INDEX) {
        return AMBLE_ERROR_DUPLICATE;
    }
    if (2 * map->count < map->capacity) {
        return AMBLE_OK;
    }
    key_map grown = {NULL, map->count, map->capacity > 0 ? 2 * map->capacity : 16};
    grown.entries = amble_memory_allocate(memory, grown.capacity, sizeof(key_entry));
    if (!grown.entries) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].key != 0) {
            grown.entries[place_of(&grown, map->entries[i].key)] = map->entries[i];
        }
    }
    amble_memory_free(memory, map->entries);
    *map = grown;
    return AMBLE_OK;
}

/* Those that were pushed past the key close up behind it. */
static void remove_key(key_map *map, uint64_t key) {
    uint32_t mask = map->capacity - 1;
    uint32_t hole = place_of(map, key);
    for (uint32_t next = (hole + 1) & mask; map->entries[next].key != 0; next = (next + 1) & mask) {
        if (((next - home_of(map, map->entries[next].key)) & mask) >= ((next - hole) & mask)) {
            map->entries[hole] = map->entries[next];
            hole = next;
        }
    }
    map->entries[hole].key = 0;
    map->count--;
}

void amble_key_map_change(key_map *map, uint32_t index, uint64_t from, uint64_t to) {
    if (from != 0 && from != to) {
        remove_key(map, from);
    }
    if (to != 0 && from != to) {
        map->entries[place_of(map, to)] = (key_entry){to, index};
        map->count++;
    }
}
