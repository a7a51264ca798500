/* Saving and restoring what changes from tick to tick, for rollback, replays and saved games.
 *
 * The bytes are the same on every platform, and every later version reads them. They hold no
 * shapes, settings or callbacks. An object with a key is found by that key. One without is found by
 * its handle, so those must have been created in the same order. Restoring and replaying the same
 * calls gives the same bits. */
#ifndef AMBLE_STATE_H
#define AMBLE_STATE_H

#include "amble/base.h"

/* Each save also stores `extra_size` bytes of the game's own, and sets `size` to the room that it
 * needs. A null buffer asks for that size alone; a short one gives AMBLE_ERROR_BUFFER_TOO_SMALL. */
AMBLE_API amble_result amble_character_save(const amble_world *world, amble_character_id character,
                                            const void *extra, size_t extra_size, void *buffer,
                                            size_t capacity, size_t *size);

/* Gravity, every character, and every body that has a key, moves or has moved. */
AMBLE_API amble_result amble_world_save(const amble_world *world, const void *extra,
                                        size_t extra_size, void *buffer, size_t capacity,
                                        size_t *size);

/* A character's state can be restored into any character. A world's needs the same characters and
 * saved bodies, or gives AMBLE_ERROR_STATE_MISMATCH. So does a state with declared fields, for a
 * character that declares none. */
AMBLE_API amble_result amble_character_restore(amble_world *world, amble_character_id character,
                                               const void *data, size_t size);
AMBLE_API amble_result amble_world_restore(amble_world *world, const void *data, size_t size);

/* Restores the objects that the state and the world both have, and leaves the extra ones alone. */
AMBLE_API amble_result amble_world_restore_matching(amble_world *world, const void *data,
                                                    size_t size);

/* An object that only a saved state has, or only the world. One of the two handles is null. */
typedef struct amble_difference {
    uint64_t key;       /* 0 if it has none */
    amble_body_id body; /* for one that is missing, the handle that it had */
    amble_character_id character;
    amble_bool missing; /* from the world; otherwise it is extra */
    uint32_t reserved;
} amble_difference;

/* What keeps amble_world_restore from working: missing objects, then extra ones. A body without a
 * key is never extra. Writes up to `capacity`, and sets `count` to how many there are in all. */
AMBLE_API amble_result amble_world_find_differences(const amble_world *world, const void *data,
                                                    size_t size, amble_difference *differences,
                                                    size_t difference_size, uint32_t capacity,
                                                    uint32_t *count);

/* The handle of the object with that key, or the null handle. Bodies and characters have keys of
 * their own, and a second use of one gives AMBLE_ERROR_DUPLICATE. */
AMBLE_API amble_result amble_world_find_body(const amble_world *world, uint64_t key,
                                             amble_body_id *body);
AMBLE_API amble_result amble_world_find_character(const amble_world *world, uint64_t key,
                                                  amble_character_id *character);

/* Finds the game's own bytes inside a saved state of either kind. */
AMBLE_API amble_result amble_state_get_extra(const void *data, size_t size, const void **extra,
                                             size_t *extra_size);

/* A hash of what a save would hold, to compare two machines or two runs of one version. */
AMBLE_API amble_result amble_character_hash(const amble_world *world, amble_character_id character,
                                            uint64_t *hash);
AMBLE_API amble_result amble_world_hash(const amble_world *world, uint64_t *hash);

#endif
