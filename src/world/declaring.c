/* The calls by which a game declares, reads and sets its own fields. */
#include "character/population.h"

#define FIRST_FIELD_SIZE SIZE_THROUGH(amble_field, precision)

enum { LONGEST_FIELD_NAME = 255 };

static void fill_in_range(amble_field *field) {
    static const double limits[][2] = {
        [AMBLE_FIELD_BOOL] = {0, 1},
        [AMBLE_FIELD_INT32] = {INT32_MIN, INT32_MAX},
        [AMBLE_FIELD_UINT32] = {0, UINT32_MAX},
        [AMBLE_FIELD_FLOAT] = {-0.999999 * STREAM_LARGEST_NUMBER, 0.999999 * STREAM_LARGEST_NUMBER},
        [AMBLE_FIELD_DOUBLE] = {-STREAM_LARGEST_NUMBER, STREAM_LARGEST_NUMBER},
        [AMBLE_FIELD_VEC3] = {-STREAM_LARGEST_NUMBER, STREAM_LARGEST_NUMBER},
        [AMBLE_FIELD_BODY] = {0, UINT32_MAX}};
    const double *limit = limits[field->type];
    bool any = (field->min == 0.0 && field->max == 0.0) || field->type == AMBLE_FIELD_BODY;
    field->min = any ? limit[0] : clamp(field->min, limit[0], limit[1]);
    field->max = any ? limit[1] : clamp(field->max, limit[0], limit[1]);
    if (field->type == AMBLE_FIELD_FLOAT) {
        /* So that 0.1f lies within a range that ends at 0.1. */
        field->min = (float)field->min;
        field->max = (float)field->max;
        field->initial = (float)field->initial;
    } else if (field_number_size(field->type) == sizeof(uint32_t)) {
        field->min = ceil(field->min);
        field->max = floor(field->max);
        field->initial = field->type == AMBLE_FIELD_BODY ? 0.0 : floor(field->initial);
    }
}

static amble_result read_field(amble_world *world, amble_field_set set, own_field *field) {
    amble_field *declared = &field->declared;
    CHECK_ARGUMENT(world,
                   declared->name
                       ? check_range((double)strlen(declared->name), 1, LONGEST_FIELD_NAME)
                       : AMBLE_ERROR_NULL_ARGUMENT,
                   "name");
    bool is_input = set == AMBLE_OWN_INPUT;
    CHECK_ARGUMENT(world,
                   check_range(declared->type, 0, is_input ? AMBLE_FIELD_VEC3 : AMBLE_FIELD_BODY),
                   "type");
    uint32_t allowed = AMBLE_FIELD_SHARED | (is_input ? AMBLE_FIELD_ONCE : 0);
    CHECK_ARGUMENT(world, (declared->flags & ~allowed) ? AMBLE_ERROR_VALUE_OUT_OF_RANGE : AMBLE_OK,
                   "flags");
    CHECK_ARGUMENT(world, check_number(declared->count, AMBLE_MAX_STATE_SIZE), "count");
    CHECK_ARGUMENT(world, check_number(declared->min, STREAM_LARGEST_NUMBER), "min");
    CHECK_ARGUMENT(world, check_range(declared->max, declared->min, STREAM_LARGEST_NUMBER), "max");
    CHECK_ARGUMENT(world, check_number(declared->initial, STREAM_LARGEST_NUMBER), "initial");
    CHECK_ARGUMENT(world, check_range(declared->precision, 0.0, STREAM_LARGEST_NUMBER),
                   "precision");
    fill_in_range(declared);
    CHECK_ARGUMENT(world, check_range(declared->initial, declared->min, declared->max), "initial");
    declared->count += declared->count == 0;
    field->name_hash = hash_of_name(declared->name);
    field->number_count =
        declared->count *
        (declared->type == AMBLE_FIELD_VEC3 ? 3 : 1 + (declared->type == AMBLE_FIELD_BODY));
    return AMBLE_OK;
}

static uint64_t end_of(const own_field *field) {
    return field->declared.offset +
           (uint64_t)field->number_count * field_number_size(field->declared.type);
}

/* Against the struct's end, and the fields before it. */
static amble_result check_place_of(amble_world *world, const field_layout *layout,
                                   const own_field *field) {
    bool fits = end_of(field) <= layout->size;
    for (const own_field *other = layout->fields; other < field; other++) {
        CHECK_ARGUMENT(
            world, other->name_hash == field->name_hash ? AMBLE_ERROR_DUPLICATE : AMBLE_OK, "name");
        fits &= end_of(other) <= field->declared.offset || end_of(field) <= other->declared.offset;
    }
    return world_blame(world, fits ? AMBLE_OK : AMBLE_ERROR_VALUE_OUT_OF_RANGE, "offset");
}

static void hash_field(byte_stream *stream, own_field field) {
    const uint32_t words[] = {field.name_hash, field.declared.type, field.declared.offset,
                              field.declared.count, field.declared.flags};
    double numbers[] = {field.declared.min, field.declared.max, field.declared.initial,
                        field.declared.precision};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        stream_integer(stream, words[i], 4);
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        stream_double(stream, &numbers[i]);
    }
}

