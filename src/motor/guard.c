/* The walk is tried in short parts. After each, a ball as wide as the foot is let down. Where that
 * rests on an edge, it tells how far the axis is past the edge and which way that runs. */
#include "motor/guard.h"

#include "motor/ground.h"
#include "motor/slide.h"

enum { MOST_PARTS = 64, MOST_TRIES = 4 };

/* In radii: the length of a part, and how far the axis may pass an edge. */
#define LONGEST_PART 0.4
#define MOST_OVERHANG 0.4

/* m that an overhang is taken back by, beyond its excess. */
#define OVERHANG_SLACK 1e-4

/* From the edge to the axis; zero over safe ground. False if the ball finds nothing to go by. */
static bool measure_overhang(const capsule_motor *motor, vec3 *overhang) {
    stance ball = *motor->at;
    ball.form = STANCE_CAPSULE;
    ball.height = 2.0 * ball.radius;
    motor_settings settings = *motor->settings;
    settings.ledge_overhang = 0.0;
    capsule_motor lowering;
    lowering.at = &ball;
    lowering.settings = &settings;
    lowering.search = motor->search;
    lowering.worn = false;
    double depth = max_of(settings.step_height, settings.snap_distance) + 2.0 * settings.skin +
                   amble_ground_hover(motor);
    sweep cast;
    *overhang = VEC3_ZERO;
    if (!motor_probe_upright(&lowering, ball.foot, -min_of(depth, LONGEST_SWEEP), &cast)) {
        return false;
    }
    vec3 foot = vec3_add_scaled(ball.foot, cast.query.motion, cast.hit.time);
    ground_contact ground;
    if (!amble_ground_is_stable(&lowering, foot, &cast.hit, &ground)) {
        *overhang = vec3_flatten(vec3_sub(foot, cast.hit.point), ball.up);
    }
    return true;
}

/* Returns whether the part had to be changed. */
static bool walk_guarded(capsule_motor *motor, vec3 part, double most_overhang) {
    stance *at = motor->at;
    const motor_settings *settings = motor->settings;
    const stance before = *at;
    for (int attempt = 0; attempt < MOST_TRIES; attempt++) {
        vec3 along = land_along(part, at->ground.normal, at->up);
        amble_motor_walk(motor, &along);
        if (at->ground.state == AMBLE_GROUND_AIR &&
            settings->step_height > settings->snap_distance) {
            amble_motor_find_ground(motor, settings->step_height);
        }
        bool stable = at->ground.state == AMBLE_GROUND_STABLE;
        vec3 overhang;
        bool measured = measure_overhang(motor, &overhang);
        double excess = vec3_length(overhang) - most_overhang;
        if (stable && (measured ? excess <= 0.0 : most_overhang >= at->radius)) {
            return attempt > 0;
        }
        /* What it did not manage to move does not count. */
        part = vec3_flatten(vec3_sub(at->foot, before.foot), at->up);
        vec3 outward = vec3_normalize_or(overhang, VEC3_ZERO);
        double back = stable ? excess : max_of(excess, vec3_dot(part, outward));
        part =
            keep_to_plane(settings, vec3_is_zero(outward)
                                        ? vec3_scale(part, 0.5)
                                        : vec3_add_scaled(part, outward, -back - OVERHANG_SLACK));
        *at = before;
    }
    return true;
}

bool amble_motor_guard_ledges(capsule_motor *motor, vec3 *displacement) {
    stance *real = motor->at;
    stance trial = *real;
    uint32_t neighbors = motor->neighbors.count;
    motor->at = &trial;
    motor->neighbors.count = 0;
    /* One that was pushed further out may stay there, and come back. */
    vec3 overhang;
    double most =
        min_of(MOST_OVERHANG * trial.radius,
               stance_is_flat(&trial) ? trial.radius : 0.9 * motor->settings->ledge_overhang);
    most = measure_overhang(motor, &overhang) ? max_of(most, vec3_length(overhang)) : trial.radius;
    uint32_t parts =
        1 +
        (uint32_t)min_of(vec3_length(*displacement) / (LONGEST_PART * trial.radius), MOST_PARTS);
    bool changed = false;
    for (uint32_t i = 0; i < parts; i++) {
        changed |= walk_guarded(motor, vec3_scale(*displacement, 1.0 / parts), most);
    }
    if (changed) {
        vec3 way = vec3_flatten(vec3_sub(trial.foot, real->foot), real->up);
        way = vec3_length(way) > 2.0 * OVERHANG_SLACK ? way : VEC3_ZERO;
        *displacement = vec3_add_scaled(way, real->up,
                                        -vec3_dot(way, real->ground.normal) /
                                            vec3_dot(real->up, real->ground.normal));
    }
    motor->at = real;
    motor->neighbors.count = neighbors;
    motor->hit_count = motor->step_count = 0;
    motor->landed = motor->leans = false;
    return changed;
}
