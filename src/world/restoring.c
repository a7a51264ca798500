/* The calls that read a saved state. */
#include "world/saved_format.h"

/* Checks the wrapping, and leaves the stream over the contents. */
static amble_result open_saved(byte_stream *stream, const void *data, size_t size, uint32_t *kind) {
    if (!data) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    *stream = (byte_stream){
        .input = data, .size = size, .hash = STREAM_FIRST_HASH, .version = SAVED_VERSION};
    if (size < SAVED_HEADER_SIZE + SAVED_HASH_SIZE || stream_integer(stream, 0, 4) != SAVED_MAGIC) {
        return AMBLE_ERROR_CORRUPT_DATA;
    }
    *kind = (uint32_t)stream_integer(stream, 0, 4);
    uint64_t version = stream_integer(stream, 0, 4);
    uint64_t extra_size = stream_integer(stream, 0, 8);
    if (version > SAVED_VERSION) {
        return AMBLE_ERROR_NEWER_VERSION;
    }
    while (stream->at < size - SAVED_HASH_SIZE) {
        stream_byte(stream, 0);
    }
    uint64_t hash = stream->hash;
    if (version == 0 || extra_size > size - SAVED_HEADER_SIZE - SAVED_HASH_SIZE ||
        stream_integer(stream, 0, SAVED_HASH_SIZE) != hash) {
        return AMBLE_ERROR_CORRUPT_DATA;
    }
    stream->at = SAVED_HEADER_SIZE + (size_t)extra_size;
    stream->size = size - SAVED_HASH_SIZE;
    stream->version = (uint32_t)version;
    return AMBLE_OK;
}

static amble_result open_kind(byte_stream *stream, const void *data, size_t size, uint32_t wanted) {
    uint32_t kind = 0;
    RETURN_IF_FAILED(open_saved(stream, data, size, &kind));
    return kind == wanted ? AMBLE_OK : AMBLE_ERROR_CORRUPT_DATA;
}

static amble_result check_finished(const byte_stream *stream) {
    return stream->failed || stream->at != stream->size ? AMBLE_ERROR_CORRUPT_DATA : AMBLE_OK;
}

amble_result amble_state_get_extra(const void *data, size_t size, const void **extra,
                                   size_t *extra_size) {
    byte_stream stream;
    uint32_t kind;
    RETURN_IF_FAILED(extra && extra_size ? open_saved(&stream, data, size, &kind)
                                         : AMBLE_ERROR_NULL_ARGUMENT);
    *extra = stream.input + SAVED_HEADER_SIZE;
    *extra_size = stream.at - SAVED_HEADER_SIZE;
    return AMBLE_OK;
}

static void adopt_record(amble_world *world, uint32_t index, const character_record *record) {
    amble_character_adopt_state(world, index, &record->state);
    for (int set = 0; set < FIELD_SETS; set++) {
        own_block *block = character_at(world, index)->own[set];
        if (block) {
            memcpy(block->bytes, record->own[set], block->layout->size);
        }
    }
}

static const char *cause_of(amble_result result) {
    if (result == AMBLE_ERROR_UNKNOWN_MODE) {
        return "mode";
    }
    return result == AMBLE_ERROR_STATE_MISMATCH ? "fields" : "data";
}

amble_result amble_character_restore(amble_world *world, amble_character_id id, const void *data,
                                     size_t size) {
    character *self;
    RETURN_IF_FAILED(world_change_character(world, id, &self));
    byte_stream stream;
    CHECK_ARGUMENT(world, open_kind(&stream, data, size, SAVED_CHARACTER), "data");
    character_record record;
    amble_result result = amble_read_character(&stream, world, self, &record);
    CHECK_ARGUMENT(world, result, cause_of(result));
    CHECK_ARGUMENT(world, check_finished(&stream), "data");
    adopt_record(world, id.index, &record);
    return AMBLE_OK;
}

static void restore_body(amble_world *world, uint32_t index, const body_state *state,
                         bool has_moved) {
    body_object *body = &world->bodies[index];
    amble_body_override_travel(world, index, &state->travel);
    body->pose = state->pose;
    body->given_linear_velocity = state->given_linear_velocity;
    body->given_angular_velocity = state->given_angular_velocity;
    body->has_moved = has_moved;
    amble_body_file(world, index, true);
}

