/* A piece of state is described once, by a table of its fields. Saving, restoring, hashing and
 * validation all follow from that. */
#ifndef AMBLE_BASE_FIELDS_H
#define AMBLE_BASE_FIELDS_H

#include "base/stream.h"

typedef enum field_type {
    FIELD_U32,
    FIELD_NUMBER,
    FIELD_VECTOR,    /* its range holds on each axis */
    FIELD_DIRECTION, /* a unit vector */
    FIELD_POSE,      /* its range is the position's */
    FIELD_U32_PAIRS  /* as many as the field at `count_offset` says */
} field_type;

typedef struct state_field {
    field_type type;
    uint32_t offset, count_offset;
    uint32_t since; /* the first version of the saved format that has it */
    double low, high;
} state_field;

typedef struct field_table {
    const state_field *fields; /* in the order of their bytes */
    uint32_t count;
} field_table;

#define TABLE_OF(fields) ((field_table){fields, COUNT_OF(fields)})

/* Reads, writes, measures or hashes the object. One that is read must be zero beforehand, and the
 * stream fails unless it is sound. */
void amble_fields_stream(byte_stream *stream, field_table table, void *object);

bool amble_fields_are_sound(field_table table, const void *object);

static inline bool is_unit_vector(vec3 v) {
    return fabs(vec3_length_squared(v) - 1.0) < 1e-3;
}

#endif
