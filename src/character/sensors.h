/* The set of sensors that a character is in, and its events. */
#ifndef AMBLE_CHARACTER_SENSORS_H
#define AMBLE_CHARACTER_SENSORS_H

#include "character/tick.h"

void amble_update_sensors(tick_context *tick);

#endif
