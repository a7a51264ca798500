#include "motor/ground.h"

/* The surface at an edge is found by dropping a tiny ball just behind it. All in metres. */
#define SURFACE_BALL_RADIUS 0.001
#define SURFACE_INSET 0.004
#define SURFACE_ABOVE 0.06
#define SURFACE_BELOW 0.02

/* Corrections smaller than this share of the skin are rounding, and would make a still foot hum. */
#define SETTLED_SHARE 0.01

/* How far, in skins, a capsule on a steep face looks downhill for something else to rest on. */
#define WEDGE_SKINS 4.0

static bool drop_ball(const search_scope *search, vec3 center, vec3 up, double radius,
                      double distance, contact *hit) {
    sweep cast;
    cast.query.capsule = (capsule_shape){center, up, 0.0, radius};
    cast.query.motion = vec3_scale(up, -distance);
    cast.query.limits = gap_limits_for(0.0);
    cast.walks = false;
    if (!amble_sweep(search, &cast)) {
        return false;
    }
    *hit = cast.hit;
    return true;
}

vec3 amble_ground_surface_normal(const capsule_motor *self, const contact *hit) {
    vec3 up = self->at->up;
    vec3 outward = vec3_flatten(hit->normal, up);
    if (hit->on_face || vec3_length_squared(outward) < 1e-6) {
        return hit->normal;
    }
    vec3 behind = vec3_add_scaled(hit->point, outward, -SURFACE_INSET / vec3_length(outward));
    contact top;
    if (drop_ball(&self->search, vec3_add_scaled(behind, up, SURFACE_ABOVE), up,
                  SURFACE_BALL_RADIUS, SURFACE_ABOVE + SURFACE_BELOW, &top) &&
        (is_walkable(self, top.face_normal) || !is_walkable(self, hit->normal))) {
        return top.face_normal;
    }
    /* A ridge or a thin rail. */
    return hit->normal;
}

static double overhang_of(const capsule_motor *self, vec3 contact_normal) {
    return self->at->radius * vec3_length(vec3_flatten(contact_normal, self->at->up));
}

/* Looks under the axis for walkable ground within a step of the foot, with a ball that is narrow
 * enough to pass the contact but does not fall down every crack. */
static bool find_floor_below(const capsule_motor *self, vec3 foot, vec3 contact_normal,
                             contact *floor) {
    const stance *at = self->at;
    const motor_settings *settings = self->settings;
    double cosine = vec3_dot(contact_normal, at->up);
    double radius =
        max_of(0.5 * overhang_of(self, contact_normal) * (1.0 - cosine), SURFACE_BALL_RADIUS);
    double depth = max_of(settings->step_height, settings->snap_distance) + settings->skin;
    return drop_ball(&self->search, vec3_add_scaled(foot, at->up, at->radius), at->up, radius,
                     at->radius - radius + depth, floor) &&
           (is_walkable(self, floor->normal) ||
            (!floor->on_face && is_walkable(self, amble_ground_surface_normal(self, floor))));
}

bool amble_ground_is_stable(const capsule_motor *self, vec3 foot, const contact *hit,
                            ground_contact *ground) {
    if (!can_support(self, hit->normal)) {
        return false;
    }
    vec3 surface = amble_ground_surface_normal(self, hit);
    if (!is_walkable(self, surface)) {
        return false;
    }
    contact floor;
    if (!hit->on_face && overhang_of(self, hit->normal) > self->settings->ledge_overhang &&
        !find_floor_below(self, foot, hit->normal, &floor)) {
        return false;
    }
    *ground = ground_on(hit, surface, AMBLE_GROUND_STABLE);
    if (!hit->on_face) {
        /* A sweep gives an edge's normal from a little further on than it stops. */
        vec3 center = vec3_add_scaled(foot, self->at->up, self->at->radius);
        ground->contact_normal = vec3_normalize_or(vec3_sub(center, hit->point), hit->normal);
    }
    return true;
}

bool amble_motor_is_on_ledge(const capsule_motor *self) {
    const ground_contact *ground = &self->at->ground;
    contact floor;
    if (ground->state == AMBLE_GROUND_AIR ||
        vec3_dot(ground->normal, ground->contact_normal) > 0.99999) {
        return false;
    }
    const stance *at = self->at;
    double depth = at->radius + max_of(self->settings->step_height, self->settings->snap_distance) +
                   self->settings->skin;
    return !drop_ball(&self->search, vec3_add_scaled(at->foot, at->up, at->radius), at->up,
                      SURFACE_BALL_RADIUS, depth, &floor);
}

