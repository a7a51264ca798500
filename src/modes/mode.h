/* Runs a character's mode, and changes it. */
#ifndef AMBLE_MODES_MODE_H
#define AMBLE_MODES_MODE_H

#include "character/gravity.h"
#include "modes/direct.h"
#include "modes/legs.h"
#include "modes/root_motion.h"
#include "modes/walk.h"

void amble_run_modes(tick_context *tick);

/* The phase. */
ALWAYS_INLINE void run_mode(tick_context *tick) {
    character_state *state = tick->state;
    tick->memo->unsteered_velocity = world_velocity(state);
    if (tick->is_move) {
        amble_move_directly(tick);
        return;
    }
    follow_gravity(tick);
    /* For a stock walker that can enter no other mode, the general way comes down to this. */
    if ((state->mode | state->wanted_mode) == AMBLE_MODE_WALK &&
        !(state->flags & (STATE_CLIP_PLAYS | STATE_DROPS | STATE_FLOATS)) &&
        tick->self->only_walks && !tick->world->has_had_volumes) {
        amble_turn_as_commanded(tick);
        amble_walk(tick);
    } else {
        amble_run_modes(tick);
    }
}

#endif
