/* What a move's hits and its ground do to the character's velocity, and to the things that it met.
 */
#ifndef AMBLE_CHARACTER_IMPACT_H
#define AMBLE_CHARACTER_IMPACT_H

#include "character/tick.h"

void amble_exchange(tick_context *tick);

#endif
