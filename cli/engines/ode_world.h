/* What the two halves of the ODE solver share. */
#ifndef TOOL_ENGINES_ODE_WORLD_H
#define TOOL_ENGINES_ODE_WORLD_H

#include "algebra/vector.h"
#include "engines/polytope.h"

#include <ode/ode.h>

/* m. Resting bodies stay this deep in one another, so that their contacts last from step to step.
 */
#define CONTACT_LAYER 0.0005

typedef struct ode_world {
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    dGeomID probe; /* a box that finds a mesh's triangles */
} ode_world;

/* A geom's user data. */
typedef struct ode_body {
    double friction;
    uint32_t number;
    const solid *shape;
    polytope convex; /* without faces if it is round, or a fixed mesh */
    dTriMeshDataID mesh;
    dTriIndex *indices;
    dJointID hinge; /* or null */
} ode_body;

static inline amble_vec3 from_ode(const dReal *vector) {
    return vector_make(vector[0], vector[1], vector[2]);
}

/* The near callback; `solver` is the ode_world. */
void ode_add_contacts(void *solver, dGeomID one, dGeomID other);

#endif
