#include "net/endpoint/field_transfer.h"

/* A number goes as its steps from the base if that is fewer than this, and otherwise whole. */
#define MOST_STEPS 4096.0
#define MOST_EXACT_STEPS 1e15

enum { BODY_NULL, BODY_NAMELESS, BODY_BY_KEY, BODY_BY_ID };

static bool is_chosen(const own_field *field, field_choice choice) {
    uint32_t flags = field->declared.flags & (AMBLE_FIELD_SHARED | AMBLE_FIELD_ONCE);
    return choice == FIELDS_SHARED    ? flags == AMBLE_FIELD_SHARED
           : choice == FIELDS_PRESSED ? flags == (AMBLE_FIELD_SHARED | AMBLE_FIELD_ONCE)
                                      : true;
}

static bool is_whole(const amble_field *field) {
    return field->type <= AMBLE_FIELD_UINT32;
}

/* 0 for exact. */
static double step_of(const amble_field *field, field_choice choice) {
    double step =
        choice == FIELDS_EXACT || field->type == AMBLE_FIELD_BOOL ? 0.0 : field->precision;
    return is_whole(field) ? max_of(floor(step), 1.0) : step;
}

static bool has_steps(const amble_field *field, double step, double value) {
    return fabs(value - field->initial) < MOST_EXACT_STEPS * step;
}

/* Steps count from the initial value, which is thus never rounded. */
static double steps_to(const amble_field *field, double step, double value) {
    return floor((value - field->initial) / step + 0.5);
}

static double value_at(const amble_field *field, double step, double steps) {
    double value = clamp(field->initial + steps * step, field->min, field->max);
    return field->type == AMBLE_FIELD_FLOAT ? (double)(float)value : value;
}

static double rounded(const amble_field *field, double step, double value) {
    return 0.0 + (has_steps(field, step, value)
                      ? value_at(field, step, steps_to(field, step, value))
                      : value);
}

static double pack_whole_number(bit_stream *stream, const amble_field *field, double value) {
    if (is_whole(field)) {
        return field->min + (double)amble_bits_fixed(stream, (uint64_t)(value - field->min), 32);
    }
    if (field->type != AMBLE_FIELD_FLOAT) {
        return amble_bits_number(stream, value, 0.0);
    }
    float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    bits = (uint32_t)amble_bits_fixed(stream, bits, 32);
    bits_require(stream, (bits >> 23U & 0xffU) != 0xffU);
    memcpy(&single, &bits, sizeof bits);
    return stream->failed ? 0.0 : (double)single;
}

/* For a value that differs from the base. Both are rounded. */
static double pack_number(bit_stream *stream, const amble_field *field, double step, double value,
                          double base) {
    if (field->type == AMBLE_FIELD_BOOL) {
        return 1.0 - base;
    }
    if (has_steps(field, step, base)) {
        double from = steps_to(field, step, base);
        double by =
            has_steps(field, step, value) ? steps_to(field, step, value) - from : MOST_STEPS;
        if (amble_bits_flag(stream,
                            fabs(by) < MOST_STEPS && value_at(field, step, from + by) == value)) {
            int64_t told =
                amble_bits_signed(stream, (int64_t)clamp(by, -MOST_STEPS, MOST_STEPS), 2);
            return value_at(field, step, from + (double)told);
        }
    }
    return pack_whole_number(stream, field, value);
}

static double base_of(const own_field *field, double step, const unsigned char *base,
                      uint32_t number) {
    return base ? rounded(&field->declared, step, amble_own_field_get(field, base, number))
                : field->declared.initial;
}

static void pack_numbers(bit_stream *stream, const own_field *field, double step, bool any_differ,
                         unsigned char *values, const unsigned char *base) {
    const amble_field *declared = &field->declared;
    for (uint32_t i = 0; i < field->number_count; i++) {
        double own = rounded(declared, step, amble_own_field_get(field, values, i));
        double told = base_of(field, step, base, i);
        if (any_differ && amble_bits_flag(stream, own != told)) {
            told = pack_number(stream, declared, step, own, told);
            bits_require(stream, told >= declared->min && told <= declared->max);
        }
        if (!stream->output && !stream->failed && told != own) {
            amble_own_field_put(field, values, i, rounded(declared, step, told));
        }
    }
}

