/* Recovery. The deepest overlap gives a plane; all planes so far are solved from where the capsule
 * started; and that repeats until it is clear. Taking only the deepest keeps the tilted normals of
 * neighbouring edges out of the answer. */
#include "motor/recover.h"

#include "collision/long_cast.h"
#include "collision/scenery.h"

enum { MAX_RECOVERY_PLANES = 16, MAX_SEARCH_STEPS = 64, SQUEEZE_DEPTHS = 8 };

/* In shares of the skin: what counts as clear, and what will do in a tight spot. */
#define CLEAR_SHARE 0.85
#define TIGHT_SHARE 0.3

/* In radii: a way out that is shorter cannot lead through anything. */
#define SHORT_WAY 0.25

static bool find_deepest(const capsule_motor *motor, vec3 foot, double range, contact *deepest) {
    capsule_shape capsule = stance_capsule_at(motor->at, foot);
    return amble_touch_deepest(&motor->search, &capsule, range, deepest);
}

typedef struct way_out {
    vec3 offset;
    uint32_t pierced_count;
    body_set bodies; /* that had a say in it */
} way_out;

/* Looks for the shortest offset that leaves `gap` to everything. */
static bool cut_planes(const capsule_motor *motor, const search_scope *search, double gap,
                       way_out *way) {
    const stance *at = motor->at;
    plane planes[PLANES_WITH_SPARES];
    way->offset = VEC3_ZERO;
    way->pierced_count = way->bodies.count = 0;
    double enough = gap - (1.0 - CLEAR_SHARE) * fabs(gap);
    for (uint32_t count = 0; count < MAX_RECOVERY_PLANES; count++) {
        capsule_shape capsule = stance_capsule_at(at, vec3_add(at->foot, way->offset));
        contact deepest;
        if (!amble_touch_deepest(search, &capsule, max_of(enough, 0.0), &deepest) ||
            deepest.gap >= enough) {
            return true;
        }
        plane limit = {deepest.normal, gap - deepest.gap};
        if (count == 0 && deepest.gap > -motor->settings->skin &&
            is_walkable(motor, deepest.normal)) {
            /* A worn skin is restored straight up, not downhill. */
            limit = (plane){at->up, limit.offset / vec3_dot(limit.normal, at->up)};
        }
        limit.offset += vec3_dot(limit.normal, way->offset);
        planes[count] = limit;
        way->pierced_count += deepest.pierced;
        amble_body_set_add(&way->bodies, deepest.collider);
        if (!amble_planes_solve(planes, confine_to_plane(motor->settings, planes, count + 1),
                                VEC3_ZERO, &way->offset) ||
            vec3_largest(way->offset) > AMBLE_MAX_DISTANCE) {
            return false;
        }
    }
    return false;
}

static bool find_way_out(const capsule_motor *motor, const search_scope *search, way_out *way) {
    double skin = motor->settings->skin;
    if (cut_planes(motor, search, skin, way)) {
        /* In a narrow wedge a whole skin may only be had a long way off. */
        way_out tight;
        bool far = vec3_length(way->offset) > 4.0 * skin && way->pierced_count == 0;
        if (far && cut_planes(motor, search, TIGHT_SHARE * skin, &tight) &&
            vec3_length(tight.offset) < 0.5 * vec3_length(way->offset)) {
            *way = tight;
        }
        return true;
    }
    return cut_planes(motor, search, TIGHT_SHARE * skin, way);
}

/* The body that bars a way out, or NO_COLLIDER. What the capsule is clear of bars all of it. What
 * it overlaps bars only its centre, unless that was created round it. */
static uint32_t find_barrier(const capsule_motor *motor, const search_scope *search, vec3 offset) {
    exception_list overlapped;
    search_scope others = search_with_exceptions(search, &overlapped);
    sweep cast = {.query = {.capsule = stance_capsule(motor->at),
                            .motion = vec3_limit(offset, LONGEST_SWEEP),
                            .limits = gap_limits_for(0.0)}};
    while (amble_sweep(&others, &cast)) {
        if (cast.hit.gap > -motor->settings->skin ||
            !ignore_collider(&overlapped, cast.hit.collider)) {
            return cast.hit.collider;
        }
    }
    contact deepest;
    bool appeared = amble_touch_deepest(search, &cast.query.capsule, 0.0, &deepest) &&
                    deepest.pierced && !search->world->bodies[deepest.collider].travelled &&
                    vec3_is_zero(*motor->frame_velocity);
    return !appeared && amble_ray(search, cast.query.capsule.center, offset, &cast.hit)
               ? cast.hit.collider
               : NO_COLLIDER;
}

static bool recover_among(capsule_motor *motor, const search_scope *search, way_out *way) {
    stance *at = motor->at;
    if (!find_way_out(motor, search, way)) {
        return false;
    }
    double length = vec3_length(way->offset);
    if (length > max_of(at->height, 2.0) +
                     2.0 * (at->form == STANCE_CAPSULE ? at->radius : stance_half_width(at))) {
        return false;
    }
    uint32_t barrier =
        length > SHORT_WAY * at->radius ? find_barrier(motor, search, way->offset) : NO_COLLIDER;
    if (barrier != NO_COLLIDER) {
        amble_body_set_add(&way->bodies, barrier);
        return false;
    }
    at->foot = length > 0.0 ? vec3_add(at->foot, way->offset) : at->foot;
    return true;
}

bool amble_motor_recover(capsule_motor *motor) {
    way_out way;
    return recover_among(motor, &motor->search, &way);
}

