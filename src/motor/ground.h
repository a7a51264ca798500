/* Decides what a contact is worth as ground. Shared by the motor's own files. */
#ifndef AMBLE_MOTOR_GROUND_H
#define AMBLE_MOTOR_GROUND_H

#include "motor/motor.h"

/* A contact this close to vertical holds nothing up. */
#define LEAST_SUPPORT_COSINE 0.02

ALWAYS_INLINE bool is_walkable(const capsule_motor *self, vec3 normal) {
    return vec3_dot(normal, self->at->up) >= self->settings->walkable_cosine;
}

/* Whether a contact with this normal is low enough on the capsule to be ground. */
ALWAYS_INLINE bool can_support(const capsule_motor *self, vec3 normal) {
    double cosine = vec3_dot(normal, self->at->up);
    return cosine > LEAST_SUPPORT_COSINE &&
           self->at->radius * (1.0 - cosine) <= self->settings->ground_contact_height;
}

ALWAYS_INLINE ground_contact ground_on(const contact *hit, vec3 surface_normal,
                                       amble_ground_state state) {
    return (ground_contact){hit->point,    surface_normal, hit->normal,  state,
                            hit->collider, hit->piece,     hit->material};
}

ALWAYS_INLINE void record_hit(capsule_motor *self, const contact *hit, hit_role role) {
    if (self->hit_count < MAX_HITS) {
        self->hits[self->hit_count++] = (motor_hit){*hit, self->at->foot, role};
    }
}

/* The normal of the surface that lies on top of a contact, which at an edge is not its own. */
vec3 amble_ground_surface_normal(const capsule_motor *self, const contact *hit);

/* Whether one contact, with the capsule at `foot`, is stable ground by itself. */
bool amble_ground_is_stable(const capsule_motor *self, vec3 foot, const contact *hit,
                            ground_contact *ground);

typedef enum step_outcome {
    STEP_TAKEN,
    STEP_REFUSED,
    STEP_DEFLECTED /* something else is in the way up there */
} step_outcome;

/* Tries to get over `riser` by `move`. Gives the share of the move made, or what deflected it. */
step_outcome amble_step_over(capsule_motor *self, const contact *riser, vec3 move, double *share,
                             contact *blocker);

#endif
