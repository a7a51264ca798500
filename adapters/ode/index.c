/* ODE's simple and hash spaces answer a search by looking at every geom, so a large one gets a grid
 * of our own: cells of several sizes, with each geom in the smallest that it fits.
 *
 * Those spaces move a geom to the front of their list when it is added or moved. A disabled marker
 * geom, put at the front after each update, therefore has exactly the changes ahead of it. ODE
 * says nothing of a removal, so when the count falls short the whole list is read again.
 *
 * A mesh that is given new data keeps its place in the list, so meshes are looked at every time. */
#include "ode/index.h"

#include "ode/convert.h"

#include <stdlib.h>

/* Below this, ODE's own search is as quick as the grid. */
enum { LARGE_SPACE = 256 };

/* m. About the size of the region round a character. Each level's cells are four times larger. */
#define SMALLEST_CELL 8.0

typedef struct indexed_geom {
    table_entry by_cell; /* the part is the level; GRID_LEVELS holds what fits no cell */
    table_entry by_geom;
    dGeomID geom;
    amble_bounds bounds;
    bool present;
    bool watched; /* it is among the meshes */
} indexed_geom;

static double cell_size(uint32_t level) {
    return SMALLEST_CELL * (double)(UINT64_C(1) << 2 * level);
}

static int64_t cell_at(double coordinate, uint32_t level) {
    return (int64_t)floor(coordinate / cell_size(level));
}

static table_entry cell_of(const amble_bounds *bounds) {
    const amble_vec3 size = vector_subtract(bounds->max, bounds->min), center = aabb_center(bounds);
    const double largest = fmax(size.x, fmax(size.y, size.z));
    for (uint32_t level = 0;
         level < GRID_LEVELS && vector_length(center) < 2 * AMBLE_MAX_COORDINATE; level++) {
        if (largest <= cell_size(level)) {
            return (table_entry){.key = cell_key(cell_at(center.x, level), cell_at(center.y, level),
                                                 cell_at(center.z, level)),
                                 .part = level};
        }
    }
    return (table_entry){.part = GRID_LEVELS};
}

static void leave_cell(space_index *index, indexed_geom *entry) {
    amble_table_remove(&index->by_cell, &entry->by_cell);
    index->level_counts[entry->by_cell.part]--;
}

/* False if memory ran out. */
static bool note_geom(space_index *index, dGeomID geom) {
    char *link = amble_table_find(&index->by_geom, (uintptr_t)geom, 0);
    indexed_geom *entry =
        link ? (indexed_geom *)(link - offsetof(indexed_geom, by_geom)) : calloc(1, sizeof *entry);
    if (!link) {
        if (!entry || !amble_list_append(&index->entries, &entry, sizeof(indexed_geom *))) {
            free(entry);
            return false;
        }
        entry->geom = geom;
        entry->by_geom.key = (uintptr_t)geom;
        if (!amble_table_insert(&index->by_geom, &entry->by_geom)) {
            return false;
        }
    }
    entry->present = true;
    if (dGeomGetClass(geom) == dTriMeshClass && !entry->watched) {
        if (!amble_list_append(&index->meshes, &entry, sizeof(indexed_geom *))) {
            return false;
        }
        entry->watched = true;
    }
    entry->bounds = geom_bounds(geom);
    const table_entry cell = cell_of(&entry->bounds);
    if (link && cell.key == entry->by_cell.key && cell.part == entry->by_cell.part) {
        return true;
    }
    if (link) {
        leave_cell(index, entry);
    }
    entry->by_cell = cell;
    index->level_counts[cell.part]++;
    return amble_table_insert(&index->by_cell, &entry->by_cell);
}

static bool note_changes(space_index *index) {
    const int count = dSpaceGetNumGeoms(index->space);
    for (int i = 0; i < count; i++) {
        dGeomID geom = dSpaceGetGeom(index->space, i);
        if (geom == index->marker) {
            break;
        }
        if (!note_geom(index, geom)) {
            return false;
        }
    }
    return true;
}

/* The marker must be out of the space. */
static bool read_again(space_index *index) {
    for (uint32_t i = 0; i < index->entries.count; i++) {
        indexed_geom *entry = ((indexed_geom **)index->entries.items)[i];
        entry->present = entry->watched = false;
    }
    index->meshes.count = 0;
    if (!note_changes(index)) {
        return false;
    }
    indexed_geom **entries = index->entries.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < index->entries.count; i++) {
        if (entries[i]->present) {
            entries[kept++] = entries[i];
        } else {
            leave_cell(index, entries[i]);
            amble_table_remove(&index->by_geom, &entries[i]->by_geom);
            free(entries[i]);
        }
    }
    index->entries.count = kept;
    return true;
}

