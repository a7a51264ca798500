/* Finds the points that may be near a place, in the order in which they were given.
 *
 * Each axis is cut into slabs, whose numbers wrap round, so no spread of the points costs memory.
 * A set of points has a bit for each, and a search intersects three sets. */
#ifndef AMBLE_NET_SERVER_NEARNESS_H
#define AMBLE_NET_SERVER_NEARNESS_H

#include "base/memory.h"
#include "base/vector.h"

enum { POINTS_IN_A_WORD = 32 };

static inline void add_to_set(uint32_t *set, uint32_t point) {
    set[point / POINTS_IN_A_WORD] |= 1U << point % POINTS_IN_A_WORD;
}

typedef struct nearness_index {
    /* For each axis and each border of a slab, the set of points in the slabs below it. */
    LIST_OF(uint32_t) sets;
    uint32_t words;    /* in a set */
    double slab_width; /* m */
    double reach;      /* m */
} nearness_index;

/* `reach` is above zero. A failure leaves the index as it was. */
bool amble_nearness_build(nearness_index *index, allocator *memory, const vec3 *points,
                          uint32_t count, double reach);

/* Adds to the set `found` all that are within reach, and some that are not. */
void amble_nearness_search(const nearness_index *index, vec3 place, uint32_t *found);

#endif
