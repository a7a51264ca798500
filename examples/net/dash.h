/* The game's one ability. It has no network code: its button and its state are declared fields. */
#ifndef DASH_H
#define DASH_H

#include "demo.h"

/* Call it on both ends. */
amble_character_id dasher_create(amble_world *world, amble_vec3 position);

void dasher_press(amble_world *world, amble_character_id character);
uint32_t dasher_count_dashes(const amble_world *world, amble_character_id character);

#endif
