/* Where most characters are far apart, each is sorted with room to spare: its berth. The grid is
 * then kept until one leaves its own, and those with no other berth in reach look for no pairs.
 * Like a cache, that changes speed and never results. */
#ifndef AMBLE_CROWD_BERTHS_H
#define AMBLE_CROWD_BERTHS_H

#include "crowd/crowd.h"

/* In place of amble_crowd_enter, while the grid has berths. */
void amble_berth_check(amble_world *world, uint32_t index);

/* Once all have been checked. If they do not hold, all must enter the crowd. */
bool amble_berths_hold(amble_world *world);

/* Sorts those who have entered the crowd, into berths if that is likely to pay. */
void amble_berths_assign(amble_world *world);

/* For a while, every step sorts the grid afresh. */
void amble_berths_give_up(amble_world *world);

#endif
