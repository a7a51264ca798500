/* Contacts between a box or hull and a triangle. ODE's own are not good enough to rest on: it finds
 * one point for a hull, and catches a sliding mesh on the edges inside a flat floor. */
#ifndef TOOL_ENGINES_POLYTOPE_H
#define TOOL_ENGINES_POLYTOPE_H

#include "engines/solid.h"

typedef struct polytope_face {
    amble_vec3 normal; /* unit; outwards */
    double offset;     /* m */
} polytope_face;

typedef struct polytope {
    amble_vec3 *vertices;
    polytope_face *faces;
    uint32_t vertex_count, face_count;
    amble_vec3 center; /* a point inside */
} polytope;

/* For a box, or a solid that has a hull. Any other gives one with no faces. False without memory.
 */
bool polytope_create(const solid *shape, polytope *result);
void polytope_free(polytope *convex);

enum { POLYTOPE_MAX_CONTACTS = 48 };

typedef struct polytope_contact {
    amble_vec3 point;
    amble_vec3 normal; /* unit; the way that the polytope must move */
    double depth;      /* m */
} polytope_contact;

typedef struct polytope_contacts {
    polytope_contact found[POLYTOPE_MAX_CONTACTS];
    int count;
} polytope_contacts;

/* Adds to `contacts`. All is in the polytope's frame. A triangle with one side is ignored when the
 * polytope's centre is behind it, unless `any_side` is set. */
void polytope_touch(const polytope *convex, const amble_vec3 corners[3], bool any_side,
                    polytope_contacts *contacts);

#endif
