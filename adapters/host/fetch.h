/* Mirrors what a call on the world is about to look at, if that is within a character's reach. */
#ifndef AMBLE_HOST_FETCH_H
#define AMBLE_HOST_FETCH_H

#include "host/state.h"

/* Where that cannot be done, each tick mirrors all that is within reach. */
void amble_fetch_start(amble_host *host);
void amble_fetch_stop(amble_host *host);

/* Mirrors all that is within reach, if the world is in a state to take it. */
void amble_fetch_everything(const amble_host *host);

#endif
