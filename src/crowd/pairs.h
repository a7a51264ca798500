/* Finds the characters that may meet in a world step. */
#ifndef AMBLE_CROWD_PAIRS_H
#define AMBLE_CROWD_PAIRS_H

#include "crowd/crowd.h"

/* Readies the grid, once every solid character has entered the crowd. Each reaches `leeway` m
 * further than it must. */
void amble_pairs_prepare(amble_world *world, double leeway);

/* Finds the share of the pairs that falls to one batch. */
void amble_pairs_find(amble_world *world, uint32_t batch);

/* Finds afresh the pairs of those who were shoved, none of them by more than `furthest` m. */
void amble_pairs_revise(amble_world *world, double furthest);

#endif
