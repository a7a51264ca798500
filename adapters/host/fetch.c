#include "host/fetch.h"

#include "algebra/vector.h"
#include "amble/query.h"
#include "host/guest_grid.h"
#include "host/search.h"

#include <stdlib.h>

/* Only the core knows whether a query is running, so the host asks for everything by a ray from a
 * corner of the world. */
static const amble_vec3 SIGN_FOR_EVERYTHING = {AMBLE_MAX_COORDINATE, -AMBLE_MAX_COORDINATE,
                                               AMBLE_MAX_COORDINATE};

static void fetch_for_guest(amble_host *host, guest *visitor, void *context) {
    const amble_fetch *way = context;
    amble_bounds lack;
    if (!amble_region_find_lack(&visitor->around, way, &lack)) {
        return;
    }
    if (way->may_change) {
        amble_search_further(host, visitor, &lack, 0);
    } else {
        /* The game asks from a hook or from several threads, and is sure to do so again. */
        host->fetches = false;
    }
}

static void fetch(void *context, const amble_fetch *asked) {
    amble_host *host = context;
    if (host->reading || !host->fetches) {
        return;
    }
    amble_fetch way = *asked;
    if (aabb_enclose(&way.bounds, SIGN_FOR_EVERYTHING, SIGN_FOR_EVERYTHING)) {
        way.bounds = aabb_grow(&(amble_bounds){{0, 0, 0}, {0, 0, 0}}, AMBLE_MAX_COORDINATE);
    }
    amble_bounds passed = way.bounds;
    aabb_include(&passed, vector_add(way.bounds.min, way.travel));
    aabb_include(&passed, vector_add(way.bounds.max, way.travel));
    host->reading = true;
    host->pending = (fault){0};
    amble_grid_visit_guests(host, &passed, fetch_for_guest, &way);
    /* A query has no way to say what could not be mirrored, so the next tick does. */
    host->has_faults |= host->pending.result != AMBLE_OK;
    host->reading = false;
}

void amble_fetch_start(amble_host *host) {
    if (!host->adapter.find_moving || host->def.mirror_whole_reach) {
        return;
    }
    host->former_bodies = calloc(REMEMBERED_BODIES, sizeof *host->former_bodies);
    host->fetches = host->owns_fetch =
        host->former_bodies && amble_world_set_fetch(host->world, fetch, host) == AMBLE_OK;
}

void amble_fetch_stop(amble_host *host) {
    if (host->owns_fetch) {
        amble_world_set_fetch(host->world, NULL, NULL);
    }
    free(host->former_bodies);
}

void amble_fetch_everything(const amble_host *host) {
    amble_query_def nothing;
    amble_query_def_init(&nothing, sizeof nothing);
    nothing.mask = 0;
    amble_bool found;
    if (host->owns_fetch && !host->reading) {
        amble_world_cast_ray(host->world, SIGN_FOR_EVERYTHING, (amble_vec3){0, 0, 0}, &nothing,
                             NULL, 0, &found);
    }
}
