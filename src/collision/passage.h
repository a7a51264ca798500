/* Meeting bodies while they move. A passage is a part of the latest step, seen from a frame that
 * moves too. A body at rest in that frame is scenery, whatever its speed in the world. */
#ifndef AMBLE_COLLISION_PASSAGE_H
#define AMBLE_COLLISION_PASSAGE_H

#include "collision/contact.h"
#include "collision/movers.h"

/* Within a passage a body is taken not to turn. Over this many radians, that misplaces it at a
 * character's head by less than half a radius. */
#define MOST_PASSAGE_TURN 0.08

typedef struct passage {
    double from, to; /* shares of the step */
    vec3 anchor;     /* a point of the capsule, at `from` */
    vec3 carry;      /* how far the frame takes it by `to` */
    double left;     /* share of the passage that is still to come */
} passage;

/* How far a body moves at the anchor in the whole passage, as the frame sees it. */
vec3 amble_passage_motion(const passage *span, const body_object *body);

/* Sweeps a capsule, placed as the frame will be at `to`, through what is left of the passage. Each
 * body is swept by its own relative motion. The hit's point is on the body as it is at `to`. */
bool amble_passage_sweep(const search_scope *search, const passage *span,
                         const capsule_shape *capsule, vec3 motion, gap_limits limits,
                         contact *hit);

/* Into how many passages the step must be cut so that no body in the box turns far in one. */
uint32_t amble_passage_count(const search_scope *search, const bounds *box);

#endif
