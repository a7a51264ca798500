/* Hooks and events that tell the game what a tick found. */
#ifndef AMBLE_CHARACTER_REPORT_H
#define AMBLE_CHARACTER_REPORT_H

#include "character/tick.h"

void amble_call_ground_hooks(const tick_context *tick);

/* The phase that ends the first half of a tick. */
ALWAYS_INLINE void report_ground(const tick_context *tick) {
    if (tick->self->def.on_ground_hit || tick->self->def.after_ground_update) {
        amble_call_ground_hooks(tick);
    }
}

/* The phase that ends a tick. */
void amble_report_move(tick_context *tick);

amble_hit amble_describe_hit(const tick_context *tick, uint32_t index);

#endif
