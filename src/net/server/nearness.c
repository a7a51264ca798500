#include "net/server/nearness.h"

#include <string.h>

enum { AXES = 3, SLABS = 128, BORDERS = SLABS + 1, SLABS_IN_REACH = 8 };

/* Neither a tiny reach nor a huge one may take a slab's number out of range. */
#define THINNEST_SLAB 1e-3 /* m */
#define LONGEST_REACH (4.0 * AMBLE_MAX_COORDINATE)

static uint32_t slab_of(const nearness_index *index, double coordinate) {
    double slab = floor(clamp(coordinate, -LONGEST_REACH, LONGEST_REACH) / index->slab_width);
    return (uint32_t)((uint64_t)(int64_t)slab % SLABS);
}

static uint32_t *set_below(const nearness_index *index, uint32_t axis, uint32_t border) {
    return index->sets.items + (size_t)(axis * BORDERS + border) * index->words;
}

bool amble_nearness_build(nearness_index *index, allocator *memory, const vec3 *points,
                          uint32_t count, double reach) {
    uint32_t words = count / POINTS_IN_A_WORD + 1;
    if (!LIST_RESERVE(memory, index->sets, AXES * BORDERS * words)) {
        return false;
    }
    index->words = words;
    /* The thinnest slab also covers the rounding of a search's two ends. */
    index->reach = min_of(reach, LONGEST_REACH) + THINNEST_SLAB;
    index->slab_width = max_of(index->reach / SLABS_IN_REACH, THINNEST_SLAB);
    memset(index->sets.items, 0, sizeof(uint32_t) * AXES * BORDERS * words);
    for (uint32_t i = 0; i < count; i++) {
        const double coordinates[AXES] = {points[i].x, points[i].y, points[i].z};
        for (uint32_t axis = 0; axis < AXES; axis++) {
            add_to_set(set_below(index, axis, slab_of(index, coordinates[axis]) + 1), i);
        }
    }
    for (uint32_t axis = 0; axis < AXES; axis++) {
        uint32_t *sets = set_below(index, axis, 0);
        for (size_t i = 0; i < (size_t)SLABS * words; i++) {
            sets[i + words] |= sets[i];
        }
    }
    return true;
}

void amble_nearness_search(const nearness_index *index, vec3 place, uint32_t *found) {
    const double coordinates[AXES] = {place.x, place.y, place.z};
    const uint32_t *below[AXES], *through[AXES], *wrapped[AXES];
    for (uint32_t axis = 0; axis < AXES; axis++) {
        uint32_t first = slab_of(index, coordinates[axis] - index->reach);
        uint32_t last = slab_of(index, coordinates[axis] + index->reach);
        below[axis] = set_below(index, axis, first);
        through[axis] = set_below(index, axis, last + 1);
        /* A range that wraps round is all but those between its ends. */
        wrapped[axis] = set_below(index, axis, last < first ? SLABS : 0);
    }
    for (uint32_t i = 0; i < index->words; i++) {
        uint32_t near = UINT32_MAX;
        for (uint32_t axis = 0; axis < AXES; axis++) {
            near &= below[axis][i] ^ through[axis][i] ^ wrapped[axis][i];
        }
        found[i] |= near;
    }
}
