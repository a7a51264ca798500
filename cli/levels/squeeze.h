/* Whether a capsule really has nowhere to go, by searching all the places near it. */
#ifndef TOOL_SQUEEZE_H
#define TOOL_SQUEEZE_H

#include "levels/checker.h"

typedef struct squeeze_query {
    amble_vec3 foot, up;   /* in the level's frame */
    double radius, height; /* m */
    /* Capsules of the same size and tilt that are also in the way. */
    const amble_vec3 *other_feet;
    size_t other_count;
} squeeze_query;

/* Whether a shift of at most a sixth of its radius leaves 5 mm clear all round it. Room with less
 * than 2 mm to spare beyond that may be missed. */
bool squeeze_has_room(const checker *check, const squeeze_query *query);

#endif
