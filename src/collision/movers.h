/* How bodies move, and what a character meets when they do. */
#ifndef AMBLE_COLLISION_MOVERS_H
#define AMBLE_COLLISION_MOVERS_H

#include "collision/world.h"

/* Which tree it is filed in. That is not saved, so no result may depend on it. */
ALWAYS_INLINE bool body_is_filed_as_mover(const body_object *body) {
    return body->mover_index != NO_INDEX;
}

/* To be called whenever its travel changes. */
static inline void body_note_travel(body_object *body) {
    const body_travel *travel = &body->travel;
    body->travelled = !pose_equal(&travel->start, &travel->end);
    body->in_motion = body->travelled || !vec3_is_zero(travel->linear_velocity) ||
                      !vec3_is_zero(travel->angular_velocity);
    body->turned_in_step = !quat_equal(travel->start.rotation, travel->end.rotation);
    body->turn_in_step = body->turned_in_step ? quat_multiply(travel->end.rotation,
                                                              quat_inverse(travel->start.rotation))
                                              : QUAT_IDENTITY;
}

/* Its pose after a share of the latest step, through which it moved and turned evenly. */
amble_pose amble_body_pose_at(const body_object *body, double time);

/* How far it took a point that was fixed to it, between two such times. */
vec3 amble_body_motion_of(const body_object *body, vec3 point, double from, double to);

ALWAYS_INLINE bool is_same_motion(vec3 a, vec3 b) {
    return vec3_largest(vec3_sub(a, b)) < SAME_MOTION;
}

static inline vec3 body_world_center(const body_object *body) {
    return pose_to_world(&body->pose, body->center_of_mass);
}

/* Without its surface velocity. */
ALWAYS_INLINE vec3 body_velocity_at(const body_object *body, vec3 point) {
    if (!body->in_motion) {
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
