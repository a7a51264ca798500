/* What the lane types that are narrower than a row of eight words share. */
#ifndef AMBLE_BASE_ROWS_H
#define AMBLE_BASE_ROWS_H

#include "base/compiler.h"

#include <string.h>

/* Which of a row's eight words each lane takes: a byte for each, the first lane's lowest. */
typedef uint32_t lane_order;

ALWAYS_INLINE lane_order lane_order_of(uint64_t bytes) {
    return (uint32_t)bytes;
}

ALWAYS_INLINE float word_of_row(const void *row, lane_order order, uint32_t lane_index) {
    float word;
    memcpy(&word, (const unsigned char *)row + sizeof word * (order >> 8 * lane_index & 7),
           sizeof word);
    return word;
}

#endif
