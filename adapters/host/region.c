#include "host/region.h"

#include "algebra/vector.h"

/* A game tends to ask the same in each tick, and mirrors that stay are cheaper than new ones. */
enum { TICKS_ASKED_FOR = 32 };

static amble_bounds join(const amble_bounds *one, const amble_bounds *other) {
    return (amble_bounds){vector_min(one->min, other->min), vector_max(one->max, other->max)};
}

static amble_bounds cut(const amble_bounds *one, const amble_bounds *other) {
    return (amble_bounds){vector_max(one->min, other->min), vector_min(one->max, other->max)};
}

static amble_bounds shift(const amble_bounds *box, amble_vec3 way, double share) {
    return (amble_bounds){vector_add_scaled(box->min, way, share),
                          vector_add_scaled(box->max, way, share)};
}

static void need(region *around, const amble_bounds *box) {
    const amble_bounds both = join(&around->needed, box);
    around->needed = cut(&both, &around->reachable);
}

void amble_region_plan(region *around, const amble_outlook *outlook, double reach, double margin) {
    const amble_vec3 center = around->center = outlook->pose.position;
    around->reachable = aabb_grow(&(amble_bounds){center, center}, outlook->range + reach);
    /* A step is tried, and a ledge is judged, up to a radius away. */
    const amble_bounds nearby =
        aabb_grow(&outlook->bounds, margin > outlook->radius ? margin : outlook->radius);
    around->needed = cut(&nearby, &around->reachable);
    if (around->asked_ticks > 0) {
        const amble_bounds asked = shift(&around->asked, center, 1);
        around->asked_ticks--;
        need(around, &asked);
    }
}

void amble_region_ask(region *around, const amble_bounds *box) {
    need(around, box);
    const amble_bounds asked = shift(box, around->center, -1);
    around->asked = around->asked_ticks > 0 ? join(&around->asked, &asked) : asked;
    around->asked_ticks = TICKS_ASKED_FOR;
}

bool amble_region_fit(region *around, region_slack slack) {
    const amble_bounds *needed = &around->needed;
    const amble_bounds too_large = aabb_grow(needed, 3 * slack.around + slack.ahead);
    if (aabb_enclose(&around->mirrored, needed->min, needed->max) &&
        aabb_enclose(&too_large, around->mirrored.min, around->mirrored.max)) {
        return false;
    }
    const amble_bounds here = aabb_grow(needed, slack.around);
    const amble_bounds later =
        shift(&here, vector_unit(vector_subtract(around->center, around->fitted_at)), slack.ahead);
    around->mirrored = join(&here, &later);
    around->fitted_at = around->center;
    return true;
}

/* Narrows `times` to those shares of the travel that lie from `low` to `high`. */
static void clip_times(double times[2], double travel, double low, double high) {
    if (fabs(travel) < 1e-9) {
        times[1] = low <= 0 && high >= 0 ? times[1] : -1;
        return;
    }
    times[0] = fmax(times[0], (travel > 0 ? low : high) / travel);
    times[1] = fmin(times[1], (travel > 0 ? high : low) / travel);
}

bool amble_region_find_lack(const region *around, const amble_fetch *way, amble_bounds *lack) {
    const amble_vec3 low = vector_subtract(around->reachable.min, way->bounds.max);
    const amble_vec3 high = vector_subtract(around->reachable.max, way->bounds.min);
    double times[2] = {0, 1};
    clip_times(times, way->travel.x, low.x, high.x);
    clip_times(times, way->travel.y, low.y, high.y);
    clip_times(times, way->travel.z, low.z, high.z);
    if (times[0] > times[1]) {
        return false;
    }
    const amble_bounds first = shift(&way->bounds, way->travel, times[0]);
    const amble_bounds last = shift(&way->bounds, way->travel, times[1]);
    const amble_bounds passed = join(&first, &last);
    *lack = cut(&passed, &around->reachable);
    return !aabb_enclose(&around->mirrored, lack->min, lack->max);
}
