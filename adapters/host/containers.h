/* A growing array, and a hash table whose entries carry their own links. */
#ifndef AMBLE_HOST_CONTAINERS_H
#define AMBLE_HOST_CONTAINERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeros is empty. */
typedef struct list {
    void *items;
    uint32_t count, capacity;
} list;

/* Copies an item to the end. False if memory ran out. */
bool amble_list_append(list *items, const void *item, size_t item_size);
void amble_list_free(list *items);

/* The first member of whatever is put in a table. Several entries may have one key. */
typedef struct table_entry {
    struct table_entry *next;
    uint64_t key;
    uint32_t part;
} table_entry;

/* All zeros is empty. It does not own its entries. */
typedef struct table {
    table_entry **buckets;
    uint32_t count, bucket_count;
} table;

/* 2^64 divided by the golden ratio spreads neighbouring words far apart. */
static inline uint64_t mix_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return hash ^ (hash >> 32);
}

/* A key for a cell of a grid. Cells two million apart share one, which costs a look and no more. */
static inline uint64_t cell_key(int64_t x, int64_t y, int64_t z) {
    const uint64_t mask = (1U << 21) - 1;
    return ((uint64_t)x & mask) | ((uint64_t)y & mask) << 21 | ((uint64_t)z & mask) << 42;
}

/* Returns the start of an entry with that key and part, or null. */
void *amble_table_find(const table *entries, uint64_t key, uint32_t part);
void *amble_table_find_next(const table_entry *previous);

/* False if memory ran out, which can only happen to the first entry ever inserted. */
bool amble_table_insert(table *entries, table_entry *entry);
void amble_table_remove(table *entries, table_entry *entry);
void amble_table_free(table *entries);

#endif