/* Handles differ between machines. A body with neither id nor key is left as the reader has it. */
static collider_id pack_body(bit_stream *stream, const endpoint *end, collider_id own) {
    const amble_world *world = end->world;
    bool exists = own.collider != NO_COLLIDER && collider_is_alive(world, own);
    uint32_t id = exists ? amble_endpoint_body_id(end, own) : 0;
    uint64_t key = exists ? world->bodies[own.collider].key : 0;
    uint32_t way = !exists ? BODY_NULL : id ? BODY_BY_ID : key ? BODY_BY_KEY : BODY_NAMELESS;
    way = (uint32_t)amble_bits_fixed(stream, way, 2);
    if (way == BODY_BY_ID) {
        uint32_t told = (uint32_t)amble_bits_unsigned(stream, id, 2, AMBLE_NET_MAX_ID);
        return told == id ? own : endpoint_find_body(end, told);
    }
    if (way == BODY_BY_KEY) {
        key = amble_bits_fixed(stream, key, 64);
        uint32_t index = key ? amble_key_map_find(&world->body_keys, key) : NO_INDEX;
        return index == NO_INDEX ? NO_COLLIDER_ID : collider_identify(world, index);
    }
    return way == BODY_NULL ? NO_COLLIDER_ID : own;
}

static void pack_bodies(bit_stream *stream, const endpoint *end, const own_field *field,
                        bool any_differ, unsigned char *values) {
    for (uint32_t i = 0; i < field->declared.count; i++) {
        collider_id told =
            any_differ ? pack_body(stream, end, field_get_body(field, values, i)) : NO_COLLIDER_ID;
        if (!stream->output && !stream->failed) {
            field_put_body(field, values, i, told);
        }
    }
}

static bool differs(const field_layout *layout, field_choice choice, const unsigned char *values,
                    const unsigned char *base) {
    for (const own_field *field = layout->fields; field < layout->fields + layout->count; field++) {
        double step = step_of(&field->declared, choice);
        step = field->declared.type == AMBLE_FIELD_BODY ? 0.0 : step;
        for (uint32_t i = 0; is_chosen(field, choice) && i < field->number_count; i++) {
            if (rounded(&field->declared, step, amble_own_field_get(field, values, i)) !=
                base_of(field, step, base, i)) {
                return true;
            }
        }
    }
    return false;
}

void amble_fields_pack(bit_stream *stream, const endpoint *end, const field_layout *layout,
                       field_choice choice, unsigned char *values, const unsigned char *base) {
    /* The flag is there for no layout too: the other end may have one with nothing to share. */
    bool any_differ =
        amble_bits_flag(stream, layout && stream->output && differs(layout, choice, values, base));
    if (!layout || (!any_differ && stream->output)) {
        bits_require(stream, !any_differ);
        return;
    }
    for (const own_field *field = layout->fields; field < layout->fields + layout->count; field++) {
        if (!is_chosen(field, choice)) {
            continue;
        }
        if (field->declared.type == AMBLE_FIELD_BODY) {
            pack_bodies(stream, end, field, any_differ, values);
        } else {
            pack_numbers(stream, field, step_of(&field->declared, choice), any_differ, values,
                         base);
        }
    }
}

bit_span amble_fields_write(const endpoint *end, const field_layout *layout, field_choice choice,
                            unsigned char *values, kept_bits *room) {
    bit_stream stream = kept_writer(room);
    amble_fields_pack(&stream, end, values ? layout : NULL, choice, values, NULL);
    room->count = amble_span_written(&stream).count;
    return kept_span(room);
}

void amble_fields_round(const field_layout *layout, unsigned char *values) {
    for (uint32_t at = 0; layout && at < layout->count; at++) {
        const own_field *field = &layout->fields[at];
        for (uint32_t i = 0; i < field->number_count; i++) {
            amble_own_field_put(field, values, i,
                                base_of(field, step_of(&field->declared, FIELDS_ALL), values, i));
        }
    }
}

void amble_fields_merge(const field_layout *layout, unsigned char *waiting,
                        const unsigned char *next) {
    for (uint32_t at = 0; layout && at < layout->count; at++) {
        const own_field *field = &layout->fields[at];
        uint32_t width = field->number_count / field->declared.count;
        for (uint32_t first = 0; first < field->number_count; first += width) {
            bool counts = !(field->declared.flags & AMBLE_FIELD_ONCE);
            for (uint32_t i = first; i < first + width; i++) {
                counts = counts || amble_own_field_get(field, next, i) != field->declared.initial;
            }
            for (uint32_t i = first; counts && i < first + width; i++) {
                amble_own_field_put(field, waiting, i, amble_own_field_get(field, next, i));
            }
        }
    }
}
