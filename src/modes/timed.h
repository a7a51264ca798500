/* Timed moves, which are laid over the displacement that a mode and the forces have made. */
#ifndef AMBLE_MODES_TIMED_H
#define AMBLE_MODES_TIMED_H

#include "character/tick.h"

/* A tag of 0 stands for all. */
double amble_timed_time_left(const character_state *state, uint32_t tag);

/* Dropping leaves the velocity as it is, and stopping leaves the end speed. */
void amble_timed_drop(character_state *state, uint32_t tag);
void amble_timed_stop(const amble_world *world, character_state *state, uint32_t tag);

void amble_timed_follow(tick_context *tick);

/* The phase. */
ALWAYS_INLINE void follow_timed_moves(tick_context *tick) {
    if (tick->state->move_count > 0) {
        amble_timed_follow(tick);
    }
}

/* Whether one is under way that replaces all of its velocity. */
static inline bool is_driven(const character_state *state) {
    bool driven = false;
    for (uint32_t i = 0; i < state->move_count; i++) {
        driven |=
            state->moves[i].blend == AMBLE_BLEND_REPLACE && state->moves[i].delay <= TIME_SLACK;
    }
    return driven;
}

#endif
