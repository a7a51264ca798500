/* The convex hull of a set of points. */
#ifndef AMBLE_GEOMETRY_HULL_H
#define AMBLE_GEOMETRY_HULL_H

#include "geometry/mesh.h"

/* Bakes the hull's faces, wound outwards, with `origin` taken off every point. `solid` is false
 * for a hull too thin to have an inside. Returns false if memory runs out. */
bool amble_hull_bake(baked_mesh *mesh, allocator *memory, const vec3 *points, uint32_t count,
                     vec3 origin, bool *solid);

#endif
