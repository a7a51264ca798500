/* A world's modes: ours, and those that the game has added. */
#ifndef AMBLE_MODES_TABLE_H
#define AMBLE_MODES_TABLE_H

#include "character/population.h"

/* Null for an unknown one. */
const amble_mode_def *amble_mode_find(const amble_world *world, amble_mode mode);

#endif
