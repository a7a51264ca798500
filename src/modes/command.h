/* The game's input to a character's mode. */
#ifndef AMBLE_MODES_COMMAND_H
#define AMBLE_MODES_COMMAND_H

#include "amble/walker.h"
#include "collision/world.h"

/* `world` may be null. */
amble_result amble_walker_check_command(amble_world *world, const amble_command *command);

#endif
