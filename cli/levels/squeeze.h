/* Whether a character really has nowhere to go, by searching all the places near it. */
#ifndef TOOL_SQUEEZE_H
#define TOOL_SQUEEZE_H

#include "levels/checker.h"

typedef struct squeeze_query {
    figure body; /* in the level's frame */
    /* Figures of the same shape, size and tilt that are also in the way. Without facings, they face
     * as it does. */
    const amble_vec3 *other_feet, *other_facings;
    size_t other_count;
} squeeze_query;

/* Whether a shift of at most a sixth of its radius leaves 5 mm clear all round it. Room with less
 * than 2 mm to spare beyond that may be missed. */
bool squeeze_has_room(const checker *check, const squeeze_query *query);

#endif
