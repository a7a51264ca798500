/* The shape of a character or a query: a capsule, or the cylinder or box that just holds one. */
#ifndef AMBLE_GEOMETRY_CAPSULE_H
#define AMBLE_GEOMETRY_CAPSULE_H

#include "base/bounds.h"

#define MAX_CAPSULE_SIZE 1000.0 /* m */

typedef enum capsule_form { FORM_ROUND, FORM_CYLINDER, FORM_BOX } capsule_form;

/* Whatever its form, it reaches half_length + radius along its axis and radius to the side. */
typedef struct capsule_shape {
    vec3 center, axis;
    double half_length, radius;
    float front[3]; /* of a box: from its centre to its front face, which is at least a radius */
    uint32_t form;
} capsule_shape;

/* Where one shape is nearest to another. */
typedef struct capsule_contact {
    vec3 normal; /* towards the first; zero if the axes meet */
    vec3 point;  /* on the second */
    double gap;
    double time; /* share of a motion */
} capsule_contact;

ALWAYS_INLINE capsule_shape round_capsule(vec3 center, vec3 axis, double half_length,
                                          double radius) {
    return (capsule_shape){center, axis, half_length, radius, {0.0f, 0.0f, 0.0f}, FORM_ROUND};
}

ALWAYS_INLINE bool is_flat(const capsule_shape *capsule) {
    return capsule->form != FORM_ROUND;
}

/* How far a character's shape reaches from the segment of its axis. */
ALWAYS_INLINE double capsule_girth(const capsule_shape *capsule) {
    static const double shares[] = {1.0, 1.4143, 1.7321};
    return capsule->radius * shares[capsule->form];
}

#endif
