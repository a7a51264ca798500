/* The broad phase of one world step: the solid characters, sorted by cell, in few enough bytes to
 * stay in cache. It is taken afresh each step; grid.h serves single queries between steps. */
#ifndef AMBLE_CROWD_PAIR_GRID_H
#define AMBLE_CROWD_PAIR_GRID_H

#include "base/memory.h"
#include "geometry/segment.h"

typedef struct pair_grid_spot {
    vec3 center;
    float reach; /* m from its axis; 0 if it takes no part */
    uint32_t bucket;
} pair_grid_spot;

/* What some spots add up to. It sizes the cells. */
typedef struct pair_grid_tally {
    vec3 spread; /* no axis goes further from its centre */
    double reach_sum;
} pair_grid_tally;

typedef struct pair_grid_mark {
    uint64_t rank; /* the bits of its reach, above its index */
    uint64_t at;   /* its place in 256ths of a cell: packed, and wrapping */
} pair_grid_mark;

typedef struct pair_grid {
    pair_grid_spot *spots; /* by character */
    pair_grid_mark *marks; /* by bucket */
    uint32_t *starts;      /* of each bucket's marks, and of the end */
    uint32_t spot_capacity, mark_capacity, start_capacity;
    uint32_t bucket_count; /* a power of two */
    vec3 spread, units_per_metre;
} pair_grid;

/* Makes room for the indices below `count`. */
bool amble_pair_grid_reserve(pair_grid *grid, allocator *memory, uint32_t count);
void amble_pair_grid_free(pair_grid *grid, allocator *memory);

/* Enters a capsule that meets others up to `margin` away. */
ALWAYS_INLINE void pair_grid_enter(pair_grid *grid, uint32_t index, const capsule_shape *capsule,
                                   double margin, pair_grid_tally *tally) {
    float reach = (float)(1.000001 * (capsule->radius + margin));
    grid->spots[index] = (pair_grid_spot){capsule->center, reach, 0};
    tally->spread =
        vec3_max(tally->spread, vec3_scale(vec3_abs(capsule->axis), capsule->half_length));
    tally->reach_sum += reach;
}

ALWAYS_INLINE void pair_grid_leave(pair_grid *grid, uint32_t index) {
    grid->spots[index].reach = 0.0f;
}

/* Sorts the spots below `count`, of which `present` take part. */
void amble_pair_grid_sort(pair_grid *grid, uint32_t count, uint32_t present, pair_grid_tally tally);

typedef struct pair_grid_couple {
    uint32_t finder, found;
} pair_grid_couple;

/* A finder's couples come in a row. Returns false if the last one's finder needs no more. */
typedef bool (*pair_grid_visit_fn)(void *context, const pair_grid_couple *couples, uint32_t count);

/* Visits at least the couples within reach of each other whose finder has a mark in [first, end).
 * Each couple has one finder: whoever reaches further, so that a giant or a bullet costs only
 * itself. */
void amble_pair_grid_visit(const pair_grid *grid, uint32_t first, uint32_t end,
                           pair_grid_visit_fn visit, void *context);

#endif
