/* How bodies move, and what a character meets when they do. */
#ifndef AMBLE_COLLISION_MOVERS_H
#define AMBLE_COLLISION_MOVERS_H

#include "collision/world.h"

ALWAYS_INLINE bool body_is_mover(const body_object *body) {
    return body->mover_index != NO_INDEX;
}

ALWAYS_INLINE bool body_travelled(const body_object *body) {
    return body_is_mover(body) && !pose_equal(&body->travel.start, &body->travel.end);
}

/* Where the latest step took a point that was fixed to the body. */
static inline vec3 body_carry_point(const body_object *body, vec3 point) {
    const body_travel *travel = &body->travel;
    if (quat_equal(travel->start.rotation, travel->end.rotation)) {
        return vec3_add(point, vec3_sub(travel->end.position, travel->start.position));
    }
    return pose_to_world(&travel->end, pose_to_local(&travel->start, point));
}

static inline vec3 body_world_center(const body_object *body) {
    return pose_to_world(&body->pose, body->center_of_mass);
}

/* Without its surface velocity. */
ALWAYS_INLINE vec3 body_velocity_at(const body_object *body, vec3 point) {
    if (!body_is_mover(body)) {
        return VEC3_ZERO;
    }
    vec3 arm = vec3_sub(point, body_world_center(body));
    return vec3_add(body->travel.linear_velocity, vec3_cross(body->travel.angular_velocity, arm));
}

/* Of its surface, along the plane with this normal. */
ALWAYS_INLINE vec3 body_belt_velocity(const body_object *body, vec3 normal) {
    return body->is_conveyor
               ? vec3_flatten(quat_rotate(body->pose.rotation, body->surface_velocity), normal)
               : VEC3_ZERO;
}

/* The speed that a unit impulse at a point gives that point, both along `direction`. */
double amble_body_inverse_mass_at(const body_object *body, vec3 point, vec3 direction);

/* Brings the broad phase up to date with a body's pose, travel and shape. */
void amble_body_file(amble_world *world, uint32_t index, bool moving);
void amble_body_unfile(amble_world *world, uint32_t index);

/* Puts the body at travel->end, as though the latest step had taken it there. It allocates nothing,
 * and putting the old travel back undoes it. For replays and restores. */
void amble_body_override_travel(amble_world *world, uint32_t index, const body_travel *travel);

/* Moves a dynamic body without that counting as travel in the next step. */
void amble_body_shift(amble_world *world, uint32_t index, vec3 shift);

amble_result amble_body_check_motion(amble_world *world, const amble_body_motion *motion);

/* Starts a step: reads movers, advances kinematic bodies, and works out every body's travel. */
void amble_movers_advance(amble_world *world, double dt);

#endif
