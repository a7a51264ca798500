/* An object that a search did not offer may have been freed, so it is never read again. That is
 * also why the host needs no word from the game when objects appear or vanish. */
#include "host/search.h"

#include "algebra/vector.h"
#include "host/mirror.h"

#include <stdlib.h>

/* m round what a call lacked, since the next is likely to look a little further. */
#define FETCH_SLACK 0.25

static mirror *add_mirror(amble_host *host, amble_host_object object, uint32_t part) {
    mirror *copy = malloc(sizeof *copy);
    if (!copy || !amble_list_append(&host->mirrors, &copy, sizeof(mirror *))) {
        free(copy);
        return NULL;
    }
    *copy = (mirror){
        .entry = {.key = object, .part = part}, .host = host, .arrival = ++host->arrival_count};
    if (!amble_table_insert(&host->mirrors_by_object, &copy->entry)) {
        host->mirrors.count--;
        free(copy);
        return NULL;
    }
    return copy;
}

static uint32_t *count_of(const sighting *seen) {
    return seen->collides ? &seen->copy->wanted_by : &seen->copy->refused_by;
}

static bool hold(guest *visitor, const sighting *seen) {
    const bool added = amble_list_append(&visitor->sightings, seen, sizeof *seen);
    *count_of(seen) += added;
    return added;
}

void amble_search_release(guest *visitor, uint32_t first) {
    while (visitor->sightings.count > first) {
        --*count_of(sighting_at(visitor, --visitor->sightings.count));
    }
}

static bool lacks_filter(const sighting *seen) {
    return !seen->collides && seen->copy->built && !seen->copy->filtered;
}

static bool replace_sighting(amble_finder *finder, const sighting *seen) {
    guest *visitor = finder->visitor;
    mirror *copy = seen->copy;
    amble_search_release(visitor, finder->count);
    const bool is_news = (seen->collides && !copy->built) || seen->stamp != copy->stamp;
    copy->due |= is_news || seen->stamp == STAMP_MAY_MOVE || lacks_filter(seen);
    visitor->has_news |= copy->due;
    visitor->sees_movers |= seen->stamp == STAMP_MAY_MOVE;
    copy->stamp = seen->stamp;
    const bool held = hold(visitor, seen);
    finder->count += held;
    return held;
}

static bool add_sighting(const amble_finder *finder, const sighting *seen) {
    mirror *copy = seen->copy;
    const bool refused = !seen->collides && finder->visitor;
    if (refused && !hold(finder->visitor, seen)) {
        return false;
    }
    const bool is_due =
        refused ? lacks_filter(seen) : !copy->built || finder->job == FINDER_ADDS_AND_READS;
    if (!is_due || copy->due) {
        return true;
    }
    copy->stamp = seen->stamp;
    copy->due = amble_list_append(&finder->host->due_mirrors, &copy, sizeof(mirror *));
    return copy->due;
}

static void take_new_offer(amble_finder *finder, sighting seen, uint64_t order) {
    amble_host *host = finder->host;
    if (amble_table_find(&host->guests_by_stand_in, seen.object, 0)) {
        return;
    }
    seen.copy = amble_table_find(&host->mirrors_by_object, seen.object, seen.part);
    seen.copy = seen.copy ? seen.copy : add_mirror(host, seen.object, seen.part);
    if (seen.copy) {
        seen.copy->order = order;
    }
    if (!seen.copy || !(finder->job == FINDER_REPLACES ? replace_sighting(finder, &seen)
                                                       : add_sighting(finder, &seen))) {
        amble_host_note(host, AMBLE_ERROR_OUT_OF_MEMORY, "mirror", seen.object);
    }
}

/* Nearly every offer is the one that came at this place in the last tick. For a fixed object that
 * is the end of it, and its mirror is not even looked at. */
static inline void take_offer(amble_finder *finder, sighting seen, uint64_t order) {
    guest *visitor = finder->visitor;
    finder->host->counters.objects_visited++;
    if (finder->job == FINDER_REPLACES && finder->count < visitor->sightings.count) {
        const sighting *last = sighting_at(visitor, finder->count);
        if (last->object == seen.object && last->stamp == seen.stamp && last->part == seen.part &&
            last->collides == seen.collides) {
            finder->count++;
            if (seen.stamp == STAMP_MAY_MOVE) {
                last->copy->due = visitor->sees_movers = true;
            }
            return;
        }
    }
    if (finder->job != FINDER_HEARS_OF_MOVERS) {
        take_new_offer(finder, seen, order);
    }
}

void amble_finder_add(amble_finder *finder, amble_host_object object, uint32_t part, uint64_t order,
                      amble_bool collides) {
    take_offer(finder, (sighting){object, STAMP_MAY_MOVE, NULL, part, collides != 0}, order);
}

