/* Characters that bodies have carried or pushed into one another. They make room before they move,
 * each handing the push on to the next. Those who cannot are left to crush.h. */
#ifndef AMBLE_CROWD_FORCED_H
#define AMBLE_CROWD_FORCED_H

#include "character/tick.h"
#include "crowd/crowd.h"

ALWAYS_INLINE bool may_be_forced(const crowd_plan *a, const crowd_plan *b) {
    return !a->waits && !b->waits &&
           (a->crushed || b->crushed || !is_same_motion(a->carry, b->carry));
}

/* How far `a` must go along `normal` to undo what was forced on the two; or 0. */
double amble_forced_depth(const crowd_plan *a, const crowd_plan *b, vec3 *normal);

/* For the pairs of a world step. It changes plans, and returns the furthest that it has shoved any.
 */
double amble_make_room_in_crowd(amble_world *world);

/* For one that ticks alone. */
void amble_make_room_for(tick_context *tick);

#endif
