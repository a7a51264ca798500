/* Turns gravity, forces and the velocity that the mode chose into the tick's one displacement. */
#ifndef AMBLE_CHARACTER_FORCES_H
#define AMBLE_CHARACTER_FORCES_H

#include "character/tick.h"

void amble_apply_forces(tick_context *tick);

/* As in a knock-back: if it has ground, it is about to leave that at its lift. */
void amble_lose_control(tick_context *tick);

/* For a blow that has already changed its velocity by `speed`. */
void amble_knock_back(tick_context *tick, const contact *by, double speed);

#endif
