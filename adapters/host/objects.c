/* The host's calls about the engine's objects and their mirrors. */
#include "algebra/vector.h"
#include "host/fetch.h"
#include "host/guest_grid.h"
#include "host/mirror.h"
#include "host/search.h"

/* m by which an engine's bounds may exceed those that the game announces. */
#define ANNOUNCED_MARGIN 1.0

static amble_result check_bounds(const amble_bounds *bounds) {
    const amble_bounds origin = {{0, 0, 0}, {0, 0, 0}};
    const amble_bounds allowed = aabb_grow(&origin, AMBLE_MAX_COORDINATE);
    if (!bounds) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    const amble_vec3 size = vector_subtract(bounds->max, bounds->min);
    if (!isfinite(size.x) || !isfinite(size.y) || !isfinite(size.z)) {
        return AMBLE_ERROR_NOT_FINITE;
    }
    if (size.x < 0 || size.y < 0 || size.z < 0) {
        return AMBLE_ERROR_NEGATIVE_SIZE;
    }
    return aabb_enclose(&allowed, bounds->min, bounds->max) ? AMBLE_OK : AMBLE_ERROR_LIMIT;
}

amble_result amble_host_include(amble_host *host, amble_character_id character,
                                const amble_bounds *bounds) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    guest *visitor = amble_guest_find(host, character);
    if (!visitor && character.generation) {
        amble_host_note(host, AMBLE_ERROR_STALE_HANDLE, "character", 0);
    }
    amble_host_note(host, check_bounds(bounds), "bounds", 0);
    if (host->pending.result == AMBLE_OK) {
        amble_search_bounds(host, visitor, bounds);
    }
    return amble_host_leave(host);
}

static void doubt(guest *visitor, sighting *seen) {
    visitor->must_search = true;
    seen->stamp = seen->copy->stamp = STAMP_IN_DOUBT;
}

static void doubt_all_if_near(amble_host *host, guest *visitor, void *box) {
    (void)host;
    if (aabb_overlap(box, &visitor->around.mirrored)) {
        visitor->must_search = true;
        for (uint32_t i = 0; i < visitor->sightings.count; i++) {
            doubt(visitor, sighting_at(visitor, i));
        }
    }
}

amble_result amble_host_announce(amble_host *host, const amble_bounds *bounds) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    amble_host_note(host, bounds ? check_bounds(bounds) : AMBLE_OK, "bounds", 0);
    if (host->pending.result == AMBLE_OK) {
        const amble_bounds origin = {{0, 0, 0}, {0, 0, 0}};
        amble_bounds box = bounds ? aabb_grow(bounds, ANNOUNCED_MARGIN)
                                  : aabb_grow(&origin, 2 * AMBLE_MAX_COORDINATE);
        amble_grid_visit_guests(host, &box, doubt_all_if_near, &box);
    }
    return amble_host_leave(host);
}

static void doubt_object(guest *visitor, amble_host_object object) {
    for (uint32_t i = 0; i < visitor->sightings.count; i++) {
        if (sighting_at(visitor, i)->object == object) {
            doubt(visitor, sighting_at(visitor, i));
        }
    }
}

amble_result amble_host_forget(amble_host *host, amble_host_object object) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    bool was_mirrored = false;
    for (uint32_t i = 0; i < host->mirrors.count; i++) {
        if (mirror_at(host, i)->entry.key == object) {
            amble_mirror_clear(mirror_at(host, i));
            was_mirrored = true;
        }
    }
    for (uint32_t i = 0; was_mirrored && i < host->guests.count; i++) {
        doubt_object(guest_at(host, i), object);
    }
    return amble_host_leave(host);
}

static const mirror *find_mirror(const amble_host *host, amble_host_object object, uint32_t part) {
    if (!amble_table_find(&host->mirrors_by_object, object, part)) {
        amble_fetch_everything(host);
    }
    return amble_table_find(&host->mirrors_by_object, object, part);
}

static const mirror *find_mirror_of_body(const amble_host *host, amble_body_id body) {
    for (uint32_t i = 0; i < host->mirrors.count; i++) {
        if (same_body(body, mirror_at(host, i)->body)) {
            return mirror_at(host, i);
        }
    }
    for (uint32_t i = 0; host->former_bodies && i < REMEMBERED_BODIES; i++) {
        const former_body *former = &host->former_bodies[i];
        if (same_body(body, former->body)) {
            /* Its object may have been freed, unless the engine offers it again. */
            const mirror *copy = find_mirror(host, former->object, former->part);
            return copy && copy->state.shape_stamp == former->shape_stamp ? copy : NULL;
        }
    }
    return NULL;
}

amble_result amble_host_get_object(const amble_host *host, amble_body_id body,
                                   amble_host_object *object) {
    if (!host || !object) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    const mirror *copy = find_mirror_of_body(host, body);
    if (!copy) {
        return AMBLE_ERROR_STALE_HANDLE;
    }
    *object = copy->entry.key;
    return AMBLE_OK;
}

amble_body_id amble_host_find_body(const amble_host *host, amble_host_object object) {
    const mirror *copy = host ? find_mirror(host, object, AMBLE_WHOLE_OBJECT) : NULL;
    return copy ? copy->body : (amble_body_id){0};
}
