/* Keeps the lowest of some indices, so that the order in which they were found cannot show. */
#ifndef AMBLE_BASE_SORTING_H
#define AMBLE_BASE_SORTING_H

#include "base/compiler.h"

/* Returns the new count. */
static inline uint32_t insert_sorted(uint32_t *sorted, uint32_t count, uint32_t capacity,
                                     uint32_t index) {
    uint32_t at = count;
    for (; at > 0 && sorted[at - 1] > index; at--) {
        if (at < capacity) {
            sorted[at] = sorted[at - 1];
        }
    }
    if (at < capacity) {
        sorted[at] = index;
    }
    return count + (count < capacity);
}

#endif
