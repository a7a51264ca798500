/* Steps: up, forward and down again. The round foot lands on the edge and rolls over it in later
 * moves, so a step is taken the same way at any speed. */
#include "motor/step.h"

#include "motor/ground.h"

/* A rise below this many metres is roughness, and not worth an event. */
#define LEAST_STEP 0.02

/* A steep riser counts as a step only under a top that is close to level: about 25 degrees. */
#define LEVEL_TOP_COSINE 0.9

enum { LANDING_TRIES = 3 };

/* A point's height over the ground that the step starts from. Uphill that is the ground's plane. */
static double rise_to(const capsule_motor *motor, vec3 point) {
    const ground_contact *ground = &motor->at->ground;
    vec3 offset = vec3_sub(point, ground->point);
    return min_of(vec3_dot(offset, motor->at->up),
                  vec3_dot(offset, ground->normal) / vec3_dot(ground->normal, motor->at->up));
}

static double height_of(const capsule_motor *motor, vec3 point) {
    return vec3_dot(vec3_sub(point, motor->at->foot), motor->at->up);
}

static bool is_low_enough(const capsule_motor *motor, vec3 point) {
    return rise_to(motor, point) <= motor->settings->step_height + 0.2 * motor->settings->skin;
}

/* The most that the foot may be raised to get over something at `point`. */
static double highest_raise(const capsule_motor *motor, vec3 point) {
    return height_of(motor, point) - rise_to(motor, point) + motor->settings->step_height +
           1.2 * motor->settings->skin;
}

/* Whether the capsule could stand on top of the step, and not only lean on its edge. */
static bool has_headroom(capsule_motor *motor, const contact *edge, double raise) {
    const stance *at = motor->at;
    if (stance_is_flat(at)) {
        return true; /* it is on top already */
    }
    vec3 over = vec3_flatten(vec3_sub(edge->point, at->form == STANCE_LYING
                                                       ? stance_ball_at(at, at->foot, edge->point)
                                                       : at->foot),
                             at->up);
    double height = height_of(motor, edge->point);
    sweep cast;
    vec3 foot = vec3_add_scaled(at->foot, at->up, min_of(raise, height + motor->settings->skin));
    if (!motor_probe(motor, foot, over, &cast)) {
        return true;
    }
    bool overhead = vec3_dot(vec3_sub(cast.hit.point, cast.query.capsule.center), at->up) >
                    motor->settings->skin;
    return !overhead ||
           vec3_dot(vec3_flatten(cast.hit.normal, at->up), over) >
               -0.7 * vec3_length(over) * vec3_length(vec3_flatten(cast.hit.normal, at->up));
}

/* Whether a steep contact is only the side of something low, with its top just behind it. */
static bool has_low_top(capsule_motor *motor, const contact *bevel, vec3 from, double raise) {
    const stance *at = motor->at;
    sweep cast;
    double full = highest_raise(motor, bevel->point);
    vec3 raised = from;
    if (full > raise) {
        vec3 lift = vec3_scale(at->up, full - raise);
        raised = vec3_add_scaled(
            from, lift,
            motor_probe_upright(motor, from, full - raise, &cast) ? cast.hit.time : 1.0);
    }
    vec3 inward = vec3_level_direction(vec3_negate(bevel->normal), at->up);
    vec3 ahead = vec3_scale(inward, at->radius + 0.5 * motor->settings->step_height);
    raised = vec3_add_scaled(raised, ahead,
                             motor_probe(motor, raised, ahead, &cast) ? cast.hit.time : 1.0);
    if (cast.found && cast.hit.on_face && !is_walkable(motor, cast.hit.normal) &&
        cast.hit.time < 0.5) {
        return false;
    }
    if (!motor_probe_upright(motor, raised, -full - at->radius, &cast)) {
        return false;
    }
    /* It lands on the top; or on the far side of a pipe or a stone; or on the floor beyond. */
    bool past_the_top = vec3_dot(cast.hit.normal, inward) > 0.0;
    return is_low_enough(motor, cast.hit.point) &&
           (past_the_top || (can_support(motor, cast.hit.normal) &&
                             vec3_dot(amble_ground_surface_normal(motor, &cast.hit), at->up) >=
                                 max_of(LEVEL_TOP_COSINE, motor->settings->walkable_cosine)));
}

