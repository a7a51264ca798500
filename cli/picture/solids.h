/* A scene's shapes as triangles, for drawing. */
#ifndef TOOL_SOLIDS_H
#define TOOL_SOLIDS_H

#include "scene/scene.h"

typedef void (*triangle_fn)(void *context, const amble_vec3 corners[3]);

/* Round shapes get fewer in a crowded scene. Only a mesh's have a meaningful winding. */
void solid_visit(const scene *script, const scene_shape *shape, amble_pose pose, triangle_fn visit,
                 void *context);

#endif
