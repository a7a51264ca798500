/* A step cannot fetch bodies. So a character gets all that it could reach at its max_speed, unless
 * its step can be foreseen: then it gets what is close, and fetch.c brings the rest for queries. */
#include "host/survey.h"

#include "algebra/vector.h"
#include "amble/query.h"
#include "host/guest_grid.h"
#include "host/mirror.h"
#include "host/search.h"

/* A box that is searched in every tick must be tight. One that is searched only when it moves
 * should move seldom. */
static const region_slack WHOLE_SLACK = {0.5, 0}, POLLED_SLACK = {0.1, 0.4},
                          ANNOUNCED_SLACK = {0.3, 1.5};

static void plan_regions(amble_host *host, bool steps_at_once) {
    const double margin = fmax(host->def.teleport_speed, ORDINARY_SPEED) * host->dt;
    /* What could not be mirrored is reported for as long as it is within reach. */
    const bool is_wary = !host->fetches || host->has_faults;
    host->grid_is_current = false;
    host->reachable_boxes.count = 0;
    for (uint32_t i = 0; i < host->guests.count;) {
        guest *visitor = guest_at(host, i);
        region *around = &visitor->around;
        amble_outlook outlook;
        if (!amble_guest_measure(host, visitor->character, &outlook)) {
            amble_search_release(visitor, 0);
            amble_guest_remove(host, visitor);
            continue;
        }
        i++;
        amble_region_plan(around, &outlook, host->def.reach, margin);
        /* A fast one may push others far. Every call that moves a manual one fetches. */
        if (is_wary || !outlook.foreseeable || outlook.speed > ORDINARY_SPEED ||
            !(steps_at_once || outlook.manual)) {
            around->needed = around->reachable;
        }
        const amble_bounds box = bounds_in_engine(host, &around->reachable);
        if (!amble_list_append(&host->reachable_boxes, &box, sizeof box)) {
            amble_host_note(host, AMBLE_ERROR_OUT_OF_MEMORY, "character", 0);
        }
    }
}

typedef struct mover {
    amble_bounds now;
    amble_bounds passed; /* in this tick, if it is fast */
    bool is_fast;
} mover;

static void warn_guest(amble_host *host, guest *visitor, void *context) {
    (void)host;
    const mover *coming = context;
    region *around = &visitor->around;
    visitor->must_search |= aabb_overlap(&coming->now, &around->mirrored);
    if (coming->is_fast && aabb_overlap(&coming->now, &around->reachable) &&
        aabb_overlap(&coming->passed, &around->needed)) {
        amble_region_ask(around, &around->reachable);
    }
}

/* With more movers than guests, it is quicker to search for every guest than to find which. */
static bool is_busy(const amble_finder *finder) {
    return finder->count > finder->host->guests.count;
}

void amble_finder_add_moving(amble_finder *finder, amble_host_object object,
                             const amble_bounds *bounds, double speed) {
    amble_host *host = finder->host;
    const bool is_fast = !(speed <= ORDINARY_SPEED);
    if (finder->job != FINDER_HEARS_OF_MOVERS ||
        (!is_fast && (!host->def.announces_changes || is_busy(finder))) ||
        amble_table_find(&host->guests_by_stand_in, object, 0)) {
        return;
    }
    finder->count++;
    mover coming = {.now = {vector_add(bounds->min, host->def.origin),
                            vector_add(bounds->max, host->def.origin)},
                    .is_fast = is_fast};
    coming.passed = aabb_grow(&coming.now, fmin(speed * host->dt, AMBLE_MAX_DISTANCE));
    amble_grid_visit_guests(host, &coming.now, warn_guest, &coming);
}

/* Returns whether every guest must be searched for. */
static bool hear_of_movers(amble_host *host) {
    if (!host->adapter.find_moving) {
        return true;
    }
    const bool trusts = host->def.announces_changes;
    amble_finder finder = {host, NULL, FINDER_HEARS_OF_MOVERS, 0};
    if ((trusts || host->fetches) && host->guests.count > 0) {
        host->adapter.find_moving(host->adapter.context, host->reachable_boxes.items,
                                  host->reachable_boxes.count, &finder);
    }
    return !trusts || is_busy(&finder) || host->has_faults;
}

static amble_bool has_just_appeared(void *visitor, const amble_filter_query *query) {
    for (uint32_t i = 0; i < ((const guest *)visitor)->sightings.count; i++) {
        const sighting *seen = sighting_at(visitor, i);
        if (same_body(seen->copy->body, query->body)) {
            /* One that a query brought since the last tick is as new. */
            return seen->collides && seen->copy->appeared + 1 >= seen->copy->host->tick_count;
        }
    }
    return false;
}

static bool is_buried(const amble_host *host, guest *visitor) {
    amble_outlook capsule;
    if (!amble_guest_measure(host, visitor->character, &capsule)) {
        return false;
    }
    const amble_vec3 top = rotation_apply(capsule.pose.rotation,
                                          vector_make(0, capsule.height / 2 - capsule.radius, 0));
    const amble_capsule core = {vector_subtract(capsule.pose.position, top),
                                vector_add(capsule.pose.position, top), capsule.radius / 2};
    amble_query_def query;
    amble_query_def_init(&query, sizeof query);
    query.filter = has_just_appeared;
    query.context = visitor;
    amble_bool found = false;
    amble_world_find_penetration(host->world, &core, &query, NULL, 0, &found);
    return found;
}

/* One that something has appeared in may go further than a step does to get out. */
static void look_for_ways_out(amble_host *host, double dt) {
    for (uint32_t i = 0; i < host->guests.count; i++) {
        guest *visitor = guest_at(host, i);
        const amble_bounds *reachable = &visitor->around.reachable;
        const bool suspect =
            visitor->has_news || (visitor->sees_movers && host->latest_upset == host->tick_count);
        visitor->has_news = false;
        if (suspect && !aabb_enclose(&visitor->around.mirrored, reachable->min, reachable->max) &&
            is_buried(host, visitor)) {
            amble_search_further(host, visitor, reachable, dt);
        }
    }
}

void amble_survey(amble_host *host, double dt, bool steps_at_once) {
    const uint32_t first_new = amble_search_begin(host);
    host->tick_count++;
    plan_regions(host, steps_at_once);
    const bool polls = hear_of_movers(host);
    const region_slack slack = host->def.announces_changes ? ANNOUNCED_SLACK
                               : host->fetches             ? POLLED_SLACK
                                                           : WHOLE_SLACK;
    for (uint32_t i = 0; i < host->guests.count; i++) {
        guest *visitor = guest_at(host, i);
        const bool may_have_changed = polls || visitor->must_search || visitor->sees_movers;
        if (amble_region_fit(&visitor->around, slack) || may_have_changed) {
            amble_search_region(host, visitor);
            visitor->has_news &= may_have_changed;
        }
    }
    amble_search_finish(host, first_new, dt, polls);
    look_for_ways_out(host, dt);
    host->has_faults = host->pending.result != AMBLE_OK;
}
