/* A saved state is, in little-endian order:
 *
 *   "AMBL", kind (u32), version (u32), size of the game's bytes (u64), those bytes,
 *   the contents, and a hash (u64) of all that came before.
 *
 * A world's contents are its tick and gravity, then a count and a list of characters, then the same
 * for bodies. Each starts with its handle; tables of fields have the rest.
 *
 * Version 2 added three flags and a field to each character, which are zero in a state of
 * version 1.
 */
#include "amble/state.h"
#include "character/population.h"

enum {
    MAGIC = 0x4c424d41,
    KIND_CHARACTER = 1,
    KIND_WORLD = 2,
    VERSION = 2,
    HEADER_SIZE = 20,
    HASH_SIZE = 8
};

typedef struct body_state {
    amble_pose pose;
    body_travel travel;
    vec3 given_linear_velocity, given_angular_velocity;
} body_state;

#define BODY_FIELD(type, name, limit)                                                              \
    { type, offsetof(body_state, name), 0, 1, -2.0 * (limit), 2.0 * (limit) }

static void stream_body(byte_stream *stream, body_state *state) {
    static const state_field fields[] = {
        BODY_FIELD(FIELD_POSE, pose, AMBLE_MAX_COORDINATE),
        BODY_FIELD(FIELD_POSE, travel.start, AMBLE_MAX_COORDINATE),
        BODY_FIELD(FIELD_POSE, travel.end, AMBLE_MAX_COORDINATE),
        BODY_FIELD(FIELD_VECTOR, travel.linear_velocity, AMBLE_MAX_SPEED),
        BODY_FIELD(FIELD_VECTOR, travel.angular_velocity, AMBLE_MAX_SPEED),
        BODY_FIELD(FIELD_VECTOR, given_linear_velocity, AMBLE_MAX_SPEED),
        BODY_FIELD(FIELD_VECTOR, given_angular_velocity, AMBLE_MAX_SPEED)};
    amble_fields_stream(stream, (field_table){fields, COUNT_OF(fields)}, state);
}

static void write_character(byte_stream *stream, const character *self) {
    character_state state = self->state;
    amble_stream_character(stream, &state);
}

static void write_handle(byte_stream *stream, const slots *pool, uint32_t index) {
    stream_integer(stream, index, 4);
    stream_integer(stream, pool->all.items[index].generation, 4);
}

static bool is_saved_body(const amble_world *world, uint32_t index) {
    return slots_in_use(&world->body_slots, index) && world->bodies[index].has_moved;
}

static void write_world(byte_stream *stream, const amble_world *world) {
    const population *all = world->population;
    stream_double(stream, &(double){world->dt});
    gravity_source gravity = world->gravity;
    amble_stream_gravity(stream, &gravity);
    stream_integer(stream, world->character_slots.live_count, 4);
    for (uint32_t i = 0; i < world->character_slots.all.count; i++) {
        if (slots_in_use(&world->character_slots, i)) {
            write_handle(stream, &world->character_slots, i);
            write_character(stream, all->characters[i]);
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->body_slots.all.count; i++) {
        count += is_saved_body(world, i);
    }
    stream_integer(stream, count, 4);
    for (uint32_t i = 0; i < world->body_slots.all.count; i++) {
        if (is_saved_body(world, i)) {
            const body_object *body = &world->bodies[i];
            write_handle(stream, &world->body_slots, i);
            stream_body(stream, &(body_state){body->pose, body->travel, body->given_linear_velocity,
                                              body->given_angular_velocity});
        }
    }
}

/* Of one character, or of the world if that is null. */
static void write_contents(byte_stream *stream, const amble_world *world, const character *self) {
    if (self) {
        write_character(stream, self);
    } else {
        write_world(stream, world);
    }
}

static amble_result save(const amble_world *world, const character *self,
                         const unsigned char *extra, size_t extra_size, void *buffer,
                         size_t capacity, size_t *size) {
    if (!size || (!extra && extra_size > 0)) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(extra_size <= SIZE_MAX / 4 ? AMBLE_OK : AMBLE_ERROR_LIMIT);
    byte_stream measure = {.version = VERSION};
    write_contents(&measure, world, self);
    *size = HEADER_SIZE + extra_size + measure.at + HASH_SIZE;
    if (!buffer || capacity < *size) {
        return buffer ? AMBLE_ERROR_BUFFER_TOO_SMALL : AMBLE_OK;
    }
    byte_stream stream = {.output = buffer, .hash = STREAM_FIRST_HASH, .version = VERSION};
    stream_integer(&stream, MAGIC, 4);
    stream_integer(&stream, self ? KIND_CHARACTER : KIND_WORLD, 4);
    stream_integer(&stream, VERSION, 4);
    stream_integer(&stream, extra_size, 8);
    for (size_t i = 0; i < extra_size; i++) {
        stream_byte(&stream, extra[i]);
    }
    write_contents(&stream, world, self);
    stream_integer(&stream, stream.hash, HASH_SIZE);
    return AMBLE_OK;
}

static amble_result check_readable(const amble_world *world) {
    if (!world) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    return world->activity == WORLD_IDLE ? AMBLE_OK : AMBLE_ERROR_BUSY;
}

amble_result amble_character_save(const amble_world *world, amble_character_id id,
                                  const void *extra, size_t extra_size, void *buffer,
                                  size_t capacity, size_t *size) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    return save(world, self, extra, extra_size, buffer, capacity, size);
}

amble_result amble_world_save(const amble_world *world, const void *extra, size_t extra_size,
                              void *buffer, size_t capacity, size_t *size) {
    RETURN_IF_FAILED(check_readable(world));
    return save(world, NULL, extra, extra_size, buffer, capacity, size);
}

