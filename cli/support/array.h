/* Arrays that grow. */
#ifndef TOOL_ARRAY_H
#define TOOL_ARRAY_H

#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The array, moved if need be so that it holds `count` items; or null, with `items` untouched. */
static inline void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size) {
    if (items && count <= *capacity) {
        return items;
    }
    const size_t wanted = count + count / 2 + 16;
    void *grown = realloc(items, wanted * item_size);
    if (grown) {
        *capacity = wanted;
    }
    return grown;
}

/* Zeroed, and null only if memory ran out, even for no items. */
static inline void *array_create(size_t count, size_t item_size) {
    return calloc(count ? count : 1, item_size);
}

#endif
