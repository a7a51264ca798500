#include "host/containers.h"

#include "amble/adapter.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

bool amble_list_append(list *items, const void *item, size_t item_size) {
    if (items->count == items->capacity) {
        const uint32_t capacity = items->capacity ? 2 * items->capacity : FIRST_CAPACITY;
        const bool fits = capacity > items->capacity && capacity <= SIZE_MAX / item_size;
        void *larger = fits ? realloc(items->items, capacity * item_size) : NULL;
        if (!larger) {
            return false;
        }
        items->items = larger;
        items->capacity = capacity;
    }
    memcpy((char *)items->items + items->count++ * item_size, item, item_size);
    return true;
}

void amble_list_free(list *items) {
    free(items->items);
    *items = (list){0};
}

uint64_t amble_stamp_add(uint64_t stamp, const void *data, size_t size) {
    const unsigned char *bytes = data;
    uint64_t word;
    for (; bytes && size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        stamp = mix_word(stamp, word);
    }
    for (; bytes && size > 0; size--) {
        stamp = mix_word(stamp, *bytes++);
    }
    return stamp;
}

static table_entry **bucket_for(const table *entries, uint64_t key, uint32_t part) {
    return &entries->buckets[mix_word(mix_word(0, key), part) & (entries->bucket_count - 1)];
}

static table_entry *first_match(table_entry *entry, uint64_t key, uint32_t part) {
    while (entry && (entry->key != key || entry->part != part)) {
        entry = entry->next;
    }
    return entry;
}

void *amble_table_find(const table *entries, uint64_t key, uint32_t part) {
    return entries->count ? first_match(*bucket_for(entries, key, part), key, part) : NULL;
}

void *amble_table_find_next(const table_entry *previous) {
    return first_match(previous->next, previous->key, previous->part);
}

static void link_entry(table *entries, table_entry *entry) {
    table_entry **bucket = bucket_for(entries, entry->key, entry->part);
    entry->next = *bucket;
    *bucket = entry;
}

/* If there is no memory for more buckets, the chains just grow longer. */
static void add_buckets(table *entries) {
    table larger = *entries;
    larger.bucket_count = entries->bucket_count ? 2 * entries->bucket_count : FIRST_CAPACITY;
    larger.buckets = calloc(larger.bucket_count, sizeof(table_entry *));
    if (!larger.buckets) {
        return;
    }
    for (uint32_t i = 0; i < entries->bucket_count; i++) {
        for (table_entry *entry = entries->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(&larger, entry);
        }
    }
    free(entries->buckets);
    *entries = larger;
}

bool amble_table_insert(table *entries, table_entry *entry) {
    if (entries->count >= entries->bucket_count) {
        add_buckets(entries);
    }
    if (!entries->buckets) {
        return false;
    }
    link_entry(entries, entry);
    entries->count++;
    return true;
}

void amble_table_remove(table *entries, table_entry *entry) {
    table_entry **link = bucket_for(entries, entry->key, entry->part);
    while (*link != entry) {
        link = &(*link)->next;
    }
    *link = entry->next;
    entries->count--;
}

void amble_table_free(table *entries) {
    free(entries->buckets);
    *entries = (table){0};
}
