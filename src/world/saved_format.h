/* A saved state is, in little-endian order:
 *
 *   "AMBL", kind (u32), version (u32), size of the game's bytes (u64), those bytes,
 *   the contents, and a hash (u64) of all that came before.
 *
 * A world's contents are its tick and gravity, then a count and a list of characters, then the same
 * for bodies. Each starts with its handle and key; tables of fields have the rest. A character goes
 * on with its timed moves, its declared input and state, and who each collider is that it refers
 * to.
 *
 * Version 1 has no keys, and its characters end with their sensors. */
#ifndef AMBLE_WORLD_SAVED_FORMAT_H
#define AMBLE_WORLD_SAVED_FORMAT_H

#include "amble/state.h"
#include "character/population.h"

enum {
    SAVED_MAGIC = 0x4c424d41,
    SAVED_CHARACTER = 1,
    SAVED_WORLD = 2,
    SAVED_VERSION = 2,
    SAVED_HEADER_SIZE = 20,
    SAVED_HASH_SIZE = 8
};

typedef struct body_state {
    amble_pose pose;
    body_travel travel;
    vec3 given_linear_velocity, given_angular_velocity;
} body_state;

/* A character as it is read, before it replaces anything. */
typedef struct character_record {
    character_state state;
    unsigned char own[FIELD_SETS][AMBLE_MAX_STATE_SIZE];
} character_record;

static inline bool is_saved_body(const amble_world *world, uint32_t index) {
    return slots_in_use(&world->body_slots, index) &&
           (world->bodies[index].has_moved || world->bodies[index].key != 0);
}

void amble_stream_body(byte_stream *stream, body_state *state);
void amble_write_character(byte_stream *stream, const amble_world *world, const character *self);

/* For `self`, in this world's handles. With a null `self` it only gets past the character. */
amble_result amble_read_character(byte_stream *stream, const amble_world *world,
                                  const character *self, character_record *record);

static inline amble_result check_readable(const amble_world *world) {
    if (!world) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    return world->activity == WORLD_IDLE ? AMBLE_OK : AMBLE_ERROR_BUSY;
}

#endif
