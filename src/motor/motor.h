/* One capsule against the world: recover, slide, step and find the ground. It knows no forces. */
#ifndef AMBLE_MOTOR_MOTOR_H
#define AMBLE_MOTOR_MOTOR_H

#include "amble/character.h"
#include "collision/contact.h"
#include "motor/planes.h"

typedef struct ground_contact {
    vec3 point;
    vec3 normal; /* of the surface; walking follows this plane */
    vec3 contact_normal;
    amble_ground_state state;
    uint32_t collider; /* NO_PARTY in the air */
    uint32_t piece, material;
} ground_contact;

#define NO_GROUND ((ground_contact){.state = AMBLE_GROUND_AIR, .collider = NO_COLLIDER})

/* All that the motor keeps from one move to the next. */
typedef struct stance {
    vec3 foot, up;
    double radius, height;
    ground_contact ground;
} stance;

typedef struct motor_settings {
    gap_limits gaps;
    bool slide_uphill;
    double skin, step_height, snap_distance;
    double walkable_cosine;
    double ledge_overhang, ground_contact_height;
} motor_settings;

enum { MAX_HITS = 24, MAX_STEPS = 8, MAX_FENCES = 12 };

typedef enum hit_role {
    HIT_WALL,    /* it blocked the way */
    HIT_GROUND,  /* it was walked onto or landed on */
    HIT_NEIGHBOR /* added after the move, by a caller that has dealt with it */
} hit_role;

typedef struct motor_hit {
    contact at;
    vec3 foot; /* where the capsule was */
    hit_role role;
} motor_hit;

typedef struct motor_step {
    vec3 point, normal;
    double height;
    uint32_t collider, material;
} motor_step;

enum { MOTOR_NO_STEP = 1, MOTOR_NO_SNAP = 2 };

typedef struct capsule_motor {
    stance *at;
    const motor_settings *settings;
    uint32_t flags;
    search_scope search;

    double slide_reach; /* m that it may be pulled down to stay on a slide */

    /* Planes that the move must stay in front of, measured from where it starts. */
    const plane *fences;
    uint32_t fence_count;

    /* What happened. */
    bool worn;             /* something was nearer than the skin allows */
    bool must_find_ground; /* it has moved since the ground was set */
    bool landed;           /* it met stable ground in flight */
    uint32_t hit_count, step_count;
    motor_hit hits[MAX_HITS];
    motor_step steps[MAX_STEPS];
} capsule_motor;

ALWAYS_INLINE capsule_shape stance_capsule_at(const stance *at, vec3 foot) {
    double half_height = 0.5 * at->height;
    return (capsule_shape){vec3_add_scaled(foot, at->up, half_height), at->up,
                           half_height - at->radius, at->radius};
}

ALWAYS_INLINE capsule_shape stance_capsule(const stance *at) {
    return stance_capsule_at(at, at->foot);
}

/* The vector along a plane that has the same heading and length as `v`. */
ALWAYS_INLINE vec3 lay_along(vec3 v, vec3 normal, vec3 up) {
    double off_plane = vec3_dot(v, normal);
    if (fabs(off_plane) < 1e-12) {
        return v;
    }
    vec3 along = vec3_add_scaled(v, up, -off_plane / vec3_dot(normal, up));
    double squared = vec3_length_squared(along);
    return squared > 1e-30 ? vec3_scale(along, sqrt(vec3_length_squared(v) / squared)) : VEC3_ZERO;
}

/* The same for a vector that may have been falling: what lay off the plane is dropped. */
ALWAYS_INLINE vec3 land_along(vec3 v, vec3 normal, vec3 up) {
    double off_plane = vec3_dot(v, normal);
    return off_plane * off_plane <= 1e-10 * vec3_length_squared(v)
               ? v
               : lay_along(vec3_flatten(v, up), normal, up);
}

/* Sweeps the capsule from `foot`. Moves nothing. */
ALWAYS_INLINE bool motor_sweep(capsule_motor *self, vec3 foot, vec3 motion, sweep *cast) {
    cast->query.capsule = stance_capsule_at(self->at, foot);
    cast->query.motion = motion;
    cast->query.limits = self->settings->gaps;
    cast->walks = false;
    amble_sweep(&self->search, cast);
    self->worn |= cast->came_through;
    return cast->found;
}

/* Sweeps straight up, or down for a negative `rise`. Only the leading cap can meet anything, so it
 * goes alone, unless one-sided faces need to know where the centre is. */
ALWAYS_INLINE bool motor_sweep_upright(capsule_motor *self, vec3 foot, double rise, sweep *cast) {
    const stance *at = self->at;
    if (self->search.world->has_had_one_sided) {
        return motor_sweep(self, foot, vec3_scale(at->up, rise), cast);
    }
    cast->query.capsule = (capsule_shape){
        vec3_add_scaled(foot, at->up, rise < 0.0 ? at->radius : at->height - at->radius), at->up,
        0.0, at->radius};
    cast->query.motion = vec3_scale(at->up, rise);
    cast->query.limits = self->settings->gaps;
    cast->walks = false;
    return amble_sweep(&self->search, cast);
}

/* Follows stable ground by a displacement that lies along it, stepping up and snapping down. */
void amble_motor_walk(capsule_motor *self, vec3 displacement);

/* Moves through the air or down a slide, and walks the rest of the way after a landing. */
void amble_motor_fly(capsule_motor *self, vec3 displacement);

/* Slides along whatever is in the way, with no regard to ground. Records no hits. */
void amble_motor_shove(capsule_motor *self, vec3 displacement);

/* Looks up to `reach` below the foot, settles on what is there, and sets the ground. */
void amble_motor_find_ground(capsule_motor *self, double reach);

/* Whether the axis is past an edge, over a drop of more than a step. */
bool amble_motor_is_on_ledge(const capsule_motor *self);

/* Takes the capsule out of what it overlaps by the shortest way, and never through anything that
 * it was clear of. False if that leaves it overlapping. */
bool amble_motor_recover(capsule_motor *self);

/* The same for a capsule that was just put there, and so may pass through anything. */
bool amble_motor_place(capsule_motor *self);

#endif
