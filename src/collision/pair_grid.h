/* The broad phase for solid characters: their capsules, sorted by cell, in few enough bytes to stay
 * in cache. It serves a step's search for pairs, single ticks and queries. A step sorts it afresh;
 * between steps, the few that have left their place are listed apart. */
#ifndef AMBLE_COLLISION_PAIR_GRID_H
#define AMBLE_COLLISION_PAIR_GRID_H

#include "base/memory.h"
#include "geometry/segment.h"

typedef struct grid_entry {
    capsule_shape capsule;
    uint64_t layers;
    bool present;
    bool strayed; /* it is in the list of strays, and its mark does not count */
} grid_entry;

typedef struct grid_spot {
    vec3 center; /* as it was sorted */
    float reach; /* m from its axis within which it meets others in this step */
    uint32_t bucket;
} grid_spot;

typedef struct grid_mark {
    uint64_t rank; /* the bits of its reach, above its index */
    uint64_t at;   /* its place in 256ths of a cell: packed, and wrapping */
} grid_mark;

typedef struct pair_grid {
    /* By character. A step writes the next entries while queries read the others. */
    LIST_OF(grid_entry) entries, next_entries;
    LIST_OF(grid_spot) spots;
    LIST_OF(grid_mark) marks; /* by bucket */
    LIST_OF(uint32_t) starts; /* of each bucket's marks, and of the end */
    LIST_OF(uint32_t) strays;
    uint32_t bucket_count; /* a power of two */
    bool sorted;           /* nothing has changed since */
    vec3 extent;           /* no sorted capsule reaches further from its centre */
    double slack;          /* m that a capsule may reach beyond that, and be no stray */
    vec3 units_per_metre;
} pair_grid;

/* Makes room for the indices below `count`. */
bool amble_grid_reserve(pair_grid *grid, allocator *memory, uint32_t count);
void amble_grid_free(pair_grid *grid, allocator *memory);

void amble_grid_put(pair_grid *grid, uint32_t index, const grid_entry *entry);
void amble_grid_sort(pair_grid *grid);

/* Makes the next entries the current ones. */
void amble_grid_advance(pair_grid *grid);

typedef void (*grid_visit_fn)(void *context, uint32_t index);

/* Visits, once each and in no fixed order, those whose capsules' boxes overlap. */
void amble_grid_visit(const pair_grid *grid, const bounds *box, grid_visit_fn visit, void *context);

/* Takes up the spots' reaches, for a search for pairs in a sorted grid. */
void amble_grid_rank(pair_grid *grid);

typedef struct grid_couple {
    uint32_t finder, found;
} grid_couple;

/* A finder's couples come in a row. Returns false if the last one's finder needs no more. */
typedef bool (*grid_couples_fn)(void *context, const grid_couple *couples, uint32_t count);

/* Visits at least the couples within reach of each other whose finder has a mark in [first, end),
 * if no axis goes further than `spread` from its centre. Each couple has one finder: whoever
 * reaches further, so that a giant or a bullet costs only itself. */
void amble_grid_visit_couples(const pair_grid *grid, vec3 spread, uint32_t first, uint32_t end,
                              grid_couples_fn visit, void *context);

#endif
