/* Keeps a tick's own displacement from ledges, and the character in its plane. */
#ifndef AMBLE_CHARACTER_CONFINE_H
#define AMBLE_CHARACTER_CONFINE_H

#include "character/tick.h"

void amble_confine(tick_context *tick);
void amble_return_to_plane(tick_context *tick);

/* The phase. */
ALWAYS_INLINE void confine(tick_context *tick) {
    if (tick->self->is_confined) {
        amble_confine(tick);
    }
}

#endif
