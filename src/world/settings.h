/* Reading a game's def of a character. */
#ifndef AMBLE_WORLD_SETTINGS_H
#define AMBLE_WORLD_SETTINGS_H

#include "amble/character.h"
#include "collision/world.h"

#define FIRST_CHARACTER_DEF_SIZE SIZE_THROUGH(amble_character_def, reserved_pointer)

void amble_setting_write(amble_character_def *def, const amble_setting *setting, double value);

amble_result amble_settings_check(amble_world *world, const amble_character_def *def);

/* Copies it over `def`, which keeps what it lacks, and checks that. */
amble_result amble_settings_read(amble_world *world, const amble_character_def *given,
                                 amble_character_def *def);

#endif