void amble_finder_add_fixed(amble_finder *finder, amble_host_object object, uint32_t part,
                            uint64_t order, amble_bool collides, uint64_t stamp) {
    take_offer(finder, (sighting){object, stamp << 1 | 1, NULL, part, collides != 0}, order);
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

/* Bodies' handles break ties in Amble, so they must not follow the order of the engine's search. */
static void sort_mirrors(list *mirrors, uint32_t first) {
    if (mirrors->count > first + 1) {
        qsort((mirror **)mirrors->items + first, mirrors->count - first, sizeof(mirror *),
              compare_mirrors);
    }
}

uint32_t amble_search_begin(amble_host *host) {
    if (host->adapter.prepare) {
        amble_host_note(host, host->adapter.prepare(host->adapter.context), "adapter", 0);
    }
    return host->mirrors.count;
}

static void search(amble_finder *finder, const amble_bounds *bounds) {
    const amble_host *host = finder->host;
    const amble_bounds local = bounds_in_engine(host, bounds);
    host->adapter.find(host->adapter.context,
                       finder->visitor ? &finder->visitor->by_stand_in.key : NULL, &local, finder);
}

void amble_search_region(amble_host *host, guest *visitor) {
    amble_finder finder = {host, visitor, FINDER_REPLACES, 0};
    visitor->must_search = visitor->sees_movers = false;
    search(&finder, &visitor->around.mirrored);
    amble_search_release(visitor, finder.count);
}

static bool is_outdated(const amble_host *host, const mirror *copy) {
    return !copy->built || host->has_faults || copy->filtered != (copy->refused_by > 0) ||
           (host->def.get_traits && amble_mirror_has_new_traits(copy));
}

static void remember_body(amble_host *host, const mirror *copy) {
    if (host->former_bodies && copy->body.generation) {
        host->former_bodies[host->former_count++ % REMEMBERED_BODIES] =
            (former_body){copy->body, copy->entry.key, copy->state.shape_stamp, copy->entry.part};
    }
}

void amble_search_finish(amble_host *host, uint32_t first_new, double dt, bool all_searched) {
    sort_mirrors(&host->mirrors, first_new);
    mirror **mirrors = host->mirrors.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < host->mirrors.count; i++) {
        mirror *copy = mirrors[i];
        if (copy->wanted_by == 0) {
            remember_body(host, copy);
            amble_mirror_clear(copy);
        } else if (copy->due || (all_searched && is_outdated(host, copy))) {
            amble_mirror_update(copy, dt);
        }
        if (copy->wanted_by + copy->refused_by > 0) {
            copy->due = false;
            mirrors[kept++] = copy;
        } else {
            amble_table_remove(&host->mirrors_by_object, &copy->entry);
            free(copy);
        }
    }
    host->mirrors.count = kept;
}

static void add_mirrors(amble_finder *finder, const amble_bounds *bounds, double dt) {
    amble_host *host = finder->host;
    const uint32_t first_new = amble_search_begin(host);
    search(finder, bounds);
    sort_mirrors(&host->mirrors, first_new);
    sort_mirrors(&host->due_mirrors, 0);
    for (uint32_t i = 0; i < host->due_mirrors.count; i++) {
        mirror *copy = ((mirror **)host->due_mirrors.items)[i];
        copy->due = false;
        amble_mirror_update(copy, dt);
    }
    host->due_mirrors.count = 0;
    if (finder->visitor) {
        finder->visitor->must_search = finder->visitor->has_news = true;
    }
}

void amble_search_bounds(amble_host *host, guest *visitor, const amble_bounds *bounds) {
    add_mirrors(&(amble_finder){host, visitor, FINDER_ADDS_AND_READS, 0}, bounds, 0);
}

void amble_search_whole_reach(amble_host *host, guest *visitor) {
    amble_outlook outlook;
    if (amble_guest_measure(host, visitor->character, &outlook)) {
        region *around = &visitor->around;
        amble_region_plan(around, &outlook, host->def.reach, 0);
        around->mirrored = around->reachable;
        host->grid_is_current = false;
        amble_search_bounds(host, visitor, &around->mirrored);
        host->has_faults |= host->pending.result != AMBLE_OK;
        host->pending = (fault){0};
    }
}

void amble_search_further(amble_host *host, guest *visitor, const amble_bounds *lack, double dt) {
    amble_bounds *mirrored = &visitor->around.mirrored;
    const amble_bounds roomy = aabb_grow(lack, FETCH_SLACK);
    amble_region_ask(&visitor->around, &roomy);
    aabb_include(mirrored, roomy.min);
    aabb_include(mirrored, roomy.max);
    add_mirrors(&(amble_finder){host, visitor, FINDER_ADDS, 0}, mirrored, dt);
}