static amble_result fill_layout(amble_world *world, amble_field_set set, const unsigned char *given,
                                size_t field_size, field_layout *layout) {
    byte_stream stream = {.hash = STREAM_FIRST_HASH};
    stream_integer(&stream, layout->size, 4);
    char *names = (char *)&layout->fields[layout->count];
    for (uint32_t i = 0; i < layout->count; i++) {
        own_field *field = &layout->fields[i];
        copy_struct(&field->declared, sizeof field->declared, given + i * field_size, field_size);
        RETURN_IF_FAILED(read_field(world, set, field));
        RETURN_IF_FAILED(check_place_of(world, layout, field));
        size_t name_size = strlen(field->declared.name) + 1;
        field->declared.name = memcpy(names, field->declared.name, name_size);
        names += name_size;
        hash_field(&stream, *field);
    }
    layout->hash = stream.hash;
    return AMBLE_OK;
}

static amble_result find_layout(amble_world *world, amble_field_set set, const amble_field *fields,
                                size_t field_size, uint32_t count, size_t size,
                                const field_layout **found) {
    field_layout *layout = amble_memory_allocate(
        world_memory(world), 1,
        sizeof *layout + count * (sizeof(own_field) + LONGEST_FIELD_NAME + 1));
    if (!layout) {
        return world_blame(world, AMBLE_ERROR_OUT_OF_MEMORY, "fields");
    }
    layout->size = (uint32_t)size;
    layout->count = count;
    amble_result result =
        fill_layout(world, set, (const unsigned char *)fields, field_size, layout);
    *found = layout->next = world->population->layouts;
    while (*found && (*found)->hash != layout->hash) {
        *found = (*found)->next;
    }
    if (result == AMBLE_OK && !*found) {
        *found = world->population->layouts = layout;
    } else {
        amble_memory_free(world_memory(world), layout);
    }
    return result;
}

amble_result amble_character_declare_fields(amble_world *world, amble_character_id id,
                                            amble_field_set set, const amble_field *fields,
                                            size_t field_size, uint32_t count, size_t size) {
    character *self;
    RETURN_IF_FAILED(world_change_character(world, id, &self));
    CHECK_ARGUMENT(world, check_range(set, 0, AMBLE_OWN_STATE), "set");
    own_block *block = NULL;
    if (count > 0) {
        CHECK_ARGUMENT(world, check_struct(fields, field_size, FIRST_FIELD_SIZE), "fields");
        CHECK_ARGUMENT(world,
                       check_number((double)size, set == AMBLE_OWN_INPUT ? AMBLE_MAX_INPUT_SIZE
                                                                         : AMBLE_MAX_STATE_SIZE),
                       "size");
        CHECK_ARGUMENT(world, check_number(count, AMBLE_MAX_STATE_SIZE), "count");
        const field_layout *layout = NULL;
        RETURN_IF_FAILED(find_layout(world, set, fields, field_size, count, size, &layout));
        block = amble_memory_allocate(world_memory(world), 1, sizeof *block + size);
        if (!block) {
            return world_blame(world, AMBLE_ERROR_OUT_OF_MEMORY, "fields");
        }
        block->layout = layout;
        amble_own_fields_reset(layout, block->bytes, 0);
    }
    amble_memory_free(world_memory(world), self->own[set]);
    self->own[set] = block;
    return AMBLE_OK;
}

static amble_result check_set(const character *self, amble_field_set set) {
    RETURN_IF_FAILED(check_range(set, 0, AMBLE_OWN_STATE));
    return self->own[set] ? AMBLE_OK : AMBLE_ERROR_UNSUPPORTED;
}

static amble_result check_values(const own_block *block, const void *values, size_t size) {
    RETURN_IF_FAILED(values ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT);
    return size == block->layout->size ? AMBLE_OK : AMBLE_ERROR_STRUCT_SIZE;
}

amble_result amble_character_get_fields(const amble_world *world, amble_character_id id,
                                        amble_field_set set, void *values, size_t size) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(check_set(self, set));
    RETURN_IF_FAILED(check_values(self->own[set], values, size));
    memcpy(values, self->own[set]->bytes, size);
    return AMBLE_OK;
}

static bool is_initial(const own_field *field, const unsigned char *values, uint32_t first,
                       uint32_t count) {
    bool initial = true;
    for (uint32_t i = first; i < first + count; i++) {
        initial &= amble_own_field_get(field, values, i) == field->declared.initial;
    }
    return initial;
}

amble_result amble_character_set_fields(amble_world *world, amble_character_id id,
                                        amble_field_set set, const void *values, size_t size) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_set(self, set), "set");
    own_block *block = self->own[set];
    CHECK_ARGUMENT(world, check_values(block, values, size), "values");
    const own_field *end = block->layout->fields + block->layout->count;
    for (const own_field *field = block->layout->fields; field < end; field++) {
        const amble_field *declared = &field->declared;
        for (uint32_t i = 0; i < field->number_count; i++) {
            CHECK_ARGUMENT(
                world,
                check_range(amble_own_field_get(field, values, i), declared->min, declared->max),
                declared->name);
        }
    }
    for (const own_field *field = block->layout->fields; field < end; field++) {
        uint32_t width = field->number_count / field->declared.count;
        for (uint32_t i = 0; i < field->number_count; i++) {
            if (!(field->declared.flags & AMBLE_FIELD_ONCE) ||
                !is_initial(field, values, i - i % width, width)) {
                amble_own_field_put(field, block->bytes, i, amble_own_field_get(field, values, i));
            }
        }
    }
    return AMBLE_OK;
}
