/* A step of some manual characters together, as a crowd and on the world's threads. Bodies count as
 * having made the moves of the latest world step, and all other characters stay put. */
#ifndef AMBLE_WORLD_CHOSEN_STEP_H
#define AMBLE_WORLD_CHOSEN_STEP_H

#include "character/population.h"

/* Hears of all that the step puts out, in replays too. The game gets none of a replay's. */
typedef struct step_observer {
    void *context;
    void (*see_event)(void *context, const amble_event *event);
    void (*see_impulse)(void *context, const amble_impulse *impulse);
} step_observer;

/* `flags` are AMBLE_TICK_. The choice holds for one step. */
static inline void choose_for_step(character *self, uint32_t flags) {
    self->chosen = true;
    self->chosen_flags = (uint8_t)flags;
}

/* The world must be idle. Events are added to those that it has. */
amble_result amble_step_chosen(amble_world *world, double dt, const step_observer *observer);

#endif
