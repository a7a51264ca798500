/* What the lane types that are narrower than a row of eight words share. */
#ifndef AMBLE_BASE_ROWS_H
#define AMBLE_BASE_ROWS_H

#include "base/compiler.h"

#include <string.h>

ALWAYS_INLINE float word_of_row(const void *row, uint32_t order, uint32_t lane_index) {
    float word;
    memcpy(&word, (const unsigned char *)row + sizeof word * (order >> 8 * lane_index & 7),
           sizeof word);
    return word;
}

#endif
