#include "character/own_fields.h"

typedef union number_bits {
    int32_t signed_integer;
    uint32_t integer;
    float single;
    double number;
} number_bits;

double amble_own_field_get(const own_field *field, const unsigned char *bytes, uint32_t number) {
    size_t size = field_number_size(field->declared.type);
    number_bits value = {0};
    memcpy(&value, bytes + field->declared.offset + number * size, size);
    switch (field->declared.type) {
    case AMBLE_FIELD_BOOL:
        return value.integer != 0;
    case AMBLE_FIELD_INT32:
        return value.signed_integer;
    case AMBLE_FIELD_FLOAT:
        /* Widening a signalling NaN would stop a thread that traps. */
        return value.integer << 1U > 0xff000000U ? (double)INFINITY : (double)value.single;
    case AMBLE_FIELD_DOUBLE:
    case AMBLE_FIELD_VEC3:
        return value.number;
    default:
        return value.integer;
    }
}

void amble_own_field_put(const own_field *field, unsigned char *bytes, uint32_t number,
                         double value) {
    const amble_field *declared = &field->declared;
    number_bits bits = {.number = clamp(value, declared->min, declared->max)};
    size_t size = field_number_size(declared->type);
    if (declared->type == AMBLE_FIELD_FLOAT) {
        bits = (number_bits){.single = (float)bits.number};
    } else if (size == sizeof(uint32_t)) {
        bits = (number_bits){.integer = (uint32_t)(int64_t)bits.number};
    }
    memcpy(bytes + declared->offset + number * size, &bits, size);
}

void amble_own_fields_reset(const field_layout *layout, unsigned char *bytes, uint32_t flags) {
    for (const own_field *field = layout->fields; field < layout->fields + layout->count; field++) {
        for (uint32_t i = 0; (field->declared.flags & flags) == flags && i < field->number_count;
             i++) {
            amble_own_field_put(field, bytes, i, field->declared.initial);
        }
    }
}
