/* Recovery. The deepest overlap gives a plane; all planes so far are solved from where the capsule
 * started; and that repeats until it is clear. Taking only the deepest keeps the tilted normals of
 * neighbouring edges out of the answer. */
#include "motor/ground.h"

enum { MAX_RECOVERY_PLANES = 16, MAX_SEARCH_STEPS = 64 };

/* In shares of the skin: what counts as clear, and what will do in a tight spot. */
#define CLEAR_SHARE 0.85
#define TIGHT_SHARE 0.3

static bool find_deepest(const capsule_motor *self, vec3 foot, double range, contact *deepest) {
    capsule_shape capsule = stance_capsule_at(self->at, foot);
    return amble_touch_deepest(&self->search, &capsule, range, deepest);
}

typedef struct way_out {
    vec3 offset;
    uint32_t pierced_count;
} way_out;

/* Looks for the shortest offset that leaves `gap` to everything. */
static bool cut_planes(const capsule_motor *self, double gap, way_out *way) {
    const stance *at = self->at;
    plane planes[MAX_RECOVERY_PLANES];
    *way = (way_out){0};
    for (uint32_t count = 0; count < MAX_RECOVERY_PLANES; count++) {
        contact deepest;
        if (!find_deepest(self, vec3_add(at->foot, way->offset), CLEAR_SHARE * gap, &deepest)) {
            return true;
        }
        plane limit = {deepest.normal, gap - deepest.gap};
        if (count == 0 && deepest.gap > -self->settings->skin &&
            is_walkable(self, deepest.normal)) {
            /* A worn skin is restored straight up, not downhill. */
            limit = (plane){at->up, limit.offset / vec3_dot(limit.normal, at->up)};
        }
        limit.offset += vec3_dot(limit.normal, way->offset);
        planes[count] = limit;
        way->pierced_count += deepest.pierced;
        if (!amble_planes_solve(planes, count + 1, VEC3_ZERO, &way->offset) ||
            vec3_largest(way->offset) > AMBLE_MAX_DISTANCE) {
            return false;
        }
    }
    return false;
}

static bool find_way_out(const capsule_motor *self, way_out *way) {
    double skin = self->settings->skin;
    if (cut_planes(self, skin, way)) {
        /* In a narrow wedge a whole skin may only be had a long way off. */
        way_out tight;
        bool far = vec3_length(way->offset) > 4.0 * skin && way->pierced_count == 0;
        if (far && cut_planes(self, TIGHT_SHARE * skin, &tight) &&
            vec3_length(tight.offset) < 0.5 * vec3_length(way->offset)) {
            *way = tight;
        }
        return true;
    }
    return cut_planes(self, TIGHT_SHARE * skin, way);
}

bool amble_motor_recover(capsule_motor *self) {
    stance *at = self->at;
    way_out way;
    if (!find_way_out(self, &way) ||
        vec3_length(way.offset) > max_of(at->height, 2.0) + 2.0 * at->radius) {
        return false;
    }
    if (vec3_is_zero(way.offset)) {
        return true;
    }
    /* Only what stands still can bar the way: a mover's own overlap is what is being undone. */
    uint32_t flags = self->search.flags;
    self->search.flags |= SEARCH_SKIP_MOVERS | SEARCH_SKIP_CAPSULES;
    sweep cast;
    cast.query.capsule = stance_capsule(at);
    cast.query.motion = vec3_limit(way.offset, LONGEST_SWEEP);
    cast.query.limits = gap_limits_for(0.0);
    cast.walks = false;
    bool barred = amble_sweep(&self->search, &cast) && cast.hit.gap > -self->settings->skin;
    self->search.flags = flags;
    if (!barred) {
        at->foot = vec3_add(at->foot, way.offset);
    }
    return !barred;
}

/* The distance to the first free place along a direction, if that is less than `limit`. */
static bool search_along(capsule_motor *self, vec3 direction, double *limit) {
    const stance *at = self->at;
    double skin = self->settings->skin;
    double distance = 0.0;
    for (int i = 0; i < MAX_SEARCH_STEPS; i++) {
        contact deepest;
        if (!find_deepest(self, vec3_add_scaled(at->foot, direction, distance), CLEAR_SHARE * skin,
                          &deepest)) {
            /* The last stride may have gone further than it had to. */
            vec3 back = vec3_scale(direction, -min_of(distance, LONGEST_SWEEP));
            sweep cast;
            bool stopped =
                motor_sweep(self, vec3_add_scaled(at->foot, direction, distance), back, &cast);
            distance -= stopped ? cast.hit.time * vec3_length(back) : 0.0;
            bool nearer = distance < *limit;
            *limit = min_of(distance, *limit);
            return nearer;
        }
        /* A solid cannot be left in less than its depth. Later strides grow, to leave any wall. */
        double depth = skin - deepest.gap;
        double rate = vec3_dot(deepest.normal, direction);
        double stride =
            rate > 0.5 ? depth / rate : max_of(min_of(depth, at->radius), 0.25 * at->radius);
        distance += max_of(stride, i < MAX_SEARCH_STEPS / 2 ? 0.0 : 0.2 * distance);
        if (distance >= *limit + 2.0 * at->radius) {
            break;
        }
    }
    return false;
}

bool amble_motor_place(capsule_motor *self) {
    stance *at = self->at;
    way_out way;
    bool found = find_way_out(self, &way);
    contact deepest;
    if ((!found || !vec3_is_zero(way.offset)) && find_deepest(self, at->foot, 0.0, &deepest) &&
        (!found || vec3_length(way.offset) > 2.0 * self->settings->skin - deepest.gap)) {
        /* Inside a wall of several pieces, the way out of one leads into the next. */
        vec3 normal = deepest.normal;
        vec3 across = vec3_level_direction(normal, at->up);
        vec3 aside = vec3_cross(at->up, across);
        const vec3 directions[] = {at->up, normal, across, aside};
        double best = found ? vec3_length(way.offset) - self->settings->skin : AMBLE_MAX_DISTANCE;
        for (size_t i = 0; i < 2 * COUNT_OF(directions); i++) {
            vec3 direction = vec3_scale(directions[i % COUNT_OF(directions)],
                                        i < COUNT_OF(directions) ? 1.0 : -1.0);
            if (search_along(self, direction, &best)) {
                way.offset = vec3_scale(direction, best);
                found = true;
            }
        }
        /* What it came out of knows better than any of those directions which way is out. */
        sweep back;
        vec3 inward = vec3_limit(vec3_negate(way.offset), at->radius);
        if (found && motor_sweep(self, vec3_add(at->foot, way.offset), inward, &back) &&
            search_along(self, back.hit.normal, &best)) {
            way.offset = vec3_scale(back.hit.normal, best);
        }
    }
    if (found) {
        at->foot = vec3_add(at->foot, way.offset);
    }
    return found;
}
