/* What a tick tells the game and its bodies. A tick with no output tells nothing. */
#ifndef AMBLE_CHARACTER_EVENTS_H
#define AMBLE_CHARACTER_EVENTS_H

#include "character/tick.h"

/* Null if it was not raised. `where` may be null. */
amble_event *amble_raise_event(tick_context *tick, amble_event_type type, collider_id other,
                               const contact *where);

void amble_give_impulse(tick_context *tick, uint32_t body_index, vec3 impulse, vec3 point,
                        vec3 shift);

#endif
