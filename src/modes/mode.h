/* A mode turns a character's input into its facing and its velocity. */
#ifndef AMBLE_MODES_MODE_H
#define AMBLE_MODES_MODE_H

#include "character/tick.h"

typedef struct movement_mode {
    void (*turn)(tick_context *tick);
    void (*steer)(tick_context *tick);
} movement_mode;

/* The phase. A game's hooks stand in for the mode's functions, and may call them. */
void amble_run_mode(tick_context *tick);

#endif
