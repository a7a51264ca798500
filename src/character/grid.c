#include "character/grid.h"

#include <string.h>

/* A cell is this many times as wide as the widest reach, so most queries touch few cells. */
#define CELL_EXTENTS 2.4

/* Keeps a coordinate's cell number positive, so that truncating it rounds down. The odd part keeps
 * the usual floor at height zero away from a cell's edge. */
#define CELL_BIAS 1099511627776.2

/* Notes cover this share of the largest capsule's reach beyond the search that took them. */
#define NOTED_MARGIN 0.5

ALWAYS_INLINE uint64_t cell_number(const character_grid *grid, double coordinate) {
    return (uint64_t)(int64_t)(clamp(coordinate * grid->cells_per_metre, -1e12, 1e12) + CELL_BIAS);
}

/* Cells two million apart share a key, which only adds candidates. */
ALWAYS_INLINE uint64_t cell_key(uint64_t x, uint64_t y, uint64_t z) {
    const uint64_t bits = 0x1fffff;
    return (x & bits) | (y & bits) << 21 | (z & bits) << 42;
}

ALWAYS_INLINE uint32_t *bucket_of(const character_grid *grid, uint64_t key) {
    return &grid->buckets[(key * 0x9e3779b97f4a7c15u >> 40) & (grid->bucket_count - 1)];
}

ALWAYS_INLINE uint64_t key_at(const character_grid *grid, vec3 point) {
    return cell_key(cell_number(grid, point.x), cell_number(grid, point.y),
                    cell_number(grid, point.z));
}

static void link_entry(character_grid *grid, uint32_t index, uint64_t key) {
    uint32_t *bucket = bucket_of(grid, key);
    grid->entries[index].cell = key;
    grid->entries[index].next = *bucket;
    grid->entries[index].present = true;
    *bucket = index + 1;
}

static void relink_all(character_grid *grid) {
    memset(grid->buckets, 0, grid->bucket_count * sizeof *grid->buckets);
    for (uint32_t i = 0; i < grid->entry_capacity; i++) {
        if (grid->entries[i].present) {
            link_entry(grid, i, key_at(grid, grid->entries[i].capsule.center));
        }
    }
}

bool amble_grid_reserve(character_grid *grid, allocator *memory, uint32_t count) {
    if (!amble_memory_reserve(memory, &grid->entries, &grid->entry_capacity, count,
                              sizeof *grid->entries)) {
        return false;
    }
    if (grid->bucket_count >= 2 * count) {
        return true;
    }
    uint32_t bucket_count = 64;
    while (bucket_count < 2 * count) {
        bucket_count *= 2;
    }
    if (!amble_memory_reserve(memory, &grid->buckets, &grid->bucket_count, bucket_count,
                              sizeof *grid->buckets)) {
        return false;
    }
    relink_all(grid);
    return true;
}

void amble_grid_remove(character_grid *grid, uint32_t index) {
    grid_entry *entry = &grid->entries[index];
    if (!entry->present) {
        return;
    }
    uint32_t *link = bucket_of(grid, entry->cell);
    while (*link != index + 1) {
        link = &grid->entries[*link - 1].next;
    }
    *link = entry->next;
    grid->revision++;
    entry->present = false;
}

ALWAYS_INLINE vec3 extent_of(const capsule_shape *capsule) {
    return vec3_add_scaled(vec3_splat(capsule->radius), vec3_abs(capsule->axis),
                           capsule->half_length);
}

ALWAYS_INLINE bool outgrows(const character_grid *grid, vec3 extent) {
    return extent.x > grid->extent.x || extent.y > grid->extent.y || extent.z > grid->extent.z;
}

bool amble_grid_nudge(const character_grid *grid, uint32_t index, const capsule_shape *capsule) {
    grid_entry *entry = &grid->entries[index];
    bool stays = entry->present && entry->cell == key_at(grid, capsule->center) &&
                 !outgrows(grid, extent_of(capsule));
    if (stays) {
        entry->capsule = *capsule;
    }
    return stays;
}

