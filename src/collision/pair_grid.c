/* Rows of cells are hashed, and the cells of a row take consecutive buckets, so a search reads a
 * few short runs of marks. */
#include "collision/pair_grid.h"

#include "base/assert.h"

#include <string.h>

enum { CELL_BITS = 8, CELL_UNITS = 1 << CELL_BITS, COUPLE_BUFFER = 32, SPOTS_AHEAD = 6 };

/* Cells are this many times as large as a usual search. Along a row, small ones cost nothing. */
#define CELL_SEARCHES ((vec3){0.5, 1.5, 1.0})

static uint32_t buckets_for(uint32_t count) {
    uint32_t buckets = 2;
    while (buckets < 2 * count) {
        buckets *= 2;
    }
    return buckets;
}

/* Every query reads every stray, and a sort reads everyone. This balances the two. */
static uint32_t most_strays(uint32_t count) {
    return 8 + 2 * (uint32_t)sqrt(count);
}

bool amble_grid_reserve(pair_grid *grid, allocator *memory, uint32_t count) {
    if (!LIST_RESERVE(memory, grid->entries, count) ||
        !LIST_RESERVE(memory, grid->next_entries, count) ||
        !LIST_RESERVE(memory, grid->spots, count) || !LIST_RESERVE(memory, grid->marks, count) ||
        !LIST_RESERVE(memory, grid->starts, buckets_for(count) + 1) ||
        !LIST_RESERVE(memory, grid->strays, most_strays(count))) {
        return false;
    }
    for (; grid->entries.count < count; grid->entries.count++) {
        grid->spots.items[grid->entries.count].bucket = NO_INDEX;
    }
    return true;
}