static amble_result hash_contents(const amble_world *world, const character *self, uint64_t *hash) {
    if (!hash) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    byte_stream stream = {.hash = STREAM_FIRST_HASH, .version = VERSION};
    write_contents(&stream, world, self);
    *hash = stream.hash;
    return AMBLE_OK;
}

amble_result amble_character_hash(const amble_world *world, amble_character_id id, uint64_t *hash) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    return hash_contents(world, self, hash);
}

amble_result amble_world_hash(const amble_world *world, uint64_t *hash) {
    RETURN_IF_FAILED(check_readable(world));
    return hash_contents(world, NULL, hash);
}

/* Checks the wrapping, and leaves the stream over the contents. */
static amble_result open_saved(byte_stream *stream, const void *data, size_t size, uint32_t *kind) {
    if (!data) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    *stream =
        (byte_stream){.input = data, .size = size, .hash = STREAM_FIRST_HASH, .version = VERSION};
    if (size < HEADER_SIZE + HASH_SIZE || stream_integer(stream, 0, 4) != MAGIC) {
        return AMBLE_ERROR_CORRUPT_DATA;
    }
    *kind = (uint32_t)stream_integer(stream, 0, 4);
    uint64_t version = stream_integer(stream, 0, 4);
    uint64_t extra_size = stream_integer(stream, 0, 8);
    if (version > VERSION) {
        return AMBLE_ERROR_NEWER_VERSION;
    }
    while (stream->at < size - HASH_SIZE) {
        stream_byte(stream, 0);
    }
    uint64_t hash = stream->hash;
    if (version == 0 || extra_size > size - HEADER_SIZE - HASH_SIZE ||
        stream_integer(stream, 0, HASH_SIZE) != hash) {
        return AMBLE_ERROR_CORRUPT_DATA;
    }
    stream->at = HEADER_SIZE + (size_t)extra_size;
    stream->size = size - HASH_SIZE;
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
    *extra = stream.input + HEADER_SIZE;
    *extra_size = stream.at - HEADER_SIZE;
    return AMBLE_OK;
}

amble_result amble_character_restore(amble_world *world, amble_character_id id, const void *data,
                                     size_t size) {
    character *self;
    RETURN_IF_FAILED(world_change_character(world, id, &self));
    byte_stream stream;
    CHECK_ARGUMENT(world, open_kind(&stream, data, size, KIND_CHARACTER), "data");
    character_state state = {0};
    amble_stream_character(&stream, &state);
    CHECK_ARGUMENT(world, check_finished(&stream), "data");
    amble_character_adopt_state(world, id.index, &state);
    return AMBLE_OK;
}

/* Reads a handle, which must be alive and come after `*next` less one. */
static amble_result read_handle(byte_stream *stream, const slots *pool, uint32_t *next) {
    uint32_t index = (uint32_t)stream_integer(stream, 0, 4);
    uint32_t generation = (uint32_t)stream_integer(stream, 0, 4);
    if (stream->failed || index < *next) {
        return AMBLE_ERROR_CORRUPT_DATA;
    }
    *next = index + 1;
    return slots_hold(pool, index, generation) ? AMBLE_OK : AMBLE_ERROR_STATE_MISMATCH;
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

/* A body that the state leaves out had not yet moved. */
static void send_bodies_home(amble_world *world) {
    for (uint32_t i = 0; i < world->body_slots.all.count; i++) {
        if (is_saved_body(world, i)) {
            amble_pose home = world->bodies[i].first_pose;
            restore_body(world, i,
                         &(body_state){.pose = home, .travel = {.start = home, .end = home}},
                         false);
        }
    }
}

/* Run once to check everything, and again to apply it. */
static amble_result read_world(byte_stream stream, amble_world *world, bool apply) {
    double dt = 0.0;
    gravity_source gravity = {0};
    stream_double(&stream, &dt);
    amble_stream_gravity(&stream, &gravity);
    uint32_t count = (uint32_t)stream_integer(&stream, 0, 4);
    RETURN_IF_FAILED(stream.failed || check_tick(dt) != AMBLE_OK || (dt > 0.0 && dt < SHORTEST_TICK)
                         ? AMBLE_ERROR_CORRUPT_DATA
                         : AMBLE_OK);
    RETURN_IF_FAILED(count == world->character_slots.live_count ? AMBLE_OK
                                                                : AMBLE_ERROR_STATE_MISMATCH);
    if (apply) {
        world->dt = dt;
        world->gravity = gravity;
        send_bodies_home(world);
    }
    for (uint32_t i = 0, next = 0; i < count; i++) {
        character_state state = {0};
        RETURN_IF_FAILED(read_handle(&stream, &world->character_slots, &next));
        amble_stream_character(&stream, &state);
        if (apply) {
            amble_character_adopt_state(world, next - 1, &state);
        }
    }
    count = (uint32_t)stream_integer(&stream, 0, 4);
    for (uint32_t i = 0, next = 0; i < count; i++) {
        body_state state = {0};
        RETURN_IF_FAILED(read_handle(&stream, &world->body_slots, &next));
        stream_body(&stream, &state);
        if (apply) {
            restore_body(world, next - 1, &state, true);
        }
    }
    return check_finished(&stream);
}

amble_result amble_world_restore(amble_world *world, const void *data, size_t size) {
    RETURN_IF_FAILED(world_check_idle(world));
    byte_stream stream;
    CHECK_ARGUMENT(world, open_kind(&stream, data, size, KIND_WORLD), "data");
    CHECK_ARGUMENT(world, read_world(stream, world, false), "data");
    return read_world(stream, world, true);
}
