/* Steering and reading many characters in one call, for a language in which each call into C is
 * costly. Each gives what the single calls would, and writes nothing if any of those would fail.
 * The arrays have one entry for each of `characters`, and may be null if `count` is 0. */
#ifndef AMBLE_BULK_H
#define AMBLE_BULK_H

#include "amble/base.h"
#include "amble/character.h"

/* Sets the `move` of each one's command, in m/s, from three floats: x, y and z. The rest of the
 * command stays as it is. */
AMBLE_API amble_result amble_walker_set_moves(amble_world *world,
                                              const amble_character_id *characters, uint32_t count,
                                              const float *moves);

/* Writes each one's state, in `state_size` bytes. */
AMBLE_API amble_result amble_character_get_states(const amble_world *world,
                                                  const amble_character_id *characters,
                                                  uint32_t count, amble_character_state *states,
                                                  size_t state_size);

/* Writes each one's pose to draw as a 4 by 4 matrix of 16 floats: its X, Y and Z axes, then its
 * position. `alpha` is as for amble_character_get_draw_pose. */
AMBLE_API amble_result amble_character_get_draw_matrices(const amble_world *world,
                                                         const amble_character_id *characters,
                                                         uint32_t count, double alpha,
                                                         float *matrices);

#endif
