/* Cuts polygons into triangles. Assimp 5.2 fills in the notches of some concave ones. */
#ifndef TOOL_POLYGON_H
#define TOOL_POLYGON_H

#include "levels/placement.h"

/* The time grows with the square of a polygon's corners. */
enum { POLYGON_MAX_CORNERS = 4096 };

typedef struct polygon_corner {
    amble_vec3 position; /* the caller sets this alone */
    size_t previous, next;
    bool convex, is_ear;
} polygon_corner;

bool polygon_check_size(size_t count, problem *error);

/* Always adds count - 2 triangles, even for a polygon that is bent or crosses itself. */
bool polygon_add(polygon_corner *corners, size_t count, const placement *place, level *mesh,
                 problem *error);

#endif