void amble_grid_put(character_grid *grid, uint32_t index, const capsule_shape *capsule) {
    grid_entry *entry = &grid->entries[index];
    vec3 extent = extent_of(capsule);
    entry->capsule = *capsule;
    grid->revision++;
    if (outgrows(grid, extent)) {
        grid->extent = vec3_max(grid->extent, extent);
        double width = CELL_EXTENTS * (capsule->half_length + capsule->radius);
        if (grid->cells_per_metre == 0.0 || width * grid->cells_per_metre > 1.5) {
            grid->cells_per_metre = 1.0 / width;
            relink_all(grid);
        }
    }
    uint64_t key = key_at(grid, capsule->center);
    if (!entry->present || key != entry->cell) {
        amble_grid_remove(grid, index);
        link_entry(grid, index, key);
    }
}

ALWAYS_INLINE bool holds_center(const bounds *box, const grid_entry *entry) {
    return bounds_overlap(box, &(bounds){entry->capsule.center, entry->capsule.center});
}

void amble_grid_visit(const character_grid *grid, const bounds *box, grid_visit_fn visit,
                      void *context) {
    bounds centers = {vec3_sub(box->min, grid->extent), vec3_add(box->max, grid->extent)};
    const uint64_t low[3] = {cell_number(grid, centers.min.x), cell_number(grid, centers.min.y),
                             cell_number(grid, centers.min.z)};
    const uint64_t high[3] = {cell_number(grid, centers.max.x), cell_number(grid, centers.max.y),
                              cell_number(grid, centers.max.z)};
    double cells = (double)(int64_t)(high[0] - low[0] + 1) *
                   (double)(int64_t)(high[1] - low[1] + 1) *
                   (double)(int64_t)(high[2] - low[2] + 1);
    if (cells > grid->entry_capacity || cells > 1e6) {
        for (uint32_t i = 0; i < grid->entry_capacity; i++) {
            if (grid->entries[i].present && holds_center(&centers, &grid->entries[i])) {
                visit(context, i, &grid->entries[i]);
            }
        }
        return;
    }
    for (uint64_t y = low[1]; y <= high[1]; y++) {
        for (uint64_t z = low[2]; z <= high[2]; z++) {
            for (uint64_t x = low[0]; x <= high[0]; x++) {
                uint64_t key = cell_key(x, y, z);
                for (uint32_t link = *bucket_of(grid, key); link;
                     link = grid->entries[link - 1].next) {
                    const grid_entry *entry = &grid->entries[link - 1];
                    if (entry->cell == key && holds_center(&centers, entry)) {
                        visit(context, link - 1, entry);
                    }
                }
            }
        }
    }
}

static void take_note(void *context, uint32_t index, const grid_entry *entry) {
    (void)entry;
    grid_notes *notes = context;
    if (notes->count < MAX_GRID_NOTES) {
        notes->indices[notes->count] = index;
    }
    notes->count++;
}

void amble_grid_revisit(const character_grid *grid, grid_notes *notes, const bounds *box,
                        grid_visit_fn visit, void *context) {
    if (notes->revision != grid->revision || !bounds_contain(&notes->box, box)) {
        vec3 margin = vec3_scale(grid->extent, NOTED_MARGIN);
        notes->revision = grid->revision;
        notes->box = (bounds){vec3_sub(box->min, margin), vec3_add(box->max, margin)};
        notes->count = 0;
        amble_grid_visit(grid, &notes->box, take_note, notes);
    }
    if (notes->count > MAX_GRID_NOTES) {
        amble_grid_visit(grid, box, visit, context);
        return;
    }
    bounds centers = {vec3_sub(box->min, grid->extent), vec3_add(box->max, grid->extent)};
    for (uint32_t i = 0; i < notes->count; i++) {
        const grid_entry *entry = &grid->entries[notes->indices[i]];
        if (holds_center(&centers, entry)) {
            visit(context, notes->indices[i], entry);
        }
    }
}