/* A body without a key that the state leaves out had not yet moved. */
static void send_bodies_home(amble_world *world) {
    for (uint32_t i = 0; i < world->body_slots.all.count; i++) {
        if (is_saved_body(world, i) && world->bodies[i].key == 0) {
            amble_pose home = world->bodies[i].first_pose;
            restore_body(world, i,
                         &(body_state){.pose = home, .travel = {.start = home, .end = home}},
                         false);
        }
    }
}

/* Spares keyed scenery from being filed again as a mover. */
static bool stands_still_at(const body_object *body, const body_state *state) {
    const body_travel *travel = &state->travel;
    return !body->has_moved && pose_equal(&body->pose, &state->pose) &&
           pose_equal(&body->pose, &travel->start) && pose_equal(&body->pose, &travel->end) &&
           vec3_is_zero(travel->linear_velocity) && vec3_is_zero(travel->angular_velocity) &&
           vec3_is_zero(state->given_linear_velocity) &&
           vec3_is_zero(state->given_angular_velocity);
}

/* One pass over a world's contents. */
typedef struct world_reading {
    const amble_world *world;
    amble_world *target; /* null: it only checks and compares */
    unsigned char *differences;
    size_t difference_size;
    uint32_t capacity, count;
    const char *first_kind; /* of object that differs */
    unsigned char *matched; /* by index, characters first; null if extra objects are not listed */
    uint32_t matched_characters, matched_keyed_bodies;
} world_reading;

static void note_difference(world_reading *reading, collider_id id, uint64_t key, bool missing) {
    amble_difference difference = {.key = key, .missing = missing};
    collider_handles(id, &difference.body, &difference.character);
    if (reading->count < reading->capacity) {
        copy_struct(reading->differences + reading->count * reading->difference_size,
                    reading->difference_size, &difference, sizeof difference);
    }
    if (reading->count++ == 0) {
        reading->first_kind = collider_is_body(id.collider) ? "bodies" : "characters";
    }
}

/* Reads a handle, which must come after `*next` less one, and gives its object's index or NO_INDEX.
 * `kind` is COLLIDER_CHARACTER or 0. */
static uint32_t match_object(byte_stream *stream, world_reading *reading, uint32_t kind,
                             uint32_t *next) {
    const amble_world *world = reading->world;
    uint32_t index = (uint32_t)stream_integer(stream, 0, 4);
    collider_id saved = {index | kind, (uint32_t)stream_integer(stream, 0, 4)};
    uint64_t key = stream->version > 1 ? stream_integer(stream, 0, 8) : 0;
    stream->failed |= index < *next || index >= AMBLE_MAX_OBJECTS;
    *next = index + 1;
    if (stream->failed) {
        return NO_INDEX;
    }
    if (key != 0) {
        index = amble_key_map_find(kind ? &world->character_keys : &world->body_keys, key);
    } else if (!collider_is_alive(world, saved) ||
               /* A game may have taken up keys since it saved in version 1. */
               (stream->version > 1 &&
                (kind ? character_at(world, index)->def.key : world->bodies[index].key) != 0)) {
        index = NO_INDEX;
    }
    if (index == NO_INDEX) {
        note_difference(reading, saved, key, true);
    } else if (reading->matched) {
        reading->matched[index + (kind ? 0 : character_slot_count(world))] = 1;
    }
    return index;
}

static amble_result read_characters(byte_stream *stream, world_reading *reading) {
    uint32_t count = (uint32_t)stream_integer(stream, 0, 4);
    for (uint32_t i = 0, next = 0; i < count; i++) {
        uint32_t index = match_object(stream, reading, COLLIDER_CHARACTER, &next);
        character_record record;
        RETURN_IF_FAILED(amble_read_character(
            stream, reading->world, index == NO_INDEX ? NULL : character_at(reading->world, index),
            &record));
        reading->matched_characters += index != NO_INDEX;
        if (reading->target && index != NO_INDEX) {
            adopt_record(reading->target, index, &record);
        }
    }
    return AMBLE_OK;
}

static void read_bodies(byte_stream *stream, world_reading *reading) {
    uint32_t count = (uint32_t)stream_integer(stream, 0, 4);
    for (uint32_t i = 0, next = 0; i < count && !stream->failed; i++) {
        uint32_t index = match_object(stream, reading, 0, &next);
        body_state state = {0};
        amble_stream_body(stream, &state);
        const body_object *body = index == NO_INDEX ? NULL : &reading->world->bodies[index];
        reading->matched_keyed_bodies += body && body->key != 0;
        if (reading->target && body && !(body->key != 0 && stands_still_at(body, &state))) {
            restore_body(reading->target, index, &state, true);
        }
    }
}

