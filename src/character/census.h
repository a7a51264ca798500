/* The broad phase of one world step: the solid characters, sorted by cell, in few enough bytes to
 * stay in cache. It is taken afresh each step; grid.h serves single queries between steps. */
#ifndef AMBLE_CHARACTER_CENSUS_H
#define AMBLE_CHARACTER_CENSUS_H

#include "base/memory.h"
#include "geometry/segment.h"

typedef struct census_spot {
    vec3 center;
    float reach; /* m from its axis; 0 if it takes no part */
    uint32_t bucket;
} census_spot;

/* What some spots add up to. It sizes the cells. */
typedef struct census_tally {
    vec3 spread; /* no axis goes further from its centre */
    double reach_sum;
} census_tally;

typedef struct census_mark {
    uint64_t rank; /* the bits of its reach, above its index */
    uint64_t at;   /* its place in 256ths of a cell: packed, and wrapping */
} census_mark;

typedef struct census {
    census_spot *spots; /* by character */
    census_mark *marks; /* by bucket */
    uint32_t *starts;   /* of each bucket's marks, and of the end */
    uint32_t spot_capacity, mark_capacity, start_capacity;
    uint32_t bucket_count; /* a power of two */
    vec3 spread, units_per_metre;
} census;

/* Makes room for the indices below `count`. */
bool amble_census_reserve(census *everyone, allocator *memory, uint32_t count);
void amble_census_free(census *everyone, allocator *memory);

/* Enters a capsule that meets others up to `margin` away. */
ALWAYS_INLINE void census_enter(census *everyone, uint32_t index, const capsule_shape *capsule,
                                double margin, census_tally *tally) {
    float reach = (float)(1.000001 * (capsule->radius + margin));
    everyone->spots[index] = (census_spot){capsule->center, reach, 0};
    tally->spread =
        vec3_max(tally->spread, vec3_scale(vec3_abs(capsule->axis), capsule->half_length));
    tally->reach_sum += reach;
}

ALWAYS_INLINE void census_leave(census *everyone, uint32_t index) {
    everyone->spots[index].reach = 0.0f;
}

/* Sorts the spots below `count`, of which `present` take part. */
void amble_census_sort(census *everyone, uint32_t count, uint32_t present, census_tally tally);

typedef struct census_couple {
    uint32_t finder, found;
} census_couple;

/* A finder's couples come in a row. Returns false if the last one's finder needs no more. */
typedef bool (*census_visit_fn)(void *context, const census_couple *couples, uint32_t count);

/* Visits at least the couples within reach of each other whose finder has a mark in [first, end).
 * Each couple has one finder: whoever reaches further, so that a giant or a bullet costs only
 * itself. */
void amble_census_visit(const census *everyone, uint32_t first, uint32_t end, census_visit_fn visit,
                        void *context);

#endif
