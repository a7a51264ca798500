/* An object that a search did not offer may have been freed, so it is never read again. That is
 * also why the host needs no word from the game when objects appear or vanish. */
#include "host/search.h"

#include "algebra/vector.h"
#include "host/mirror.h"

#include <stdlib.h>

struct amble_finder {
    amble_host *host;
    guest *visitor;
};

static mirror *add_mirror(amble_host *host, amble_host_object object, uint32_t part) {
    mirror *copy = calloc(1, sizeof *copy);
    if (!copy || !amble_list_append(&host->mirrors, &copy, sizeof(mirror *))) {
        free(copy);
        return NULL;
    }
    copy->entry = (table_entry){.key = object, .part = part};
    copy->host = host;
    copy->arrival = host->mirrors.count;
    if (!amble_table_insert(&host->mirrors_by_object, &copy->entry)) {
        host->mirrors.count--;
        free(copy);
        return NULL;
    }
    return copy;
}

void amble_finder_add(amble_finder *finder, amble_host_object object, uint32_t part, uint64_t order,
                      amble_bool collides) {
    amble_host *host = finder->host;
    host->counters.objects_visited++;
    if (amble_table_find(&host->guests_by_stand_in, object, 0)) {
        return;
    }
    mirror *copy = amble_table_find(&host->mirrors_by_object, object, part);
    copy = copy ? copy : add_mirror(host, object, part);
    const bool refused = !collides && finder->visitor;
    if (!copy ||
        (refused && !amble_list_append(&finder->visitor->refusals, &copy, sizeof(mirror *)))) {
        amble_host_note(host, AMBLE_ERROR_OUT_OF_MEMORY, "mirror", object);
        return;
    }
    copy->order = order;
    copy->offered = host->round;
    *(refused ? &copy->refused : &copy->wanted) = host->round;
}

static int compare_numbers(uint64_t one, uint64_t other) {
    return (one > other) - (one < other);
}

static int compare_mirrors(const void *left, const void *right) {
    const mirror *one = *(mirror *const *)left, *other = *(mirror *const *)right;
    int order = compare_numbers(one->order, other->order);
    order = order ? order : compare_numbers(one->entry.part, other->entry.part);
    return order ? order : compare_numbers(one->arrival, other->arrival);
}

/* Returns how many mirrors there are already. */
static uint32_t begin_round(amble_host *host) {
    host->round++;
    if (host->adapter.prepare) {
        amble_host_note(host, host->adapter.prepare(host->adapter.context), "adapter", 0);
    }
    return host->mirrors.count;
}

static void search(amble_host *host, guest *visitor, const amble_bounds *bounds) {
    amble_finder finder = {host, visitor};
    const amble_vec3 origin = host->def.origin;
    const amble_bounds local = {vector_subtract(bounds->min, origin),
                                vector_subtract(bounds->max, origin)};
    host->adapter.find(host->adapter.context, visitor ? &visitor->by_stand_in.key : NULL, &local,
                       &finder);
}

/* Bodies' handles break ties in Amble, so they must not follow the order of the engine's search. */
static void sort_new_mirrors(amble_host *host, uint32_t first) {
    if (host->mirrors.count > first) {
        qsort((mirror **)host->mirrors.items + first, host->mirrors.count - first, sizeof(mirror *),
              compare_mirrors);
    }
}

static void drop_unoffered_mirrors(amble_host *host) {
    mirror **mirrors = host->mirrors.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < host->mirrors.count; i++) {
        mirror *copy = mirrors[i];
        if (copy->wanted != host->round) {
            amble_mirror_clear(copy);
        }
        if (copy->offered == host->round) {
            mirrors[kept++] = copy;
        } else {
            amble_table_remove(&host->mirrors_by_object, &copy->entry);
            free(copy);
        }
    }
    host->mirrors.count = kept;
}

void amble_search_bounds(amble_host *host, guest *visitor, const amble_bounds *bounds) {
    const uint32_t first_new = begin_round(host);
    search(host, visitor, bounds);
    sort_new_mirrors(host, first_new);
    for (uint32_t i = 0; i < host->mirrors.count; i++) {
        mirror *copy = mirror_at(host, i);
        if (copy->wanted == host->round || (copy->refused == host->round && copy->built)) {
            amble_mirror_update(copy, 0);
        }
    }
}

void amble_search_all(amble_host *host, double dt) {
    const uint32_t first_new = begin_round(host);
    host->tick_round = host->round;
    for (uint32_t i = 0; i < host->guests.count;) {
        guest *visitor = guest_at(host, i);
        if (amble_guest_update_region(host, visitor)) {
            visitor->refusals.count = 0;
            search(host, visitor, &visitor->region);
            i++;
        } else {
            amble_guest_remove(host, visitor);
        }
    }
    sort_new_mirrors(host, first_new);
    drop_unoffered_mirrors(host);
    for (uint32_t i = 0; i < host->mirrors.count; i++) {
        if (mirror_at(host, i)->wanted == host->round) {
            amble_mirror_update(mirror_at(host, i), dt);
        }
    }
}
