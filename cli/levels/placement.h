/* The affine transforms of a level file's nodes. */
#ifndef TOOL_PLACEMENT_H
#define TOOL_PLACEMENT_H

#include "levels/level.h"

typedef struct placement {
    amble_vec3 axes[3]; /* where X, Y and Z go */
    amble_vec3 origin;
} placement;

placement placement_from_parts(amble_vec3 translation, amble_quat rotation, amble_vec3 scale);

/* `inner`, and then `outer`. */
placement placement_combine(const placement *outer, const placement *inner);

/* A mirrored triangle is turned over, so that it still faces outwards. */
bool placement_add_triangle(const placement *place, const amble_vec3 corners[3], level *mesh,
                            problem *error);

#endif
