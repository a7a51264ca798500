/* The walker: walking, sliding, jumping and crouching, from a command. */
#ifndef AMBLE_MODES_WALK_H
#define AMBLE_MODES_WALK_H

#include "character/tick.h"

void amble_walk(tick_context *tick);

#endif
