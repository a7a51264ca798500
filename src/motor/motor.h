/* One capsule against the world: recover, slide, step and find the ground. It knows no forces. */
#ifndef AMBLE_MOTOR_MOTOR_H
#define AMBLE_MOTOR_MOTOR_H

#include "amble/character.h"
#include "collision/contact.h"
#include "motor/neighbors.h"

typedef struct ground_contact {
    vec3 point;
    vec3 normal; /* of the surface; walking follows this plane */
    vec3 contact_normal;
    amble_ground_state state;
    uint32_t collider; /* NO_COLLIDER in the air */
    uint32_t piece, material;
} ground_contact;

#define NO_GROUND ((ground_contact){.state = AMBLE_GROUND_AIR, .collider = NO_COLLIDER})

/* The numbers are part of the saved format. */
typedef enum stance_form { STANCE_CAPSULE, STANCE_CYLINDER, STANCE_BOX, STANCE_LYING } stance_form;

/* All that the motor keeps from one move to the next. */
typedef struct stance {
    vec3 foot, up;
    double radius, height;
    uint32_t form;
    ground_contact ground;
    double length; /* if it lies */
    vec3 heading;  /* of a shape that turns: the character's facing, once there is room for that */
} stance;

typedef struct motor_settings {
    gap_limits gaps;
    bool slide_uphill, project_on_landing;
    bool has_plane;
    double skin, step_height, snap_distance;
    double walkable_cosine;
    double ledge_overhang, ground_contact_height;
    double min_step_mass;
    vec3 plane_normal;
} motor_settings;

enum { MAX_HITS = 24, MAX_STEPS = 8 };

