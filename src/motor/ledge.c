#include "motor/ledge.h"

#include "collision/long_cast.h"
#include "motor/ground.h"

/* A wall that is met at a flatter angle than this is being passed, and not made for. */
#define LEAST_FACING_COSINE 0.5

static bool is_clear(capsule_motor *motor, vec3 from, vec3 to) {
    capsule_shape capsule = stance_capsule_at(motor->at, from);
    capsule.radius += OVERLAP_SKINS * motor->settings->skin;
    contact hit;
    return !amble_sweep_far(&motor->search, &capsule, vec3_sub(to, from), &hit);
}

/* Tries the top `inset` behind the wall. */
static bool try_top(capsule_motor *motor, const contact *wall, double inset, double max_height,
                    ledge_way *way) {
    const stance *at = motor->at;
    double skin = motor->settings->skin;
    vec3 across = vec3_add_scaled(vec3_flatten(vec3_sub(wall->point, at->foot), at->up),
                                  way->wall_normal, -inset);
    vec3 above = vec3_add_scaled(vec3_add(at->foot, across), at->up, max_height);
    contact top;
    if (!amble_ray(&motor->search, above, vec3_scale(at->up, -max_height), &top) ||
        !is_walkable(motor, top.face_normal)) {
        return false;
    }
    way->height = max_height * (1.0 - top.time);
    /* A sloping top is higher at its edge, or meets the foot off its middle. */
    double cosine = vec3_dot(top.face_normal, at->up);
    capsule_shape capsule = stance_capsule(at);
    double lift = 0.5 * skin + (amble_shape_extent(&capsule, top.face_normal) + skin) / cosine -
                  0.5 * at->height +
                  max_of(-vec3_dot(top.face_normal, way->wall_normal), 0.0) * inset / cosine;
    way->corner = vec3_add_scaled(at->foot, at->up, way->height + lift);
    way->foot = vec3_add(way->corner, across);
    sweep down;
    if (!is_clear(motor, at->foot, way->corner) || !is_clear(motor, way->corner, way->foot) ||
        !motor_probe_upright(motor, way->foot, -lift - skin, &down)) {
        return false;
    }
    way->rest = vec3_add_scaled(way->foot, down.query.motion, down.hit.time);
    return amble_ground_is_stable(motor, way->rest, &down.hit, &way->ground);
}

bool amble_motor_find_ledge(capsule_motor *motor, vec3 direction, double reach, double max_height,
                            ledge_way *way) {
    const stance *at = motor->at;
    capsule_shape capsule = stance_capsule(at);
    contact wall;
    if (!amble_sweep_far(&motor->search, &capsule,
                         vec3_scale(direction, reach + 2.0 * motor->settings->skin), &wall) ||
        (wall.on_face && is_walkable(motor, wall.normal))) {
        return false;
    }
    way->wall_normal = vec3_level_direction(wall.normal, at->up);
    /* Far in for a wall that leans or has a bevel, and only just in for a thin one. */
    return -vec3_dot(way->wall_normal, direction) >= LEAST_FACING_COSINE &&
           (try_top(motor, &wall, at->radius, max_height, way) ||
            try_top(motor, &wall, 0.1 * at->radius, max_height, way));
}
