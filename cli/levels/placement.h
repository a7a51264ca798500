/* The affine transforms of a level file's nodes. */
#ifndef TOOL_PLACEMENT_H
#define TOOL_PLACEMENT_H

#include "levels/level.h"

typedef struct placement {
    amble_vec3 axes[3]; /* where X, Y and Z go */
    amble_vec3 origin;
} placement;

#define PLACEMENT_IDENTITY ((placement){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

/* Metres and Y up, where the units do not say. */
placement placement_from_units(level_units units);
placement placement_from_columns(const double matrix[16]);
placement placement_from_parts(amble_vec3 translation, amble_quat rotation, amble_vec3 scale);

/* `inner`, and then `outer`. */
placement placement_combine(const placement *outer, const placement *inner);

amble_vec3 placement_apply(const placement *place, amble_vec3 point);
bool placement_is_mirror(const placement *place);

/* A mirrored triangle is turned over, so that it still faces outwards. */
bool placement_add_triangle(const placement *place, const amble_vec3 corners[3], level *mesh,
                            problem *error);

#endif