static amble_result read_world(byte_stream stream, world_reading *reading) {
    double dt = 0.0;
    gravity_source gravity = {0};
    stream_double(&stream, &dt);
    amble_stream_gravity(&stream, &gravity);
    RETURN_IF_FAILED(stream.failed || check_tick(dt) != AMBLE_OK || (dt > 0.0 && dt < SHORTEST_TICK)
                         ? AMBLE_ERROR_CORRUPT_DATA
                         : AMBLE_OK);
    if (reading->target) {
        reading->target->dt = dt;
        reading->target->gravity = gravity;
        reading->target->rule_revision++;
        send_bodies_home(reading->target);
    }
    RETURN_IF_FAILED(read_characters(&stream, reading));
    read_bodies(&stream, reading);
    return check_finished(&stream);
}

/* The kind of object that differs, or null. Version 1 does not say which bodies had keys. */
static const char *find_mismatch(const world_reading *reading, uint32_t version) {
    if (reading->count > 0) {
        return reading->first_kind;
    }
    if (reading->matched_characters != reading->world->character_slots.live_count) {
        return "characters";
    }
    return version > 1 && reading->matched_keyed_bodies != reading->world->body_keys.count
               ? "bodies"
               : NULL;
}

static amble_result restore_world(amble_world *world, const void *data, size_t size,
                                  bool must_match) {
    RETURN_IF_FAILED(world_check_idle(world));
    byte_stream stream;
    CHECK_ARGUMENT(world, open_kind(&stream, data, size, SAVED_WORLD), "data");
    world_reading check = {.world = world};
    amble_result result = read_world(stream, &check);
    CHECK_ARGUMENT(world, result, cause_of(result));
    const char *mismatch = must_match ? find_mismatch(&check, stream.version) : NULL;
    CHECK_ARGUMENT(world, mismatch ? AMBLE_ERROR_STATE_MISMATCH : AMBLE_OK, mismatch);
    return read_world(stream, &(world_reading){.world = world, .target = world});
}

amble_result amble_world_restore(amble_world *world, const void *data, size_t size) {
    return restore_world(world, data, size, true);
}

amble_result amble_world_restore_matching(amble_world *world, const void *data, size_t size) {
    return restore_world(world, data, size, false);
}

static void note_extras(world_reading *reading, uint32_t version) {
    const amble_world *world = reading->world;
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        if (slots_in_use(&world->character_slots, i) && !reading->matched[i]) {
            note_difference(reading, collider_identify(world, i | COLLIDER_CHARACTER),
                            character_at(world, i)->def.key, false);
        }
    }
    for (uint32_t i = 0; version > 1 && i < world->body_slots.all.count; i++) {
        if (slots_in_use(&world->body_slots, i) && world->bodies[i].key != 0 &&
            !reading->matched[character_slot_count(world) + i]) {
            note_difference(reading, collider_identify(world, i), world->bodies[i].key, false);
        }
    }
}

amble_result amble_world_find_differences(const amble_world *world, const void *data, size_t size,
                                          amble_difference *differences, size_t difference_size,
                                          uint32_t capacity, uint32_t *count) {
    RETURN_IF_FAILED(count ? check_readable(world) : AMBLE_ERROR_NULL_ARGUMENT);
    RETURN_IF_FAILED(differences ? check_struct(differences, difference_size,
                                                SIZE_THROUGH(amble_difference, reserved))
                                 : AMBLE_OK);
    byte_stream stream;
    RETURN_IF_FAILED(open_kind(&stream, data, size, SAVED_WORLD));
    RETURN_IF_FAILED(read_world(stream, &(world_reading){.world = world}));
    world_reading reading = {.world = world,
                             .differences = (unsigned char *)differences,
                             .difference_size = difference_size,
                             .capacity = differences ? capacity : 0};
    reading.matched = amble_memory_allocate(
        world_memory(world), 1 + character_slot_count(world) + world->body_slots.all.count, 1);
    if (!reading.matched) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    read_world(stream, &reading);
    note_extras(&reading, stream.version);
    amble_memory_free(world_memory(world), reading.matched);
    *count = reading.count;
    return AMBLE_OK;
}
