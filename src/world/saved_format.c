#include "world/saved_format.h"

#include "modes/table.h"

#define BODY_FIELD(type, name, limit)                                                              \
    { type, offsetof(body_state, name), 0, 1, -2.0 * (limit), 2.0 * (limit) }

void amble_stream_body(byte_stream *stream, body_state *state) {
    static const state_field fields[] = {
        BODY_FIELD(FIELD_POSE, pose, AMBLE_MAX_COORDINATE),
        BODY_FIELD(FIELD_POSE, travel.start, AMBLE_MAX_COORDINATE),
        BODY_FIELD(FIELD_POSE, travel.end, AMBLE_MAX_COORDINATE),
        BODY_FIELD(FIELD_VECTOR, travel.linear_velocity, AMBLE_MAX_SPEED),
        BODY_FIELD(FIELD_VECTOR, travel.angular_velocity, AMBLE_MAX_SPEED),
        BODY_FIELD(FIELD_VECTOR, given_linear_velocity, AMBLE_MAX_SPEED),
        BODY_FIELD(FIELD_VECTOR, given_angular_velocity, AMBLE_MAX_SPEED)};
    amble_fields_stream(stream, TABLE_OF(fields), state);
}

/* Tells apart most bodies that have no key. */
static uint32_t signature_of(const amble_world *world, uint32_t collider) {
    if (!collider_is_body(collider)) {
        return 0;
    }
    byte_stream stream = {.hash = STREAM_FIRST_HASH};
    bounds box = world->bodies[collider].shape->box;
    stream_vec3(&stream, &box.min);
    stream_vec3(&stream, &box.max);
    return (uint32_t)(stream.hash >> 32U);
}

static uint64_t key_of(const amble_world *world, uint32_t collider) {
    return collider_is_body(collider) ? world->bodies[collider].key
                                      : character_at(world, collider_index(collider))->def.key;
}

/* One that is no longer there keeps its index, and has a generation that none is alive with. */
static collider_id read_reference(byte_stream *stream, const amble_world *world,
                                  collider_id saved) {
    bool was_alive = stream_integer(stream, 0, 1) != 0;
    uint64_t key = was_alive ? stream_integer(stream, 0, 8) : 0;
    uint64_t signature = was_alive && key == 0 ? stream_integer(stream, 0, 4) : 0;
    bool is_body = collider_is_body(saved.collider);
    if (key != 0) {
        uint32_t index =
            amble_key_map_find(is_body ? &world->body_keys : &world->character_keys, key);
        return index == NO_INDEX
                   ? (collider_id){saved.collider, 0}
                   : collider_identify(world, index | (is_body ? 0 : COLLIDER_CHARACTER));
    }
    bool is_another =
        collider_is_alive(world, saved) && (!was_alive || key_of(world, saved.collider) != 0 ||
                                            signature_of(world, saved.collider) != signature);
    return (collider_id){saved.collider, is_another ? 0 : saved.generation};
}

static void stream_reference(byte_stream *stream, const amble_world *world, collider_id *id) {
    if (id->collider == NO_COLLIDER) {
        return;
    }
    if (stream->input) {
        *id = read_reference(stream, world, *id);
    } else if (stream_integer(stream, collider_is_alive(world, *id), 1) &&
               stream_integer(stream, key_of(world, id->collider), 8) == 0) {
        stream_integer(stream, signature_of(world, id->collider), 4);
    }
}

static void stream_references(byte_stream *stream, const amble_world *world,
                              character_state *state) {
    stream_reference(stream, world, &state->frame_body);
    state->stance.ground.collider = is_grounded(state) ? state->frame_body.collider : NO_COLLIDER;
    for (uint32_t i = 0; i < state->contact_count; i++) {
        stream_reference(stream, world, &state->contacts[i]);
    }
    for (uint32_t i = 0; i < state->sensor_count; i++) {
        stream_reference(stream, world, &state->sensors[i]);
    }
    for (uint32_t i = 0; i < state->move_count; i++) {
        stream_reference(stream, world, &state->moves[i].body);
    }
}

