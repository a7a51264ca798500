/* What a tick reads of the engine before Amble steps. */
#ifndef AMBLE_HOST_SURVEY_H
#define AMBLE_HOST_SURVEY_H

#include "host/state.h"

/* Mirrors what the characters need, and nothing else. `steps_at_once` says that the game cannot
 * steer them between this and the world's step. */
void amble_survey(amble_host *host, double dt, bool steps_at_once);

#endif
