/* A mode turns a character's input into its facing and its velocity. */
#ifndef AMBLE_MODES_MODE_H
#define AMBLE_MODES_MODE_H

#include "character/gravity.h"

typedef struct movement_mode {
    void (*turn)(tick_context *tick);
    void (*steer)(tick_context *tick);
} movement_mode;

/* The phase. A game's hooks stand in for the mode's functions, and may call them. */
ALWAYS_INLINE void run_mode(tick_context *tick) {
    const amble_character_def *def = &tick->self->def;
    if (!tick->is_move) {
        follow_gravity(tick);
    }
    if (def->update_rotation == amble_walker_update_rotation || tick->is_move) {
        tick->mode->turn(tick);
    } else {
        call_hook(tick, def->update_rotation, NULL);
    }
    if (def->update_velocity == amble_walker_update_velocity || tick->is_move) {
        tick->mode->steer(tick);
    } else {
        call_hook(tick, def->update_velocity, NULL);
    }
}

#endif
