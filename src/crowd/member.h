/* What the others mean for one character: its neighbours, their pushes, and being jammed. */
#ifndef AMBLE_CROWD_MEMBER_H
#define AMBLE_CROWD_MEMBER_H

#include "character/tick.h"
#include "crowd/crush.h"

/* Gives the motor those who stand within reach of a displacement. Returns whether it has been
 * forced together with any. */
bool amble_find_neighbors(tick_context *tick, vec3 displacement);

void amble_crowd_join(tick_context *tick);
void amble_crowd_meet(tick_context *tick);

ALWAYS_INLINE bool has_pairs(const tick_context *tick) {
    return tick->in_crowd && tick->self->def.solid &&
           crowd_links_of(tick->world->crowd, tick->index).count > 0;
}

/* The phase before the move: gives the motor its neighbours, and settles the displacement. */
ALWAYS_INLINE void join_crowd(tick_context *tick) {
    if (tick->in_crowd ? has_pairs(tick) : tick->self->def.solid) {
        amble_crowd_join(tick);
    }
}

/* The phase after it: adds the hits on neighbours, takes their pushes, and lands on a head. */
ALWAYS_INLINE void meet_crowd(tick_context *tick) {
    if (has_pairs(tick)) {
        amble_crowd_meet(tick);
    } else {
        tick->state->jam_time = 0.0;
    }
    if (tick->motor.worn || (tick->motor.neighbors.count > 0 && !tick->in_batch)) {
        amble_check_move(tick);
    }
}

#endif
