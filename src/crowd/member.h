/* What the others mean for one character: its neighbours, their pushes, and being jammed. */
#ifndef AMBLE_CROWD_MEMBER_H
#define AMBLE_CROWD_MEMBER_H

#include "character/tick.h"
#include "crowd/crowd.h"

/* Gives the motor those who stand within reach of a displacement. */
void amble_find_neighbors(tick_context *tick, vec3 displacement);

/* The phase before the move: gives the motor its neighbours, and settles the displacement. */
void amble_crowd_join(tick_context *tick);

/* The phase after it: adds the hits on neighbours, takes their pushes, and lands on a head. */
void amble_crowd_meet(tick_context *tick);

#endif