static void record_step(capsule_motor *motor, const contact *edge, vec3 normal, double rise) {
    if (motor->step_count < MAX_STEPS) {
        motor->steps[motor->step_count++] =
            (motor_step){edge->point, normal, rise, edge->collider, edge->material};
    }
}

typedef enum landing { LANDED, LANDING_TOO_HIGH, LANDING_REFUSED } landing;

static landing land(capsule_motor *motor, vec3 from, double raise, bool ceiling_in_way) {
    stance *at = motor->at;
    vec3 down = vec3_scale(at->up, -raise - motor->settings->skin);
    sweep cast;
    if (!motor_sweep_upright(motor, from, -raise - motor->settings->skin, &cast)) {
        /* It cleared the obstacle. The snap at the end of the move finds the ground. */
        at->foot = vec3_add_scaled(from, at->up, -raise);
        motor->must_find_ground = true;
        return LANDED;
    }
    const contact *hit = &cast.hit;
    if (!is_low_enough(motor, hit->point)) {
        return LANDING_TOO_HIGH;
    }
    if (!can_support(motor, hit->normal) || collider_is_character(hit->collider) ||
        is_kicked(motor, hit->collider) ||
        (ceiling_in_way && !hit->on_face && height_of(motor, hit->point) > raise)) {
        return LANDING_REFUSED;
    }
    vec3 surface = amble_ground_surface_normal(motor, hit);
    double rise = rise_to(motor, hit->point);
    if (!is_walkable(motor, surface)) {
        if (ceiling_in_way || !has_low_top(motor, hit, from, raise)) {
            return LANDING_REFUSED;
        }
        /* Steps are still measured from the floor that it left. */
        at->ground.contact_normal = hit->normal;
    } else {
        if (rise > LEAST_STEP) {
            if (!hit->on_face && !has_headroom(motor, hit, raise)) {
                return LANDING_REFUSED;
            }
            record_step(motor, hit, surface, rise);
        }
        at->ground = ground_on(hit, surface, AMBLE_GROUND_STABLE);
    }
    at->foot = vec3_add_scaled(from, down, hit->time);
    motor->must_find_ground = false;
    return LANDED;
}

step_outcome amble_step_over(capsule_motor *motor, const contact *riser, vec3 move, double *share,
                             contact *blocker) {
    const stance *at = motor->at;
    double skin = motor->settings->skin;
    if (riser->tall || vec3_dot(riser->normal, at->up) < -0.2 ||
        !is_low_enough(motor, riser->point)) {
        return STEP_REFUSED;
    }
    /* Rise no more than the step needs, so that a sill under a low lintel can be crossed. */
    double most = highest_raise(motor, riser->point);
    double wanted = min_of(
        most,
        max_of(height_of(motor, riser->point) + (riser->on_face ? riser->face_top : 0.0), 0.0) +
            1.2 * skin);
    vec3 forward = vec3_flatten(move, at->up);
    double length = vec3_length(forward);
    if (most <= 0.0 || length < 1e-9) {
        return STEP_REFUSED;
    }
    /* One radius at a time, so that each step of a flight is measured from the one before. */
    double part = min_of(1.0, (at->radius + skin) / length);
    sweep cast;
    double raise;
    bool ceiling_in_way;
    vec3 raised;
    for (;;) {
        ceiling_in_way = motor_sweep_upright(motor, at->foot, wanted, &cast);
        raise = ceiling_in_way ? wanted * cast.hit.time : wanted;
        raised = vec3_add_scaled(at->foot, at->up, raise);
        bool blocked = motor_sweep(motor, raised, vec3_scale(forward, part), &cast);
        if (!blocked || wanted == most || ceiling_in_way || !is_low_enough(motor, cast.hit.point)) {
            break;
        }
        wanted = most;
    }
    part *= cast.found ? cast.hit.time : 1.0;
    if (cast.found && part * length < 0.2 * skin) {
        *blocker = cast.hit;
        return STEP_DEFLECTED;
    }
    for (int i = 0; i < LANDING_TRIES; i++) {
        landing result = land(motor, vec3_add_scaled(raised, forward, part), raise, ceiling_in_way);
        if (result != LANDING_TOO_HIGH) {
            *share = part;
            return result == LANDED ? STEP_TAKEN : STEP_REFUSED;
        }
        part *= 0.5;
    }
    return STEP_REFUSED;
}
