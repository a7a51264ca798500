/* The fields that a game has declared for a character. Each is seen as a row of numbers. */
#ifndef AMBLE_CHARACTER_OWN_FIELDS_H
#define AMBLE_CHARACTER_OWN_FIELDS_H

#include "amble/fields.h"
#include "base/stream.h"
#include "collision/collider.h"

enum { FIELD_SETS = 2 };

typedef struct own_field {
    amble_field declared; /* with its defaults filled in */
    uint32_t name_hash;
    uint32_t number_count; /* three for each vector, and two for each body */
} own_field;

/* Characters that declare the same share one, which lasts as long as the world. */
typedef struct field_layout {
    struct field_layout *next;
    uint64_t hash; /* of the declaration */
    uint32_t size, count;
    own_field fields[]; /* and then their names */
} field_layout;

typedef struct own_block {
    const field_layout *layout;
    unsigned char bytes[];
} own_block;

double amble_own_field_get(const own_field *field, const unsigned char *bytes, uint32_t number);

/* The value must be finite, and is brought into the field's range. */
void amble_own_field_put(const own_field *field, unsigned char *bytes, uint32_t number,
                         double value);

/* Gives the fields that have all of these flags their initial values. */
void amble_own_fields_reset(const field_layout *layout, unsigned char *bytes, uint32_t flags);

static inline size_t field_number_size(amble_field_type type) {
    return type == AMBLE_FIELD_DOUBLE || type == AMBLE_FIELD_VEC3 ? sizeof(double)
                                                                  : sizeof(uint32_t);
}

static inline collider_id field_get_body(const own_field *field, const unsigned char *bytes,
                                         uint32_t item) {
    amble_body_id id;
    memcpy(&id, bytes + field->declared.offset + item * sizeof id, sizeof id);
    return AMBLE_IS_NULL(id) || !collider_is_body(id.index)
               ? NO_COLLIDER_ID
               : (collider_id){id.index, id.generation};
}

static inline void field_put_body(const own_field *field, unsigned char *bytes, uint32_t item,
                                  collider_id body) {
    amble_body_id id = {body.generation != 0 ? body.collider : 0, body.generation};
    memcpy(bytes + field->declared.offset + item * sizeof id, &id, sizeof id);
}

#endif
