/* Saving and restoring what changes from tick to tick, for rollback, replays and saved games.
 *
 * The bytes are the same on every platform, and every later version reads them. They hold no
 * shapes, settings or callbacks: restore into a world whose bodies and characters were created in
 * the same order. Restoring and replaying the same calls gives the same bits. */
#ifndef AMBLE_STATE_H
#define AMBLE_STATE_H

#include "amble/base.h"

/* Each save also stores `extra_size` bytes of the game's own, and sets `size` to the room that it
 * needs. A null buffer asks for that size alone; a short one gives AMBLE_ERROR_BUFFER_TOO_SMALL. */
AMBLE_API amble_result amble_character_save(const amble_world *world, amble_character_id character,
                                            const void *extra, size_t extra_size, void *buffer,
                                            size_t capacity, size_t *size);

/* Gravity, every character, and every body that moves or has moved. */
AMBLE_API amble_result amble_world_save(const amble_world *world, const void *extra,
                                        size_t extra_size, void *buffer, size_t capacity,
                                        size_t *size);

/* A character's state can be restored into any character. A world's needs the same characters and
 * moving bodies, or gives AMBLE_ERROR_STATE_MISMATCH. */
AMBLE_API amble_result amble_character_restore(amble_world *world, amble_character_id character,
                                               const void *data, size_t size);
AMBLE_API amble_result amble_world_restore(amble_world *world, const void *data, size_t size);

/* Finds the game's own bytes inside a saved state of either kind. */
AMBLE_API amble_result amble_state_get_extra(const void *data, size_t size, const void **extra,
                                             size_t *extra_size);

/* A hash of what a save would hold, to compare two machines or two runs of one version. */
AMBLE_API amble_result amble_character_hash(const amble_world *world, amble_character_id character,
                                            uint64_t *hash);
AMBLE_API amble_result amble_world_hash(const amble_world *world, uint64_t *hash);

#endif
