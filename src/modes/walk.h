/* The walker: walking, sliding, jumping, crouching and facing, from a command. */
#ifndef AMBLE_MODES_WALK_H
#define AMBLE_MODES_WALK_H

#include "modes/mode.h"

extern const movement_mode amble_walk_mode;

#endif
