#include "base/fields.h"

static bool is_in_range(const state_field *field, double value) {
    return value >= field->low && value <= field->high;
}

static bool is_vector_in_range(const state_field *field, vec3 v) {
    return is_in_range(field, v.x) && is_in_range(field, v.y) && is_in_range(field, v.z);
}

static bool is_sound(const state_field *field, const void *value) {
    const amble_pose *pose = value;
    switch (field->type) {
    case FIELD_U32:
        return is_in_range(field, *(const uint32_t *)value);
    case FIELD_NUMBER:
        return is_in_range(field, *(const double *)value);
    case FIELD_VECTOR:
        return is_vector_in_range(field, *(const vec3 *)value);
    case FIELD_DIRECTION:
        return is_unit_vector(*(const vec3 *)value);
    case FIELD_POSE:
        return is_vector_in_range(field, pose->position) &&
               fabs(quat_length_squared(pose->rotation) - 1.0) <= 1e-9;
    default:
        return true;
    }
}

bool amble_fields_are_sound(field_table table, const void *object) {
    for (uint32_t i = 0; i < table.count; i++) {
        if (!is_sound(&table.fields[i], (const unsigned char *)object + table.fields[i].offset)) {
            return false;
        }
    }
    return true;
}

static void stream_field(byte_stream *stream, const state_field *field, unsigned char *object) {
    void *value = object + field->offset;
    uint32_t words = 1;
    switch (field->type) {
    case FIELD_NUMBER:
        stream_double(stream, value);
        return;
    case FIELD_VECTOR:
    case FIELD_DIRECTION:
        stream_vec3(stream, value);
        return;
    case FIELD_POSE:
        stream_pose(stream, value);
        return;
    case FIELD_U32_PAIRS:
        memcpy(&words, object + field->count_offset, sizeof words);
        words *= 2;
        break;
    default:
        break;
    }
    for (uint32_t i = 0; i < words; i++) {
        stream_u32(stream, (uint32_t *)value + i);
    }
}

void amble_fields_stream(byte_stream *stream, field_table table, void *object) {
    /* Stopping at the first fault keeps a count that is too large from being used. */
    for (uint32_t i = 0; i < table.count && !stream->failed; i++) {
        const state_field *field = &table.fields[i];
        if (field->since <= stream->version) {
            stream_field(stream, field, object);
            stream->failed |=
                stream->input && !is_sound(field, (unsigned char *)object + field->offset);
        }
    }
}