/* Each number is a double, so that a field may change its type. */
static void stream_item(byte_stream *stream, const amble_world *world, bool is_body, double *number,
                        collider_id *body) {
    if (is_body) {
        stream_u32(stream, &body->collider);
        stream_u32(stream, &body->generation);
        stream->failed |= collider_is_character(body->collider);
        stream_reference(stream, world, body);
    } else {
        stream_double(stream, number);
    }
}

static uint32_t item_count(const own_field *field) {
    return field->declared.type == AMBLE_FIELD_BODY ? field->declared.count : field->number_count;
}

static void write_own(byte_stream *stream, const amble_world *world, const own_block *block) {
    uint32_t count = block ? block->layout->count : 0;
    stream_integer(stream, count, 2);
    for (uint32_t index = 0; index < count; index++) {
        const own_field *field = &block->layout->fields[index];
        bool is_body = field->declared.type == AMBLE_FIELD_BODY;
        stream_integer(stream, field->name_hash, 4);
        stream_integer(stream, is_body, 1);
        stream_integer(stream, item_count(field), 2);
        for (uint32_t i = 0; i < item_count(field); i++) {
            double number = amble_own_field_get(field, block->bytes, i);
            collider_id body = is_body ? field_get_body(field, block->bytes, i) : NO_COLLIDER_ID;
            stream_item(stream, world, is_body, &number, &body);
        }
    }
}

static const own_field *find_field(const own_block *block, uint64_t name_hash, bool is_body) {
    for (uint32_t i = 0; block && i < block->layout->count; i++) {
        const own_field *field = &block->layout->fields[i];
        if (field->name_hash == name_hash &&
            (field->declared.type == AMBLE_FIELD_BODY) == is_body) {
            return field;
        }
    }
    return NULL;
}

/* Fields are matched by name. False if there are some, and the character declares none. */
static bool read_own(byte_stream *stream, const amble_world *world, const own_block *block,
                     unsigned char *bytes) {
    if (block) {
        memset(bytes, 0, block->layout->size);
        amble_own_fields_reset(block->layout, bytes, 0);
    }
    uint64_t count = stream->version > 1 ? stream_integer(stream, 0, 2) : 0;
    for (uint64_t index = 0; index < count && !stream->failed; index++) {
        uint64_t name_hash = stream_integer(stream, 0, 4);
        bool is_body = stream_integer(stream, 0, 1) != 0;
        const own_field *field = find_field(block, name_hash, is_body);
        uint64_t items = stream_integer(stream, 0, 2);
        for (uint32_t i = 0; i < items && !stream->failed; i++) {
            double number = 0.0;
            collider_id body = NO_COLLIDER_ID;
            stream_item(stream, world, is_body, &number, &body);
            if (field && i < item_count(field) && !stream->failed) {
                is_body ? field_put_body(field, bytes, i, body)
                        : amble_own_field_put(field, bytes, i, number);
            }
        }
    }
    return block || count == 0;
}

void amble_write_character(byte_stream *stream, const amble_world *world, const character *self) {
    character_state state = self->state;
    amble_stream_character(stream, &state);
    for (int set = 0; set < FIELD_SETS; set++) {
        write_own(stream, world, self->own[set]);
    }
    stream_references(stream, world, &state);
}

amble_result amble_read_character(byte_stream *stream, const amble_world *world,
                                  const character *self, character_record *record) {
    character_state *state = &record->state;
    *state = (character_state){0};
    amble_stream_character(stream, state);
    bool declared = true;
    for (int set = 0; set < FIELD_SETS; set++) {
        declared &= read_own(stream, world, self ? self->own[set] : NULL, record->own[set]);
    }
    if (stream->version > 1 && !stream->failed) {
        stream_references(stream, world, state);
    }
    if (stream->failed || !self) {
        return stream->failed ? AMBLE_ERROR_CORRUPT_DATA : AMBLE_OK;
    }
    RETURN_IF_FAILED(declared ? AMBLE_OK : AMBLE_ERROR_STATE_MISMATCH);
    return amble_mode_find(world, state->mode) && amble_mode_find(world, state->wanted_mode)
               ? AMBLE_OK
               : AMBLE_ERROR_UNKNOWN_MODE;
}