/* Lets the capsule slip a little down a steep contact, to learn whether something stops it: the
 * floor at the bottom, the other side of a groove, or a wall. If so it stays there. */
static bool find_wedge(capsule_motor *self, vec3 foot, const contact *first,
                       ground_contact *ground) {
    stance *at = self->at;
    double distance = WEDGE_SKINS * self->settings->skin;
    double walkable_sine_squared =
        1.0 - self->settings->walkable_cosine * self->settings->walkable_cosine;
    vec3 down = vec3_scale(at->up, -distance);
    plane planes[4] = {{first->normal, 0.0}};
    for (uint32_t count = 1; count <= COUNT_OF(planes); count++) {
        vec3 slip;
        if (!amble_planes_solve(planes, count, down, &slip)) {
            slip = VEC3_ZERO;
        }
        if (count > 1 && vec3_length_squared(slip) <= walkable_sine_squared * distance * distance) {
            at->foot = foot;
            *ground = ground_on(first, vec3_normalize_or(vec3_sub(slip, down), at->up),
                                AMBLE_GROUND_STABLE);
            return true;
        }
        sweep cast;
        if (count == COUNT_OF(planes) ||
            !motor_sweep(self, foot, vec3_scale(vec3_normalize_or(slip, VEC3_ZERO), distance),
                         &cast)) {
            return false;
        }
        foot = vec3_add_scaled(foot, cast.query.motion, cast.hit.time);
        if (amble_ground_is_stable(self, foot, &cast.hit, ground)) {
            at->foot = foot;
            return true;
        }
        planes[count] = (plane){cast.hit.normal, 0.0};
    }
    return false;
}

/* Restores a worn skin straight up, so that standing on a slope never creeps downhill. */
NEVER_INLINE void lift_to_skin(capsule_motor *self, const contact *hit) {
    stance *at = self->at;
    vec3 lift = vec3_scale(at->up, min_of(self->settings->skin - hit->gap, self->settings->skin) /
                                       vec3_dot(hit->normal, at->up));
    sweep cast;
    at->foot = vec3_add_scaled(at->foot, lift,
                               motor_sweep(self, at->foot, lift, &cast) ? cast.hit.time : 1.0);
}

NEVER_INLINE void settle_on_edge_or_slope(capsule_motor *self, const contact *hit, double drop) {
    stance *at = self->at;
    bool was_stable = at->ground.state == AMBLE_GROUND_STABLE;
    vec3 foot = vec3_add_scaled(at->foot, at->up, -drop);
    contact floor;
    if (amble_ground_is_stable(self, foot, hit, &at->ground)) {
        at->foot = foot;
    } else if (find_wedge(self, foot, hit, &at->ground)) {
        return;
    } else if (was_stable && can_support(self, hit->normal) &&
               find_floor_below(self, foot, hit->normal, &floor) && floor.on_face) {
        /* The bevel of a kerb, or a stone on the floor: too low to be a slide. */
        at->foot = foot;
        at->ground = ground_on(&floor, floor.normal, AMBLE_GROUND_STABLE);
        at->ground.contact_normal = hit->normal;
    } else if (can_support(self, hit->normal) && drop <= self->slide_reach) {
        at->foot = foot;
        at->ground = ground_on(hit, hit->normal, AMBLE_GROUND_SLIDING);
    } else {
        at->ground = NO_GROUND;
    }
}

void amble_motor_find_ground(capsule_motor *self, double reach) {
    stance *at = self->at;
    double skin = self->settings->skin;
    double distance = min_of(reach + 2.0 * skin, LONGEST_SWEEP);
    sweep cast;
    bool found = motor_sweep_upright(self, at->foot, -distance, &cast);
    const contact *hit = &cast.hit;
    self->worn |= cast.worn;
    if (!found) {
        at->ground = NO_GROUND;
        return;
    }
    double drop = distance * hit->time;
    drop = drop > SETTLED_SHARE * skin ? drop : 0.0;
    if (!hit->on_face || !is_walkable(self, hit->normal) || !can_support(self, hit->normal)) {
        settle_on_edge_or_slope(self, hit, drop);
        return;
    }
    at->foot = vec3_add_scaled(at->foot, at->up, -drop);
    at->ground = ground_on(hit, hit->normal, AMBLE_GROUND_STABLE);
    if (hit->gap < 0.9 * skin) {
        lift_to_skin(self, hit);
    }
}
