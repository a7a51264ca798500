/* Rows of cells are hashed, and the cells of a row take consecutive buckets, so a search reads a
 * few short runs of marks. */
#include "crowd/pair_grid.h"

#include <string.h>

enum { CELL_BITS = 8, CELL_UNITS = 1 << CELL_BITS, COUPLE_BUFFER = 128, SPOTS_AHEAD = 6 };

/* Cells are this many times as large as a usual search. Along a row, small ones cost nothing. */
#define CELL_SEARCHES ((vec3){0.5, 1.5, 1.0})

bool amble_pair_grid_reserve(pair_grid *grid, allocator *memory, uint32_t count) {
    uint32_t buckets = 2;
    while (buckets < 2 * count) {
        buckets *= 2;
    }
    return amble_memory_reserve(memory, &grid->spots, &grid->spot_capacity, count,
                                sizeof *grid->spots) &&
           amble_memory_reserve(memory, &grid->marks, &grid->mark_capacity, count,
                                sizeof *grid->marks) &&
           amble_memory_reserve(memory, &grid->starts, &grid->start_capacity, buckets + 1,
                                sizeof *grid->starts);
}

void amble_pair_grid_free(pair_grid *grid, allocator *memory) {
    amble_memory_free(memory, grid->spots);
    amble_memory_free(memory, grid->marks);
    amble_memory_free(memory, grid->starts);
}

/* A place in 256ths of a cell. */
typedef struct place {
    uint64_t x, y, z;
} place;

ALWAYS_INLINE uint64_t to_units(double coordinate, double units_per_metre) {
    return (uint64_t)((int64_t)clamp(coordinate * units_per_metre, -1e18, 1e18) + (INT64_MAX / 2));
}

ALWAYS_INLINE place place_of(const pair_grid *grid, vec3 point) {
    vec3 scale = grid->units_per_metre;
    return (place){to_units(point.x, scale.x), to_units(point.y, scale.y),
                   to_units(point.z, scale.z)};
}

/* Three fields of 20 bits, each with a guard bit above it. */
#define FIELD_MASK UINT64_C(0xfffff)
#define GUARD_BITS (UINT64_C(1) << 20 | UINT64_C(1) << 41 | UINT64_C(1) << 62)

ALWAYS_INLINE uint64_t pack(place at) {
    return (at.x & FIELD_MASK) | (at.y & FIELD_MASK) << 21 | (at.z & FIELD_MASK) << 42;
}

ALWAYS_INLINE uint32_t bucket_at(const pair_grid *grid, place at) {
    uint64_t row =
        (at.y >> CELL_BITS) * 0xc13fa9a902a6328fu + (at.z >> CELL_BITS) * 0x91e10da5c79e7b1du;
    return (uint32_t)((row >> 40) + (at.x >> CELL_BITS)) & (grid->bucket_count - 1);
}

/* Positive floats are ordered as their bits are. */
ALWAYS_INLINE uint64_t rank_of(const pair_grid *grid, uint32_t index) {
    uint32_t bits;
    memcpy(&bits, &grid->spots[index].reach, sizeof bits);
    return (uint64_t)bits << 32 | index;
}

/* How far apart the centres of two may be whose reach is at most this. */
ALWAYS_INLINE vec3 search_extent(const pair_grid *grid, double reach) {
    return vec3_scale(vec3_add(grid->spread, vec3_splat(reach)), 2.0);
}