/* Every entry must be in the space still. */
static bool note_meshes(space_index *index) {
    for (uint32_t i = 0; i < index->meshes.count; i++) {
        const indexed_geom *entry = ((indexed_geom **)index->meshes.items)[i];
        const amble_bounds now = geom_bounds(entry->geom);
        const bool same = aabb_enclose(&now, entry->bounds.min, entry->bounds.max) &&
                          aabb_enclose(&entry->bounds, now.min, now.max);
        if (!same && !note_geom(index, entry->geom)) {
            return false;
        }
    }
    return true;
}

static bool needs_grid(dSpaceID space) {
    const int kind = dSpaceGetClass(space);
    return (kind == dSimpleSpaceClass || kind == dHashSpaceClass) &&
           dSpaceGetNumGeoms(space) >= LARGE_SPACE;
}

void amble_ode_index_update(space_index *index) {
    if (!index->marker && !needs_grid(index->space)) {
        return;
    }
    /* A geom that is already marked as moved would not go to the front when it moves again. */
    dSpaceClean(index->space);
    bool complete = note_changes(index);
    if (index->marker) {
        dSpaceRemove(index->space, index->marker);
    } else {
        index->marker = dCreateSphere(NULL, 0);
        dGeomDisable(index->marker);
    }
    if (complete && index->entries.count != (uint32_t)dSpaceGetNumGeoms(index->space)) {
        complete = read_again(index);
    }
    complete = complete && note_meshes(index);
    dSpaceAdd(index->space, index->marker);
    if (!complete) {
        /* Without memory for the grid, ODE's own search still gives the right answer. */
        amble_ode_index_free(index);
    }
}

void amble_ode_index_free(space_index *index) {
    if (index->marker) {
        dGeomDestroy(index->marker);
    }
    for (uint32_t i = 0; i < index->entries.count; i++) {
        free(((indexed_geom **)index->entries.items)[i]);
    }
    amble_list_free(&index->entries);
    amble_list_free(&index->meshes);
    amble_table_free(&index->by_geom);
    amble_table_free(&index->by_cell);
    *index = (space_index){.space = index->space};
}

typedef struct search {
    const amble_bounds *bounds;
    dGeomID probe;
    geom_fn visit;
    void *context;
} search;

static void visit_pair(void *context, dGeomID one, dGeomID other) {
    search *query = context;
    dGeomID geom = one == query->probe ? other : one;
    if (!dGeomIsEnabled(geom)) {
        return;
    }
    if (dGeomIsSpace(geom)) {
        dSpaceCollide2(query->probe, geom, query, visit_pair);
    } else {
        query->visit(query->context, geom);
    }
}

static void visit_cell(const space_index *index, uint64_t key, uint32_t level, search *query) {
    for (const indexed_geom *entry = amble_table_find(&index->by_cell, key, level); entry;
         entry = amble_table_find_next(&entry->by_cell)) {
        /* ODE gives a turned endless shape bounds of NaN, which must count as touching. */
        if (aabb_overlap(&entry->bounds, query->bounds) ||
            isnan(vector_length(aabb_center(&entry->bounds)))) {
            visit_pair(query, query->probe, entry->geom);
        }
    }
}

static void visit_level(const space_index *index, uint32_t level, search *query) {
    const amble_bounds centers = aabb_grow(query->bounds, cell_size(level) / 2);
    const amble_vec3 low = centers.min, high = centers.max;
    for (int64_t z = cell_at(low.z, level); z <= cell_at(high.z, level); z++) {
        for (int64_t y = cell_at(low.y, level); y <= cell_at(high.y, level); y++) {
            for (int64_t x = cell_at(low.x, level); x <= cell_at(high.x, level); x++) {
                visit_cell(index, cell_key(x, y, z), level, query);
            }
        }
    }
}

void amble_ode_index_search(const space_index *index, const amble_bounds *bounds, dGeomID probe,
                            geom_fn visit, void *context) {
    search query = {bounds, probe, visit, context};
    fit_box(probe, bounds);
    const amble_vec3 cells =
        vector_scale(vector_subtract(bounds->max, bounds->min), 1 / SMALLEST_CELL);
    if (!index->marker || (cells.x + 1) * (cells.y + 1) * (cells.z + 1) > index->entries.count) {
        dSpaceCollide2(probe, (dGeomID)index->space, &query, visit_pair);
        return;
    }
    for (uint32_t level = 0; level < GRID_LEVELS; level++) {
        if (index->level_counts[level]) {
            visit_level(index, level, &query);
        }
    }
    visit_cell(index, 0, GRID_LEVELS, &query);
}
