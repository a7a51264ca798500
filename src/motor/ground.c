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
    cast.query.capsule = round_capsule(center, up, 0.0, radius);
    cast.query.motion = vec3_scale(up, -distance);
    cast.query.limits = gap_limits_for(0.0);
    cast.walks = false;
    if (!amble_sweep(search, &cast)) {
        return false;
    }
    *hit = cast.hit;
    return true;
}

vec3 amble_ground_surface_normal(const capsule_motor *motor, const contact *hit) {
    vec3 up = motor->at->up;
    vec3 outward = vec3_flatten(hit->normal, up);
    if (hit->on_face || vec3_length_squared(outward) < 1e-6) {
        return hit->on_face ? hit->face_normal : hit->normal;
    }
    vec3 behind = vec3_add_scaled(hit->point, outward, -SURFACE_INSET / vec3_length(outward));
    contact top;
    if (drop_ball(&motor->search, vec3_add_scaled(behind, up, SURFACE_ABOVE), up,
                  SURFACE_BALL_RADIUS, SURFACE_ABOVE + SURFACE_BELOW, &top) &&
        (is_walkable(motor, top.face_normal) || !is_walkable(motor, hit->normal))) {
        return top.face_normal;
    }
    /* A ridge or a thin rail. */
    return hit->normal;
}

static double overhang_of(const capsule_motor *motor, vec3 contact_normal) {
    return motor->at->radius * vec3_length(vec3_flatten(contact_normal, motor->at->up));
}

/* Looks under the axis for walkable ground within a step of the foot, with a ball that is narrow
 * enough to pass the contact but does not fall down every crack. */
static bool find_floor_below(const capsule_motor *motor, vec3 foot, const contact *hit,
                             contact *floor) {
    vec3 contact_normal = hit->normal;
    const stance *at = motor->at;
    const motor_settings *settings = motor->settings;
    double cosine = vec3_dot(contact_normal, at->up);
    double radius =
        max_of(0.5 * overhang_of(motor, contact_normal) * (1.0 - cosine), SURFACE_BALL_RADIUS);
    double depth = max_of(settings->step_height, settings->snap_distance) + settings->skin;
    return drop_ball(&motor->search, stance_ball_at(at, foot, hit->point), at->up, radius,
                     at->radius - radius + depth, floor) &&
           (is_walkable(motor, floor->normal) ||
            (!floor->on_face && is_walkable(motor, amble_ground_surface_normal(motor, floor))));
}

bool amble_ground_is_stable(const capsule_motor *motor, vec3 foot, const contact *hit,
                            ground_contact *ground) {
    if (!can_support(motor, hit->normal)) {
        return false;
    }
    vec3 surface = amble_ground_surface_normal(motor, hit);
    if (!is_walkable(motor, surface)) {
        return false;
    }
    contact floor;
    bool rolls = !hit->on_face && !stance_is_flat(motor->at);
    if (rolls && overhang_of(motor, hit->normal) > motor->settings->ledge_overhang &&
        !find_floor_below(motor, foot, hit, &floor)) {
        return false;
    }
    *ground = ground_on(hit, surface, AMBLE_GROUND_STABLE);
    if (rolls) {
        /* A sweep gives an edge's normal from a little further on than it stops. */
        vec3 center = stance_ball_at(motor->at, foot, hit->point);
        ground->contact_normal = vec3_normalize_or(vec3_sub(center, hit->point), hit->normal);
    }
    return true;
}

double amble_ground_hover(const capsule_motor *motor) {
    const stance *at = motor->at;
    capsule_shape capsule = stance_capsule(at);
    double cosine = max_of(vec3_dot(at->ground.normal, at->up), motor->settings->walkable_cosine);
    return at->form == STANCE_CAPSULE
               ? 0.0
               : max_of(amble_shape_extent(&capsule, at->ground.normal) / cosine - 0.5 * at->height,
                        0.0);
}

bool amble_motor_is_over_its_ground(const capsule_motor *motor) {
    const stance *at = motor->at;
    search_scope search = search_only(&motor->search, at->ground.collider);
    contact floor;
    return drop_ball(&search, stance_anchor(at), at->up, SURFACE_BALL_RADIUS,
                     2.0 * at->radius + amble_ground_hover(motor), &floor);
}

bool amble_motor_is_on_ledge(const capsule_motor *motor) {
    const ground_contact *ground = &motor->at->ground;
    contact floor;
    if (ground->state == AMBLE_GROUND_AIR ||
        (motor->at->form == STANCE_CAPSULE &&
         vec3_dot(ground->normal, ground->contact_normal) > SAME_FACE_COSINE)) {
        return false;
    }
    const stance *at = motor->at;
    double depth = at->radius +
                   max_of(motor->settings->step_height, motor->settings->snap_distance) +
                   motor->settings->skin + amble_ground_hover(motor);
    return !drop_ball(&motor->search, stance_anchor(at), at->up, SURFACE_BALL_RADIUS, depth,
                      &floor);
}

