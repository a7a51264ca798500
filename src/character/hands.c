#include "character/hands.h"

#include "character/contacts.h"
#include "collision/long_cast.h"

/* 1/s. How fast hands turn the face of a crate towards the way that the character walks. */
#define SQUARING_RATE 3.0
#define HAND_FRICTION 0.25
#define FLUSH_COSINE 0.999
#define FLUSH_GAP 0.02 /* m */

static bool has_surface_at(const tick_context *tick, const motor_hit *hit, vec3 point) {
    search_scope search = search_only(&tick->motor.search, hit->at.collider);
    contact surface;
    return amble_ray(&search, vec3_add_scaled(point, hit->at.normal, FLUSH_GAP),
                     vec3_scale(hit->at.normal, -2.0 * FLUSH_GAP), &surface);
}

/* A box's face or a lying capsule's flank meets a flat side over its width, of which the sweep
 * reports either end. Moves `point` from there to the part that is nearest the centre of mass. */
static vec3 move_across_patch(const tick_context *tick, const motor_hit *hit, vec3 center,
                              vec3 point) {
    const stance *at = &tick->state->stance;
    vec3 normal = hit->at.normal;
    vec3 across = vec3_cross(at->up, normal);
    if (fabs(vec3_dot(across, at->heading)) < FLUSH_COSINE &&
        (at->form != STANCE_BOX || fabs(vec3_dot(normal, at->heading)) < FLUSH_COSINE)) {
        return point;
    }
    double half = at->form == STANCE_BOX ? at->radius : 0.5 * at->length - at->radius;
    double wanted = clamp(vec3_dot(vec3_sub(center, hit->foot), across), -half, half);
    vec3 moved =
        vec3_add_scaled(point, across, wanted - vec3_dot(vec3_sub(point, hit->foot), across));
    return vec3_dot(normal, hit->at.face_normal) >= FLUSH_COSINE || has_surface_at(tick, hit, moved)
               ? moved
               : point;
}

/* A flat side touches the capsule along a line. Pushing level with the centre of mass keeps a crate
 * from being tipped by whichever end of that line the sweep happened to report. */
static vec3 point_of_push(const tick_context *tick, const motor_hit *hit, const body_object *body) {
    const stance *at = &tick->state->stance;
    if (fabs(vec3_dot(hit->at.normal, at->up)) > 0.1) {
        return hit->at.point;
    }
    vec3 center = body_world_center(body);
    double height = vec3_dot(vec3_sub(hit->at.point, hit->foot), at->up);
    double wanted =
        clamp(vec3_dot(vec3_sub(center, hit->foot), at->up), at->radius, at->height - at->radius);
    vec3 point = vec3_add_scaled(hit->at.point, at->up, wanted - height);
    return stance_turns(at) ? move_across_patch(tick, hit, center, point) : point;
}

/* Pushed at one point, a crate turns aside within a few metres. Two hands share the load so that
 * its face stays square to the walk, and their friction keeps it from drifting sideways. Moves
 * `point` to where their sum acts, and returns that friction for a unit impulse. */
static vec3 take_in_hands(const tick_context *tick, const motor_hit *hit, const body_object *body,
                          vec3 *point) {
    const stance *at = &tick->state->stance;
    vec3 normal = hit->at.normal;
    vec3 side = vec3_cross(at->up, normal);
    vec3 walk = tick->state->velocity;
    if (at->ground.state != AMBLE_GROUND_STABLE || !hit->at.on_face ||
        vec3_length_squared(side) < 0.9 || vec3_dot(walk, normal) >= 0.0) {
        return VEC3_ZERO;
    }
    vec3 to_center = vec3_sub(body_world_center(body), *point);
    double off_center = vec3_dot(to_center, side);
    vec3 middle = vec3_add_scaled(*point, side, off_center);
    vec3 relative = vec3_sub(body->travel.linear_velocity, world_velocity(tick->state));
    double impulse = vec3_dot(relative, normal) * body->mass;
    if (was_touching(tick->state, hit->at.collider)) {
        impulse = min_of(impulse, tick->push_budget);
    }
    /* The turn, in rad/s, that a unit impulse gives when it acts 1 m to the side of the centre. */
    double turning = amble_body_inverse_mass_at(body, vec3_add(middle, side), normal) -
                     amble_body_inverse_mass_at(body, middle, normal);
    if (impulse <= 0.0 || turning * impulse < 1e-12 || fabs(off_center) > 2.0 * at->radius) {
        return VEC3_ZERO;
    }
    double askew = -vec3_dot(walk, side) / vec3_length(walk);
    double change = SQUARING_RATE * askew - vec3_dot(body->travel.angular_velocity, at->up);
    double drift = vec3_dot(relative, side) + SQUARING_RATE * off_center;
    double friction = fabs(off_center) < at->radius
                          ? clamp(-drift * body->mass / impulse, -HAND_FRICTION, HAND_FRICTION)
                          : 0.0;
    double offset =
        off_center + change / (turning * impulse) + friction * vec3_dot(to_center, normal);
    *point = vec3_add_scaled(*point, side, clamp(offset, -at->radius, at->radius));
    return vec3_scale(side, friction);
}

hand_grip amble_take_hold(const tick_context *tick, const motor_hit *hit) {
    const body_object *body = &tick->world->bodies[hit->at.collider];
    hand_grip grip = {.point = point_of_push(tick, hit, body)};
    grip.friction = take_in_hands(tick, hit, body, &grip.point);
    return grip;
}
