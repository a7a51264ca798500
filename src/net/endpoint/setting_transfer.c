#include "net/endpoint/setting_transfer.h"

#include "world/settings.h"

enum { MOST_SETTINGS = 8 * sizeof(setting_set) };

typedef struct setting_place {
    uint32_t offset, size; /* bytes; the size is 0 past the last */
    bool is_number;
} setting_place;

static setting_place place_of(uint32_t index) {
    static const setting_place others[] = {
        {offsetof(amble_character_def, layers), sizeof(uint64_t), false},
        {offsetof(amble_character_def, mask), sizeof(uint64_t), false},
        {offsetof(amble_character_def, center_offset.x), sizeof(double), true},
        {offsetof(amble_character_def, center_offset.y), sizeof(double), true},
        {offsetof(amble_character_def, center_offset.z), sizeof(double), true},
        {offsetof(amble_character_def, plane_normal.x), sizeof(double), true},
        {offsetof(amble_character_def, plane_normal.y), sizeof(double), true},
        {offsetof(amble_character_def, plane_normal.z), sizeof(double), true}};
    if (index < COUNT_OF(others)) {
        return others[index];
    }
    const amble_setting *setting = amble_character_def_setting(index - (uint32_t)COUNT_OF(others),
                                                               sizeof(amble_character_def));
    if (!setting || index >= MOST_SETTINGS) {
        return (setting_place){0};
    }
    bool is_number = setting->type == AMBLE_SETTING_DOUBLE;
    return (setting_place){setting->offset, is_number ? sizeof(double) : sizeof(uint32_t),
                           is_number};
}

setting_set amble_settings_differing(const amble_character_def *a, const amble_character_def *b) {
    const unsigned char *first = (const unsigned char *)a, *second = (const unsigned char *)b;
    setting_set which = 0;
    if (memcmp(first, second, sizeof *a) != 0) {
        setting_place place;
        for (uint32_t i = 0; (place = place_of(i)).size != 0; i++) {
            which |=
                (setting_set)(memcmp(first + place.offset, second + place.offset, place.size) != 0)
                << i;
        }
    }
    return which;
}

void amble_settings_copy(amble_character_def *to, const amble_character_def *from,
                         setting_set which) {
    setting_place place;
    for (uint32_t i = 0; (place = place_of(i)).size != 0; i++) {
        if (which >> i & 1U) {
            memcpy((unsigned char *)to + place.offset, (const unsigned char *)from + place.offset,
                   place.size);
        }
    }
}

static void pack_value(bit_stream *stream, amble_character_def *def, setting_place place) {
    void *field = (unsigned char *)def + place.offset;
    if (place.is_number) {
        *(double *)field = amble_bits_number(stream, *(double *)field, 0.0);
    } else if (place.size == sizeof(uint64_t)) {
        *(uint64_t *)field = amble_bits_fixed(stream, *(uint64_t *)field, 64);
    } else {
        *(uint32_t *)field = (uint32_t)amble_bits_fixed(stream, *(uint32_t *)field, 32);
    }
}

/* Each is given by how far it lies past the one before, and 0 ends the list. */
bit_span amble_settings_write(const amble_character_def *def, setting_set which, kept_bits *room) {
    bit_stream stream = kept_writer(room);
    if (which != 0) {
        amble_character_def copy = *def;
        for (uint32_t i = 0, next = 0; place_of(i).size != 0; i++) {
            if (which >> i & 1U) {
                amble_bits_unsigned(&stream, i + 1 - next, 1, MOST_SETTINGS);
                pack_value(&stream, &copy, place_of(i));
                next = i + 1;
            }
        }
        amble_bits_unsigned(&stream, 0, 1, MOST_SETTINGS);
    }
    room->count = amble_span_written(&stream).count;
    return kept_span(room);
}

bool amble_settings_take(const endpoint *end, bit_span told, amble_character_def *def,
                         setting_set *which) {
    bit_stream stream = amble_span_reader(told);
    amble_character_def taken = *def;
    setting_set named = 0;
    uint32_t next = 0;
    for (uint64_t gap; (gap = amble_bits_unsigned(&stream, 0, 1, MOST_SETTINGS)) != 0;) {
        next += (uint32_t)gap;
        if (place_of(next - 1).size == 0) {
            return false;
        }
        pack_value(&stream, &taken, place_of(next - 1));
        named |= (setting_set)1 << (next - 1);
    }
    if (stream.failed || (named != 0 && amble_settings_check(end->world, &taken) != AMBLE_OK)) {
        return false;
    }
    *def = taken;
    *which = named;
    return true;
}

void amble_settings_adopt(const endpoint *end, const net_member *member,
                          const amble_character_def *from) {
    character *self = character_at(end->world, member->index);
    setting_set which = amble_settings_differing(&self->def, from);
    if (which == 0) {
        return;
    }
    amble_character_def def = self->def;
    amble_settings_copy(&def, from, which);
    end->world->population->solid_count +=
        (uint32_t)(def.solid != 0) - (uint32_t)(self->def.solid != 0);
    amble_character_apply_def(self, &def);
    amble_population_track(end->world, member->index);
}