/* Lets the capsule slip a little down a steep contact, to learn whether something stops it: the
 * floor at the bottom, the other side of a groove, or a wall. If so it stays there. */
static bool find_wedge(capsule_motor *motor, vec3 foot, const contact *first,
                       ground_contact *ground) {
    stance *at = motor->at;
    double distance = WEDGE_SKINS * motor->settings->skin;
    double walkable_sine_squared =
        1.0 - motor->settings->walkable_cosine * motor->settings->walkable_cosine;
    vec3 down = vec3_scale(at->up, -distance);
    plane planes[PLANES_WITH_SPARES];
    planes[0] = (plane){first->normal, 0.0};
    for (uint32_t count = 1; count <= MAX_PLANES; count++) {
        vec3 slip;
        if (!amble_planes_solve(planes, confine_to_plane(motor->settings, planes, count), down,
                                &slip)) {
            slip = VEC3_ZERO;
        }
        if (count > 1 && vec3_length_squared(slip) <= walkable_sine_squared * distance * distance) {
            at->foot = foot;
            *ground = ground_on(first, vec3_normalize_or(vec3_sub(slip, down), at->up),
                                AMBLE_GROUND_STABLE);
            return true;
        }
        sweep cast;
        if (count == MAX_PLANES ||
            !motor_sweep(motor, foot, vec3_scale(vec3_normalize_or(slip, VEC3_ZERO), distance),
                         &cast)) {
            return false;
        }
        foot = vec3_add_scaled(foot, cast.query.motion, cast.hit.time);
        if (amble_ground_is_stable(motor, foot, &cast.hit, ground)) {
            at->foot = foot;
            return true;
        }
        planes[count] = (plane){cast.hit.normal, 0.0};
    }
    return false;
}

/* Restores a worn skin straight up, so that standing on a slope never creeps downhill. */
NEVER_INLINE void lift_to_skin(capsule_motor *motor, const contact *hit) {
    stance *at = motor->at;
    vec3 lift = vec3_scale(at->up, min_of(motor->settings->skin - hit->gap, motor->settings->skin) /
                                       vec3_dot(hit->normal, at->up));
    sweep cast;
    at->foot = vec3_add_scaled(at->foot, lift,
                               motor_sweep(motor, at->foot, lift, &cast) ? cast.hit.time : 1.0);
}

NEVER_INLINE void settle_on_edge_or_slope(capsule_motor *motor, const contact *hit, double drop) {
    stance *at = motor->at;
    bool was_stable = at->ground.state == AMBLE_GROUND_STABLE;
    vec3 foot = vec3_add_scaled(at->foot, at->up, -drop);
    contact floor;
    if (amble_ground_is_stable(motor, foot, hit, &at->ground)) {
        at->foot = foot;
    } else if (find_wedge(motor, foot, hit, &at->ground)) {
        return;
    } else if (was_stable && can_support(motor, hit->normal) &&
               find_floor_below(motor, foot, hit, &floor) && floor.on_face) {
        /* The bevel of a kerb, or a stone on the floor: too low to be a slide. */
        at->foot = foot;
        at->ground = ground_on(&floor, floor.normal, AMBLE_GROUND_STABLE);
        at->ground.contact_normal = hit->normal;
    } else if (can_support(motor, hit->normal) && collider_is_body(hit->collider) &&
               drop <= 2.0 * motor->settings->skin) {
        at->foot = foot;
        at->ground = ground_on(hit, hit->normal, AMBLE_GROUND_SLIDING);
    } else {
        at->ground = NO_GROUND;
    }
}

void amble_motor_find_ground(capsule_motor *motor, double reach) {
    stance *at = motor->at;
    double skin = motor->settings->skin;
    double distance = min_of(reach + 2.0 * skin, LONGEST_SWEEP);
    sweep cast;
    bool found = motor_sweep_upright(motor, at->foot, -distance, &cast);
    const contact *hit = &cast.hit;
    motor->worn |= cast.worn;
    motor->leans = found && collider_is_character(hit->collider);
    if (!found) {
        at->ground = NO_GROUND;
        return;
    }
    double drop = distance * hit->time;
    drop = drop > SETTLED_SHARE * skin ? drop : 0.0;
    if (!hit->on_face || !is_walkable(motor, hit->normal) || !can_support(motor, hit->normal)) {
        settle_on_edge_or_slope(motor, hit, drop);
        return;
    }
    at->foot = vec3_add_scaled(at->foot, at->up, -drop);
    at->ground = ground_on(hit, hit->face_normal, AMBLE_GROUND_STABLE);
    if (hit->gap < 0.9 * skin) {
        lift_to_skin(motor, hit);
    }
}
