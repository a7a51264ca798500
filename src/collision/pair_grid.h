/* The broad phase for solid characters: their capsules, sorted by cell, in few enough bytes to stay
 * in cache. It serves a step's search for pairs, single ticks and queries. A step sorts it afresh
 * before anyone moves, unless it has berths. The few that then go far from their place are listed
 * apart. */
#ifndef AMBLE_COLLISION_PAIR_GRID_H
#define AMBLE_COLLISION_PAIR_GRID_H

#include "base/memory.h"
#include "geometry/segment.h"

typedef struct grid_entry {
    capsule_shape capsule;
    uint64_t layers, mask;
    bool present;
    bool strayed; /* it is in the list of strays, and its mark does not count */
} grid_entry;

typedef struct grid_spot {
    vec3 center;      /* as it was sorted */
    float reach;      /* m from its axis within which it meets others; 0 if it takes no part */
    uint32_t bucket;  /* NO_INDEX if it has no mark */
    bool has_company; /* only while the lone are sought */
    bool is_lone;     /* no other spot is within reach; set only while the grid has berths */
} grid_spot;

/* What some spots add up to. It sizes the cells. */
typedef struct grid_tally {
    vec3 spread; /* no axis goes further from its centre */
    double reach_sum;
    double widest; /* m; the largest radius */
    double lag;    /* m; no entry is further from its spot */
} grid_tally;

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
    vec3 spread;           /* as in the tally */
    vec3 extent;           /* no capsule but a stray's reaches further from its spot */
    double lag;            /* or while a step is under way, this much further */
    float longest_reach;
    bool has_berths; /* the spots have room to spare, and stay as they were sorted */
    vec3 units_per_metre;
} pair_grid;

/* Makes room for the indices below `count`. */
bool amble_grid_reserve(pair_grid *grid, allocator *memory, uint32_t count);
void amble_grid_free(pair_grid *grid, allocator *memory);

void amble_grid_put(pair_grid *grid, uint32_t index, const grid_entry *entry);

/* Says where a capsule is for the next sort. A `stride` lengthens its axis at each end. */
ALWAYS_INLINE void grid_enter(pair_grid *grid, uint32_t index, const capsule_shape *capsule,
                              float reach, double stride, grid_tally *tally) {
    grid->spots.items[index].center = capsule->center;
    grid->spots.items[index].reach = reach;
    tally->spread =
        vec3_max(tally->spread, vec3_scale(vec3_abs(capsule->axis), capsule->half_length + stride));
    tally->reach_sum += reach;
    tally->widest = max_of(tally->widest, capsule_girth(capsule));
}

/* Sorts the spots, of which `present` take part. */
void amble_grid_sort(pair_grid *grid, uint32_t present, const grid_tally *tally);

ALWAYS_INLINE bool grid_is_near_mark(const pair_grid *grid, uint32_t index,
                                     const capsule_shape *capsule) {
    const grid_spot *spot = &grid->spots.items[index];
    vec3 reach = vec3_add_scaled(vec3_abs(vec3_sub(capsule->center, spot->center)),
                                 vec3_abs(capsule->axis), capsule->half_length);
    vec3 room = vec3_sub(grid->extent, reach);
    return spot->bucket != NO_INDEX &&
           min_of(min_of(room.x, room.y), room.z) >= capsule_girth(capsule);
}

/* Makes the next entries the current ones. Those that are not near their marks must then be put. */
void amble_grid_advance(pair_grid *grid);

typedef void (*grid_visit_fn)(void *context, uint32_t index);

/* Visits, once each and in no fixed order, those whose capsules' boxes overlap. */
void amble_grid_visit(const pair_grid *grid, const bounds *box, grid_visit_fn visit, void *context);

/* Gives the grid berths: marks the spots that are lone, and returns how many they are. */
uint32_t amble_grid_find_lone(pair_grid *grid);

typedef struct grid_couple {
    uint32_t finder, found;
} grid_couple;

/* A finder's couples come in a row. Returns false if the last one's finder needs no more. */
typedef bool (*grid_couples_fn)(void *context, const grid_couple *couples, uint32_t count);

/* Visits at least the couples within reach of each other whose finder has a mark in [first, end).
 * Each couple has one finder: whoever reaches further, so that a giant or a bullet costs only
 * itself. */
void amble_grid_visit_couples(const pair_grid *grid, uint32_t first, uint32_t end,
                              grid_couples_fn visit, void *context);

#endif
