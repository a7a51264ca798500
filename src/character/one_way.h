/* Platforms that block a character only from above. */
#ifndef AMBLE_CHARACTER_ONE_WAY_H
#define AMBLE_CHARACTER_ONE_WAY_H

#include "character/tick.h"

/* For the world's is_held_up. */
bool amble_one_way_holds_up(const search_scope *search, uint32_t index);

/* Lets the tick's move pass through them all. */
void amble_drop_through(tick_context *tick);

#endif
