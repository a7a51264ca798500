#include "modes/mode.h"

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