typedef enum hit_role {
    HIT_WALL,    /* it blocked the way */
    HIT_GROUND,  /* it was walked onto or landed on */
    HIT_NEIGHBOR /* a character that moves too, which the crowd has dealt with */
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

enum {
    MOTOR_NO_STEP = 1,
    MOTOR_NO_SNAP = 2,
    MOTOR_FLOATS = 4 /* nothing is ground */
};

typedef struct capsule_motor {
    stance *at;
    const motor_settings *settings;
    uint32_t flags;
    search_scope search;

    /* Displacements are relative to a frame with this velocity, and take this long. */
    const vec3 *frame_velocity;
    double dt;

    /* What happened. */
    bool worn;             /* something was nearer than the skin allows */
    bool must_find_ground; /* it has moved since the ground was set */
    bool leans;            /* a character stopped its latest look for ground */
    bool landed;           /* it met stable ground in flight */
    uint32_t hit_count, step_count;
    motor_hit hits[MAX_HITS];
    motor_step steps[MAX_STEPS];

    neighbor_list neighbors;
} capsule_motor;

ALWAYS_INLINE bool stance_is_flat(const stance *at) {
    return at->form == STANCE_CYLINDER || at->form == STANCE_BOX;
}

/* Whether its facing matters to where it fits. */
ALWAYS_INLINE bool stance_turns(const stance *at) {
    return at->form >= STANCE_BOX;
}

ALWAYS_INLINE capsule_shape stance_capsule_at(const stance *at, vec3 foot) {
    double half_height = 0.5 * at->height;
    capsule_shape capsule = round_capsule(vec3_add_scaled(foot, at->up, half_height), at->up,
                                          half_height - at->radius, at->radius);
    if (at->form == STANCE_LYING) {
        capsule.axis = at->heading;
        capsule.half_length = 0.5 * at->length - at->radius;
    } else if (at->form != STANCE_CAPSULE) {
        capsule.form = at->form == STANCE_BOX ? FORM_BOX : FORM_CYLINDER;
        vec3_to_floats(vec3_scale(at->heading, at->form == STANCE_BOX ? at->radius : 0.0),
                       capsule.front);
    }
    return capsule;
}

/* How far it reaches from the line through its foot. */
static inline double stance_half_width(const stance *at) {
    return at->form == STANCE_LYING ? 0.5 * at->length
                                    : at->radius * (at->form == STANCE_BOX ? 1.4143 : 1.0);
}

ALWAYS_INLINE capsule_shape stance_capsule(const stance *at) {
    return stance_capsule_at(at, at->foot);
}

/* The centre of the lower cap. It is the point that is carried, and whose velocity is meant. */
ALWAYS_INLINE vec3 stance_anchor(const stance *at) {
    return vec3_add_scaled(at->foot, at->up, at->radius);
}

/* The centre of the round part that makes a contact, with the shape at `foot`. */
ALWAYS_INLINE vec3 stance_ball_at(const stance *at, vec3 foot, vec3 point) {
    vec3 center = vec3_add_scaled(foot, at->up, at->radius);
    if (at->form != STANCE_LYING) {
        return center;
    }
    double half = 0.5 * at->length - at->radius;
    return vec3_add_scaled(center, at->heading,
                           clamp(vec3_dot(vec3_sub(point, center), at->heading), -half, half));
}

/* Whether it is a dynamic body that is too light to be climbed. */
ALWAYS_INLINE bool is_kicked(const capsule_motor *motor, uint32_t collider) {
    if (motor->settings->min_step_mass == 0.0 || !collider_is_body(collider) ||
        collider == motor->at->ground.collider) {
        return false;
    }
    const body_object *body = &motor->search.world->bodies[collider];
    return body->kind == AMBLE_BODY_DYNAMIC && body->mass > 0.0 &&
           body->mass < motor->settings->min_step_mass;
}

/* What is left of a move that must keep to its plane. */
ALWAYS_INLINE vec3 keep_to_plane(const motor_settings *settings, vec3 v) {
    return settings->has_plane ? vec3_flatten(v, settings->plane_normal) : v;
}

/* Adds the two planes that keep a solution to that, and returns the new count. */
ALWAYS_INLINE uint32_t confine_to_plane(const motor_settings *settings, plane *planes,
                                        uint32_t count) {
    if (settings->has_plane) {
        planes[count++] = (plane){settings->plane_normal, 0.0};
        planes[count++] = (plane){vec3_negate(settings->plane_normal), 0.0};
    }
    return count;
}

ALWAYS_INLINE bool is_walkable(const capsule_motor *motor, vec3 normal) {
    return vec3_dot(normal, motor->at->up) >= motor->settings->walkable_cosine;
}

/* Whether a contact with this normal is low enough on the capsule to be ground. */
ALWAYS_INLINE bool can_support(const capsule_motor *motor, vec3 normal) {
    double cosine = vec3_dot(normal, motor->at->up);
    return cosine > LEAST_SUPPORT_COSINE &&
           motor->at->radius * (1.0 - cosine) <= motor->settings->ground_contact_height;
}

ALWAYS_INLINE ground_contact ground_on(const contact *hit, vec3 surface_normal,
                                       amble_ground_state state) {
    return (ground_contact){hit->point,    surface_normal, hit->normal,  state,
                            hit->collider, hit->piece,     hit->material};
}

ALWAYS_INLINE void record_hit(capsule_motor *motor, const contact *hit, hit_role role) {
    if (motor->hit_count < MAX_HITS) {
        motor->hits[motor->hit_count++] = (motor_hit){*hit, motor->at->foot, role};
    }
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

/* What a landing leaves of a velocity or a displacement. */
ALWAYS_INLINE vec3 left_after_landing(const capsule_motor *motor, vec3 v, vec3 normal) {
    return motor->settings->project_on_landing ? vec3_flatten(v, normal)
                                               : land_along(v, normal, motor->at->up);
}

/* Sweeps the capsule from `foot` against the world alone, to learn its shape. Moves nothing. */
ALWAYS_INLINE bool motor_probe(capsule_motor *motor, vec3 foot, vec3 motion, sweep *cast) {
    cast->query.capsule = stance_capsule_at(motor->at, foot);
    cast->query.motion = motion;
    cast->query.limits = motor->settings->gaps;
    cast->walks = false;
    amble_sweep(&motor->search, cast);
    motor->worn |= cast->came_through;
    return cast->found;
}

/* The same straight up, or down for a negative `rise`. Only the leading cap can meet anything, so
 * it goes alone, unless one-sided faces need to know where the centre is. */
ALWAYS_INLINE bool motor_probe_upright(capsule_motor *motor, vec3 foot, double rise, sweep *cast) {
    const stance *at = motor->at;
    if (motor->search.world->has_had_one_sided || at->form != STANCE_CAPSULE) {
        return motor_probe(motor, foot, vec3_scale(at->up, rise), cast);
    }
    cast->query.capsule = round_capsule(
        vec3_add_scaled(foot, at->up, rise < 0.0 ? at->radius : at->height - at->radius), at->up,
        0.0, at->radius);
    cast->query.motion = vec3_scale(at->up, rise);
    cast->query.limits = motor->settings->gaps;
    cast->walks = false;
    return amble_sweep(&motor->search, cast);
}

/* Lets other characters cut short a sweep that was made from `foot`. */
ALWAYS_INLINE bool motor_heed_neighbors(const capsule_motor *motor, vec3 foot, sweep *cast) {
    if (motor->neighbors.count > 0) {
        capsule_shape capsule = stance_capsule_at(motor->at, foot);
        amble_neighbors_sweep(&motor->neighbors, &capsule, cast);
    }
    return cast->found;
}

/* These two are for a way that the capsule may really take. */
ALWAYS_INLINE bool motor_sweep(capsule_motor *motor, vec3 foot, vec3 motion, sweep *cast) {
    motor_probe(motor, foot, motion, cast);
    return motor_heed_neighbors(motor, foot, cast);
}

ALWAYS_INLINE bool motor_sweep_upright(capsule_motor *motor, vec3 foot, double rise, sweep *cast) {
    motor_probe_upright(motor, foot, rise, cast);
    return motor_heed_neighbors(motor, foot, cast);
}

#endif
