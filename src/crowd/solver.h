/* Reconciles the wishes of near pairs by mass. */
#ifndef AMBLE_CROWD_SOLVER_H
#define AMBLE_CROWD_SOLVER_H

#include "crowd/crowd.h"

/* False if memory ran out, and some pairs only block each other. */
bool amble_crowd_solve(amble_world *world);

#endif