void amble_pair_grid_sort(pair_grid *grid, uint32_t count, uint32_t present,
                          pair_grid_tally tally) {
    grid->spread = tally.spread;
    vec3 search = vec3_scale(search_extent(grid, tally.reach_sum / present), 2.0);
    grid->units_per_metre =
        (vec3){CELL_UNITS / (CELL_SEARCHES.x * search.x), CELL_UNITS / (CELL_SEARCHES.y * search.y),
               CELL_UNITS / (CELL_SEARCHES.z * search.z)};
    grid->bucket_count = 2;
    while (grid->bucket_count < 2 * present) {
        grid->bucket_count *= 2;
    }
    uint32_t *starts = grid->starts;
    memset(starts, 0, (grid->bucket_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        pair_grid_spot *spot = &grid->spots[i];
        if (spot->reach > 0.0f) {
            spot->bucket = bucket_at(grid, place_of(grid, spot->center));
            starts[spot->bucket]++;
        }
    }
    for (uint32_t bucket = 0, end = 0; bucket <= grid->bucket_count; bucket++) {
        starts[bucket] = end += starts[bucket];
    }
    for (uint32_t i = 0; i < count; i++) {
        const pair_grid_spot *spot = &grid->spots[i];
        if (spot->reach > 0.0f) {
            grid->marks[--starts[spot->bucket]] =
                (pair_grid_mark){rank_of(grid, i), GUARD_BITS | pack(place_of(grid, spot->center))};
        }
    }
}

typedef struct couple_buffer {
    pair_grid_visit_fn visit;
    void *context;
    uint32_t count;
    pair_grid_couple couples[COUPLE_BUFFER];
} couple_buffer;

ALWAYS_INLINE uint64_t span_between(uint64_t low, uint64_t high) {
    return high - low < FIELD_MASK ? high - low : FIELD_MASK;
}

/* Which marks pass cannot be predicted, so nothing here branches on it. All three axes are tested
 * at once: a field's guard bit survives a subtraction unless that wraps. False if the finder has
 * had enough. */
ALWAYS_INLINE bool scan_marks(const pair_grid_mark *mark, const pair_grid_mark *end, uint64_t rank,
                              place low, place high, couple_buffer *buffer) {
    uint64_t start = pack(low);
    uint64_t spans =
        GUARD_BITS | pack((place){span_between(low.x, high.x), span_between(low.y, high.y),
                                  span_between(low.z, high.z)});
    uint32_t count = buffer->count;
    for (; mark < end; mark++) {
        uint64_t offsets = (mark->at - start) & ~GUARD_BITS;
        buffer->couples[count] = (pair_grid_couple){(uint32_t)rank, (uint32_t)mark->rank};
        count += (uint32_t)(mark->rank < rank) & (((spans - offsets) & GUARD_BITS) == GUARD_BITS);
        if (count == COUPLE_BUFFER) {
            buffer->count = count = 0;
            if (!buffer->visit(buffer->context, buffer->couples, COUPLE_BUFFER)) {
                return false;
            }
        }
    }
    buffer->count = count;
    return true;
}

ALWAYS_INLINE uint64_t cells_between(uint64_t low, uint64_t high) {
    return (high >> CELL_BITS) - (low >> CELL_BITS) + 1;
}

/* The last unit of the cell that `low` is in, or `high` if that comes first. */
ALWAYS_INLINE uint64_t cell_end(uint64_t low, uint64_t high) {
    uint64_t end = low | (CELL_UNITS - 1);
    return end < high ? end : high;
}

/* The box lies within one row, so a mark of another row in the same bucket is not found twice. */
ALWAYS_INLINE bool scan_row(const pair_grid *grid, uint64_t rank, place low, place high,
                            couple_buffer *buffer) {
    uint32_t bucket = bucket_at(grid, low);
    for (uint32_t left = (uint32_t)cells_between(low.x, high.x); left > 0; bucket = 0) {
        uint32_t room = grid->bucket_count - bucket;
        uint32_t run = left < room ? left : room;
        if (!scan_marks(&grid->marks[grid->starts[bucket]],
                        &grid->marks[grid->starts[bucket + run]], rank, low, high, buffer)) {
            return false;
        }
        left -= run;
    }
    return true;
}

static void search_around(const pair_grid *grid, uint32_t index, couple_buffer *buffer) {
    const pair_grid_spot *spot = &grid->spots[index];
    vec3 extent = search_extent(grid, spot->reach);
    place low = place_of(grid, vec3_sub(spot->center, extent));
    place high = place_of(grid, vec3_add(spot->center, extent));
    uint64_t rank = rank_of(grid, index);
    const uint64_t most = FIELD_MASK - CELL_UNITS;
    if (high.x - low.x > most || high.y - low.y > most || high.z - low.z > most ||
        cells_between(low.x, high.x) * cells_between(low.y, high.y) * cells_between(low.z, high.z) >
            grid->bucket_count) {
        scan_marks(grid->marks, &grid->marks[grid->starts[grid->bucket_count]], rank, low, high,
                   buffer);
        return;
    }
    for (uint64_t y = low.y; y <= high.y; y = cell_end(y, high.y) + 1) {
        for (uint64_t z = low.z; z <= high.z; z = cell_end(z, high.z) + 1) {
            if (!scan_row(grid, rank, (place){low.x, y, z},
                          (place){high.x, cell_end(y, high.y), cell_end(z, high.z)}, buffer)) {
                return;
            }
        }
    }
}

void amble_pair_grid_visit(const pair_grid *grid, uint32_t first, uint32_t end,
                           pair_grid_visit_fn visit, void *context) {
    couple_buffer buffer;
    buffer.visit = visit;
    buffer.context = context;
    buffer.count = 0;
    uint32_t count = grid->starts[grid->bucket_count];
    for (uint32_t i = first; i < end && i < count; i++) {
        if (i + SPOTS_AHEAD < count) {
            prefetch(&grid->spots[(uint32_t)grid->marks[i + SPOTS_AHEAD].rank]);
        }
        search_around(grid, (uint32_t)grid->marks[i].rank, &buffer);
    }
    visit(context, buffer.couples, buffer.count);
}
