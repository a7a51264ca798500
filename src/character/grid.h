/* The broad phase for solid characters: a hashed grid of their centres. */
#ifndef AMBLE_CHARACTER_GRID_H
#define AMBLE_CHARACTER_GRID_H

#include "base/memory.h"
#include "geometry/segment.h"

typedef struct grid_entry {
    capsule_shape capsule;
    uint64_t cell;
    uint32_t next; /* in its bucket; an index plus one, as is all that a bucket holds */
    bool present;
} grid_entry;

typedef struct character_grid {
    grid_entry *entries; /* by character */
    uint32_t entry_capacity;
    uint32_t *buckets;
    uint32_t bucket_count; /* a power of two */
    double cells_per_metre;
    uint64_t revision; /* counts changes, from 1 */
    vec3 extent;       /* no capsule reaches further from its centre */
} character_grid;

/* Makes room for the indices below `count`. */
bool amble_grid_reserve(character_grid *grid, allocator *memory, uint32_t count);
void amble_grid_put(character_grid *grid, uint32_t index, const capsule_shape *capsule);
void amble_grid_remove(character_grid *grid, uint32_t index);

/* Puts an entry if that changes no other, and so may run on many threads. It does not outdate
 * notes. False if it needs amble_grid_put. */
bool amble_grid_nudge(const character_grid *grid, uint32_t index, const capsule_shape *capsule);

typedef void (*grid_visit_fn)(void *context, uint32_t index, const grid_entry *entry);

/* Visits, once each and in no fixed order, at least those whose capsules' boxes overlap. */
void amble_grid_visit(const character_grid *grid, const bounds *box, grid_visit_fn visit,
                      void *context);

enum { MAX_GRID_NOTES = 32 };

/* Who was near a box, so that a run of searches in one place reads the grid once. */
typedef struct grid_notes {
    uint64_t revision; /* the grid's; 0 for no notes */
    bounds box;
    uint32_t count; /* may be more than were kept */
    uint32_t indices[MAX_GRID_NOTES];
} grid_notes;

/* amble_grid_visit, by way of notes that it takes if they do not cover the box. */
void amble_grid_revisit(const character_grid *grid, grid_notes *notes, const bounds *box,
                        grid_visit_fn visit, void *context);

#endif