void amble_grid_free(pair_grid *grid, allocator *memory) {
    void *arrays[] = {grid->entries.items, grid->next_entries.items, grid->spots.items,
                      grid->marks.items,   grid->starts.items,       grid->strays.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        amble_memory_free(memory, arrays[i]);
    }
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
ALWAYS_INLINE uint64_t rank_of(const grid_spot *spot, uint32_t index) {
    uint32_t bits;
    memcpy(&bits, &spot->reach, sizeof bits);
    return (uint64_t)bits << 32 | index;
}

void amble_grid_sort(pair_grid *grid, uint32_t present, const grid_tally *tally) {
    for (; grid->strays.count > 0; grid->strays.count--) {
        grid->entries.items[grid->strays.items[grid->strays.count - 1]].strayed = false;
    }
    double reach = tally->reach_sum / present;
    vec3 search = vec3_scale(vec3_add(tally->spread, vec3_splat(reach)), 4.0);
    grid->units_per_metre =
        (vec3){CELL_UNITS / (CELL_SEARCHES.x * search.x), CELL_UNITS / (CELL_SEARCHES.y * search.y),
               CELL_UNITS / (CELL_SEARCHES.z * search.z)};
    grid->spread = tally->spread;
    grid->extent = vec3_add(tally->spread, vec3_splat(tally->widest + reach));
    grid->lag = tally->lag;
    grid->longest_reach = 0.0f;
    grid->has_berths = false;
    grid->marks.count = present;
    grid->bucket_count = buckets_for(present);
    uint32_t *starts = grid->starts.items;
    memset(starts, 0, (grid->bucket_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < grid->entries.count; i++) {
        grid_spot *spot = &grid->spots.items[i];
        spot->bucket = NO_INDEX;
        spot->is_lone = false;
        if (spot->reach > 0.0f) {
            spot->bucket = bucket_at(grid, place_of(grid, spot->center));
            starts[spot->bucket]++;
            grid->longest_reach =
                spot->reach > grid->longest_reach ? spot->reach : grid->longest_reach;
        }
    }
    for (uint32_t bucket = 0, end = 0; bucket <= grid->bucket_count; bucket++) {
        starts[bucket] = end += starts[bucket];
    }
    ASSERT(starts[grid->bucket_count] == present);
    for (uint32_t i = 0; i < grid->entries.count; i++) {
        const grid_spot *spot = &grid->spots.items[i];
        if (spot->bucket != NO_INDEX) {
            grid->marks.items[--starts[spot->bucket]] =
                (grid_mark){rank_of(spot, i), GUARD_BITS | pack(place_of(grid, spot->center))};
        }
    }
}

void amble_grid_advance(pair_grid *grid) {
    grid_entry *items = grid->entries.items;
    uint32_t capacity = grid->entries.capacity;
    grid->entries.items = grid->next_entries.items;
    grid->entries.capacity = grid->next_entries.capacity;
    grid->next_entries.items = items;
    grid->next_entries.capacity = capacity;
    grid->strays.count = 0;
    grid->lag = 0.0;
}

static void sort_entries(pair_grid *grid) {
    grid_tally tally = {0};
    uint32_t present = 0;
    for (uint32_t i = 0; i < grid->entries.count; i++) {
        const grid_entry *entry = &grid->entries.items[i];
        if (entry->present) {
            grid_enter(grid, i, &entry->capsule, (float)capsule_girth(&entry->capsule), 0.0,
                       &tally);
            present++;
        }
    }
    amble_grid_sort(grid, present, &tally);
}

void amble_grid_put(pair_grid *grid, uint32_t index, const grid_entry *entry) {
    grid_entry *kept = &grid->entries.items[index];
    bool strayed = kept->strayed;
    *kept = *entry;
    kept->strayed = strayed;
    if (!entry->present) {
        grid->has_berths &= grid->spots.items[index].reach == 0.0f;
        grid->spots.items[index].reach = 0.0f;
    } else if (strayed || grid_is_near_mark(grid, index, &entry->capsule)) {
        return;
    } else if (grid->strays.count < most_strays(grid->entries.count)) {
        kept->strayed = true;
        grid->strays.items[grid->strays.count++] = index;
    } else {
        sort_entries(grid);
    }
}

typedef struct couple_buffer {
    grid_couples_fn visit;
    void *context;
    uint32_t count;
    grid_couple couples[COUPLE_BUFFER];
} couple_buffer;

ALWAYS_INLINE uint64_t span_between(uint64_t low, uint64_t high) {
    return high - low < FIELD_MASK ? high - low : FIELD_MASK;
}

/* Which marks pass cannot be predicted, so nothing here branches on it. All three axes are tested
 * at once: a field's guard bit survives a subtraction unless that wraps. False if the finder has
 * had enough. */
ALWAYS_INLINE bool scan_marks(const grid_mark *mark, const grid_mark *end, uint64_t rank, place low,
                              place high, couple_buffer *buffer) {
    uint64_t start = pack(low);
    uint64_t spans =
        GUARD_BITS | pack((place){span_between(low.x, high.x), span_between(low.y, high.y),
                                  span_between(low.z, high.z)});
    uint32_t count = buffer->count;
    for (; mark < end; mark++) {
        uint64_t offsets = (mark->at - start) & ~GUARD_BITS;
        buffer->couples[count] = (grid_couple){(uint32_t)rank, (uint32_t)mark->rank};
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
        if (!scan_marks(&grid->marks.items[grid->starts.items[bucket]],
                        &grid->marks.items[grid->starts.items[bucket + run]], rank, low, high,
                        buffer)) {
            return false;
        }
        left -= run;
    }
    return true;
}

/* Finds the marks in the box that rank below `rank`. */
ALWAYS_INLINE void scan_box(const pair_grid *grid, bounds centers, uint64_t rank,
                            couple_buffer *buffer) {
    place low = place_of(grid, centers.min);
    place high = place_of(grid, centers.max);
    const uint64_t most = FIELD_MASK - CELL_UNITS;
    if (high.x - low.x > most || high.y - low.y > most || high.z - low.z > most ||
        cells_between(low.x, high.x) * cells_between(low.y, high.y) * cells_between(low.z, high.z) >
            grid->bucket_count) {
        scan_marks(grid->marks.items, grid->marks.items + grid->marks.count, rank, low, high,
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

void amble_grid_visit_couples(const pair_grid *grid, uint32_t first, uint32_t end,
                              grid_couples_fn visit, void *context) {
    couple_buffer buffer;
    buffer.visit = visit;
    buffer.context = context;
    buffer.count = 0;
    const grid_mark *marks = grid->marks.items;
    for (uint32_t i = first; i < end && i < grid->marks.count; i++) {
        if (i + SPOTS_AHEAD < grid->marks.count) {
            prefetch(&grid->spots.items[(uint32_t)marks[i + SPOTS_AHEAD].rank]);
        }
        const grid_spot *spot = &grid->spots.items[(uint32_t)marks[i].rank];
        if (!spot->is_lone) {
            vec3 extent = vec3_scale(vec3_add(grid->spread, vec3_splat(spot->reach)), 2.0);
            scan_box(grid, bounds_around(spot->center, extent), marks[i].rank, &buffer);
        }
    }
    visit(context, buffer.couples, buffer.count);
}

static bool note_company(void *context, const grid_couple *couples, uint32_t count) {
    grid_spot *spots = context;
    for (uint32_t i = 0; i < count; i++) {
        spots[couples[i].finder].has_company = spots[couples[i].found].has_company = true;
    }
    return true;
}

uint32_t amble_grid_find_lone(pair_grid *grid) {
    amble_grid_visit_couples(grid, 0, grid->marks.count, note_company, grid->spots.items);
    uint32_t count = 0;
    for (uint32_t i = 0; i < grid->entries.count; i++) {
        grid_spot *spot = &grid->spots.items[i];
        spot->is_lone = spot->bucket != NO_INDEX && !spot->has_company;
        spot->has_company = false;
        count += spot->is_lone;
    }
    grid->has_berths = true;
    return count;
}

typedef struct box_search {
    const pair_grid *grid;
    const bounds *box;
    grid_visit_fn visit;
    void *context;
} box_search;

static void offer_entry(const box_search *search, uint32_t index, bool strayed) {
    const grid_entry *entry = &search->grid->entries.items[index];
    bounds own = capsule_bounds(&entry->capsule, 0.0);
    if (entry->present && entry->strayed == strayed && bounds_overlap(&own, search->box)) {
        search->visit(search->context, index);
    }
}

static bool offer_marked(void *context, const grid_couple *couples, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        offer_entry(context, couples[i].found, false);
    }
    return true;
}

void amble_grid_visit(const pair_grid *grid, const bounds *box, grid_visit_fn visit,
                      void *context) {
    box_search search = {grid, box, visit, context};
    for (uint32_t i = 0; i < grid->strays.count; i++) {
        offer_entry(&search, grid->strays.items[i], true);
    }
    if (grid->marks.count == 0) {
        return;
    }
    couple_buffer buffer;
    buffer.visit = offer_marked;
    buffer.context = &search;
    buffer.count = 0;
    vec3 extent = vec3_add(grid->extent, vec3_splat(grid->lag));
    scan_box(grid, (bounds){vec3_sub(box->min, extent), vec3_add(box->max, extent)}, UINT64_MAX,
             &buffer);
    offer_marked(&search, buffer.couples, buffer.count);
}
