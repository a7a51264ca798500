/* Each guest is filed by its centre, on the first use after a tick has begun. */
#include "host/guest_grid.h"

#include "algebra/vector.h"

/* m. About what is reachable with the default settings. */
#define CELL_SIZE 16.0

static int64_t cell_at(double coordinate) {
    return (int64_t)floor(coordinate / CELL_SIZE);
}

/* False if memory ran out. */
static bool file_guests(amble_host *host) {
    host->widest_region = 0;
    for (uint32_t i = 0; i < host->guests.count; i++) {
        guest *visitor = guest_at(host, i);
        const amble_vec3 center = visitor->around.center;
        const uint64_t key = cell_key(cell_at(center.x), cell_at(center.y), cell_at(center.z));
        host->widest_region =
            fmax(host->widest_region, visitor->around.reachable.max.x - center.x + MAX_OVERHANG);
        if (visitor->is_in_grid && visitor->by_cell.key == key) {
            continue;
        }
        if (visitor->is_in_grid) {
            amble_table_remove(&host->guests_by_cell, &visitor->by_cell);
        }
        visitor->by_cell.key = key;
        visitor->is_in_grid = amble_table_insert(&host->guests_by_cell, &visitor->by_cell);
        if (!visitor->is_in_grid) {
            return false;
        }
    }
    return true;
}

void amble_grid_visit_guests(amble_host *host, const amble_bounds *box, guest_fn visit,
                             void *context) {
    host->grid_is_current = host->grid_is_current || file_guests(host);
    const amble_bounds centers = aabb_grow(box, host->widest_region);
    const amble_vec3 low = centers.min, high = centers.max;
    const amble_vec3 cells = vector_scale(vector_subtract(high, low), 1 / CELL_SIZE);
    const bool is_quicker = (cells.x + 1) * (cells.y + 1) * (cells.z + 1) < host->guests.count &&
                            vector_length(low) < 2 * AMBLE_MAX_COORDINATE;
    if (!host->grid_is_current || !is_quicker) {
        for (uint32_t i = 0; i < host->guests.count; i++) {
            visit(host, guest_at(host, i), context);
        }
        return;
    }
    const int64_t last_x = cell_at(high.x), last_y = cell_at(high.y), last_z = cell_at(high.z);
    for (int64_t z = cell_at(low.z); z <= last_z; z++) {
        for (int64_t y = cell_at(low.y); y <= last_y; y++) {
            for (int64_t x = cell_at(low.x); x <= last_x; x++) {
                for (char *entry = amble_table_find(&host->guests_by_cell, cell_key(x, y, z), 0);
                     entry; entry = amble_table_find_next((table_entry *)entry)) {
                    visit(host, (guest *)(entry - offsetof(guest, by_cell)), context);
                }
            }
        }
    }
}
