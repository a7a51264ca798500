/* The calls that save and hash. */
#include "world/saved_format.h"

static void write_handle(byte_stream *stream, const slots *pool, uint32_t index, uint64_t key) {
    stream_integer(stream, index, 4);
    stream_integer(stream, pool->all.items[index].generation, 4);
    stream_integer(stream, key, 8);
}

static void write_world(byte_stream *stream, const amble_world *world) {
    const population *all = world->population;
    stream_double(stream, &(double){world->dt});
    gravity_source gravity = world->gravity;
    amble_stream_gravity(stream, &gravity);
    stream_integer(stream, world->character_slots.live_count, 4);
    for (uint32_t i = 0; i < world->character_slots.all.count; i++) {
        if (slots_in_use(&world->character_slots, i)) {
            write_handle(stream, &world->character_slots, i, all->characters[i]->def.key);
            amble_write_character(stream, world, all->characters[i]);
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
            write_handle(stream, &world->body_slots, i, body->key);
            amble_stream_body(stream,
                              &(body_state){body->pose, body->travel, body->given_linear_velocity,
                                            body->given_angular_velocity});
        }
    }
}

/* Of one character, or of the world if that is null. */
static void write_contents(byte_stream *stream, const amble_world *world, const character *self) {
    if (self) {
        amble_write_character(stream, world, self);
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
    byte_stream measure = {.version = SAVED_VERSION};
    write_contents(&measure, world, self);
    *size = SAVED_HEADER_SIZE + extra_size + measure.at + SAVED_HASH_SIZE;
    if (!buffer || capacity < *size) {
        return buffer ? AMBLE_ERROR_BUFFER_TOO_SMALL : AMBLE_OK;
    }
    byte_stream stream = {.output = buffer, .hash = STREAM_FIRST_HASH, .version = SAVED_VERSION};
    stream_integer(&stream, SAVED_MAGIC, 4);
    stream_integer(&stream, self ? SAVED_CHARACTER : SAVED_WORLD, 4);
    stream_integer(&stream, SAVED_VERSION, 4);
    stream_integer(&stream, extra_size, 8);
    for (size_t i = 0; i < extra_size; i++) {
        stream_byte(&stream, extra[i]);
    }
    write_contents(&stream, world, self);
    stream_integer(&stream, stream.hash, SAVED_HASH_SIZE);
    return AMBLE_OK;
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
    byte_stream stream = {.hash = STREAM_FIRST_HASH, .version = SAVED_VERSION};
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
