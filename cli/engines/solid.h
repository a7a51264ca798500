/* A scene's shape made ready for a rigid-body engine, the same for all of them. */
#ifndef TOOL_ENGINES_SOLID_H
#define TOOL_ENGINES_SOLID_H

#include "scene/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct solid {
    scene_shape_kind kind;
    amble_vec3 size;       /* m; a box's */
    double radius, height; /* m; as in scene_shape */
    const level *surface;  /* a mesh's triangles, or a hull's faces wound outwards */
    bool one_sided;

    /* Engines want a body's origin at its centre of mass and its axes along those of its inertia.
     * This is that frame within the scene's shape, and the geometry above is given in it. */
    amble_pose frame;
    amble_vec3 inertia; /* m^2; for each kilogram, about the three axes */

    level hull;     /* a hull's faces, or those round a mesh with a mass; else empty */
    level own_mesh; /* such a mesh's triangles */
} solid;

/* Only a dynamic one gets a frame and an inertia. A mesh has those of its convex hull. The shape
 * must outlive the solid, which must not be moved. A failure leaves nothing to free. */
bool solid_create(const scene_shape *shape, bool dynamic, solid *result, problem *error);
void solid_free(solid *body);

static inline amble_vec3 solid_vertex(const level *surface, uint32_t index) {
    const float *vertex = surface->vertices + 3 * (size_t)index;
    const amble_vec3 point = {vertex[0], vertex[1], vertex[2]};
    return point;
}

/* The faces of the points' convex hull, wound outwards. Flat ones are given a little thickness. */
bool solid_hull(const amble_vec3 *points, uint32_t count, level *faces, problem *error);

#ifdef __cplusplus
}
#endif

#endif
