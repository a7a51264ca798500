/* Amble: a physical character controller. This header includes the whole core API.
 *
 *   1. Create a world (world.h).
 *   2. Create shapes (shape.h) and place them as bodies (body.h).
 *   3. Create a character (character.h), perhaps from a preset (preset.h).
 *   4. Each tick, give it a command (walker.h), call amble_world_step, then read its state and
 *      the world's events.
 *
 * A game that owns velocity calls amble_character_move (move.h) in place of step 4.
 *
 * Units are metres, seconds and kilograms. Settings give angles in degrees; angular velocities are
 * radians a second. Axes are right-handed, and no direction is special.
 *
 * Structs grow at the end. A def starts from its _init function; with other structs you pass their
 * size. Those passed without a size, such as vectors and motions, never change. A call that fails
 * returns a named error and changes nothing.
 *
 * Threads: worlds share nothing. Calls that take a const world may run at once on many threads
 * while no other call on that world runs. See amble_world_def.parallel_for for the step. */
#ifndef AMBLE_AMBLE_H
#define AMBLE_AMBLE_H

#include "amble/base.h"
#include "amble/body.h"
#include "amble/bulk.h"
#include "amble/character.h"
#include "amble/fields.h"
#include "amble/mode.h"
#include "amble/move.h"
#include "amble/preset.h"
#include "amble/query.h"
#include "amble/shape.h"
#include "amble/state.h"
#include "amble/timed_move.h"
#include "amble/walker.h"
#include "amble/world.h"

#endif
