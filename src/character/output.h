/* What ticks put out: events, impulses and counts of their work. */
#ifndef AMBLE_CHARACTER_OUTPUT_H
#define AMBLE_CHARACTER_OUTPUT_H

#include "amble/body.h"
#include "collision/world.h"

/* A list that the game never reads is emptied at this length. */
enum { MOST_UNREAD_EVENTS = 65536 };

typedef struct tick_output {
    _Alignas(64) /* threads fill neighbouring ones */
        amble_counters counters;
    LIST_OF(amble_event) events;
    LIST_OF(amble_impulse) impulses;
    uint32_t first_event; /* how many came before these */
    uint32_t kept_events; /* of the world step, while a chosen step adds its own */
    uint32_t riders;      /* a bit for each that stands on another, and is still to tick */
    bool overflowed;
} tick_output;

/* Hands the impulses to their bodies, and empties that list. */
void amble_output_deliver(amble_world *world, tick_output *out);

void amble_output_free(tick_output *out, allocator *memory);

#endif