/* False if all that barred the way out, or that the capsule touches, moves as one. */
static bool ignore_intruder(const capsule_motor *motor, const search_scope *search, way_out *way,
                            exception_list *intruders) {
    capsule_shape capsule = stance_capsule(motor->at);
    amble_body_set_add_touched(&way->bodies, search, &capsule,
                               TOUCHING_SKINS * motor->settings->skin);
    uint32_t intruder = amble_scenery_judge_squeeze(search->world, &capsule, &way->bodies).intruder;
    return intruder != NO_COLLIDER && ignore_collider(intruders, intruder);
}

void amble_motor_endure_squeeze(capsule_motor *motor) {
    stance *at = motor->at;
    exception_list intruders;
    search_scope firm = search_with_exceptions(&motor->search, &intruders);
    way_out way;
    do {
        if (recover_among(motor, &firm, &way)) {
            return;
        }
    } while (ignore_intruder(motor, &firm, &way, &intruders));
    /* What is left is like the two sides of a door in a rolling ship. Sharing the overlap among
     * them keeps the axis out of both. */
    for (int i = 1; i <= SQUEEZE_DEPTHS; i++) {
        double depth = at->radius * i * i / (SQUEEZE_DEPTHS * SQUEEZE_DEPTHS);
        if (cut_planes(motor, &firm, -depth, &way) && vec3_length(way.offset) < at->radius) {
            bool barred = find_barrier(motor, &firm, way.offset) != NO_COLLIDER;
            at->foot = barred ? at->foot : vec3_add(at->foot, way.offset);
            return;
        }
    }
}

bool amble_motor_squeeze_out(capsule_motor *motor, double gap) {
    stance *at = motor->at;
    double skin = motor->settings->skin;
    plane planes[PLANES_WITH_SPARES];
    vec3 offset = VEC3_ZERO;
    for (uint32_t count = 0; count < MAX_PLANES && vec3_length(offset) < at->radius; count++) {
        capsule_shape capsule = stance_capsule_at(at, vec3_add(at->foot, offset));
        contact deepest;
        plane limit = {VEC3_ZERO, (1.0 - CLEAR_SHARE) * skin};
        if (amble_touch_deepest(&motor->search, &capsule, CLEAR_SHARE * skin, &deepest)) {
            limit = (plane){deepest.normal, skin - deepest.gap};
        }
        for (uint32_t i = 0; i < motor->neighbors.count; i++) {
            capsule_contact nearest = capsule_touch(&capsule, &motor->neighbors.items[i].capsule);
            limit = gap - nearest.gap > limit.offset ? (plane){nearest.normal, gap - nearest.gap}
                                                     : limit;
        }
        if (vec3_is_zero(limit.normal)) {
            bool clear =
                limit.offset < skin && find_barrier(motor, &motor->search, offset) == NO_COLLIDER;
            at->foot = clear ? vec3_add(at->foot, offset) : at->foot;
            return clear;
        }
        planes[count] = (plane){limit.normal, limit.offset + vec3_dot(limit.normal, offset)};
        if (!amble_planes_solve(planes, confine_to_plane(motor->settings, planes, count + 1),
                                VEC3_ZERO, &offset)) {
            return false;
        }
    }
    return false;
}

/* The distance to the first free place along a direction, if that is less than `limit`. */
static bool search_along(capsule_motor *motor, vec3 direction, double *limit) {
    const stance *at = motor->at;
    if (fabs(vec3_dot(direction, motor->settings->plane_normal)) > 1e-9) {
        return false;
    }
    double skin = motor->settings->skin;
    double distance = 0.0;
    for (int i = 0; i < MAX_SEARCH_STEPS; i++) {
        contact deepest;
        if (!find_deepest(motor, vec3_add_scaled(at->foot, direction, distance), CLEAR_SHARE * skin,
                          &deepest)) {
            /* The last stride may have gone further than it had to. */
            vec3 back = vec3_scale(direction, -min_of(distance, LONGEST_SWEEP));
            sweep cast;
            bool stopped =
                motor_probe(motor, vec3_add_scaled(at->foot, direction, distance), back, &cast);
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

bool amble_motor_place(capsule_motor *motor) {
    stance *at = motor->at;
    way_out way;
    bool found = find_way_out(motor, &motor->search, &way);
    contact deepest;
    if ((!found || !vec3_is_zero(way.offset)) && find_deepest(motor, at->foot, 0.0, &deepest) &&
        (!found || vec3_length(way.offset) > 2.0 * motor->settings->skin - deepest.gap)) {
        /* Inside a wall of several pieces, the way out of one leads into the next. */
        vec3 normal = motor->settings->has_plane
                          ? vec3_normalize_or(keep_to_plane(motor->settings, deepest.normal),
                                              vec3_cross(at->up, motor->settings->plane_normal))
                          : deepest.normal;
        vec3 across = vec3_level_direction(normal, at->up);
        vec3 aside = vec3_cross(at->up, across);
        const vec3 directions[] = {at->up, normal, across, aside};
        double best = found ? vec3_length(way.offset) - motor->settings->skin : AMBLE_MAX_DISTANCE;
        for (size_t i = 0; i < 2 * COUNT_OF(directions); i++) {
            vec3 direction = vec3_scale(directions[i % COUNT_OF(directions)],
                                        i < COUNT_OF(directions) ? 1.0 : -1.0);
            if (search_along(motor, direction, &best)) {
                way.offset = vec3_scale(direction, best);
                found = true;
            }
        }
        /* What it came out of knows better than any of those directions which way is out. */
        sweep back;
        vec3 inward = vec3_limit(vec3_negate(way.offset), at->radius);
        if (found && motor_probe(motor, vec3_add(at->foot, way.offset), inward, &back) &&
            search_along(motor, back.hit.normal, &best)) {
            way.offset = vec3_scale(back.hit.normal, best);
        }
    }
    if (found) {
        at->foot = vec3_add(at->foot, way.offset);
    }
    return found;
}
