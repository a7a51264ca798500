/* The case that distances miss: a capsule whose axis is inside a convex solid. */
#ifndef AMBLE_GEOMETRY_SOLID_H
#define AMBLE_GEOMETRY_SOLID_H

#include "geometry/mesh.h"

/* If the axis meets the solid, gives the direction and distance of its shortest way out. */
bool amble_solid_find_exit(const baked_mesh *solid, vec3 center, vec3 axis, double half_length,
                           vec3 *direction, double *depth);

/* Whether any of the axis is inside. */
bool amble_solid_holds(const baked_mesh *solid, vec3 center, vec3 axis, double half_length);

#endif
