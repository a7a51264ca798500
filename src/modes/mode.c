#include "modes/mode.h"

#include "character/gravity.h"

/* Null unless this is that character's own tick. */
static tick_context *tick_of(const amble_tick *call) {
    const character *self =
        call && call->world ? world_find_character(call->world, call->character) : NULL;
    return self ? self->tick : NULL;
}

void amble_walker_update_rotation(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    if (tick) {
        tick->mode->turn(tick);
    }
}

void amble_walker_update_velocity(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    if (tick) {
        tick->mode->steer(tick);
    }
}

void amble_run_mode(tick_context *tick) {
    const amble_character_def *def = &tick->self->def;
    if (!tick->is_move) {
        amble_follow_gravity(tick);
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
