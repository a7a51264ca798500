/* A game's declared fields, from its struct to the wire and back. */
#ifndef AMBLE_NET_ENDPOINT_FIELD_TRANSFER_H
#define AMBLE_NET_ENDPOINT_FIELD_TRANSFER_H

#include "net/endpoint/declarations.h"

typedef enum field_choice {
    FIELDS_EXACT, /* all, unrounded */
    FIELDS_ALL,
    FIELDS_SHARED, /* but for presses */
    FIELDS_PRESSED /* shared, and acting once */
} field_choice;

/* Each of these takes a null layout for one with no fields. */

/* Packs what differs from `base`, or if that is null from the initial values. A reader fails on a
 * value that the field does not allow, and keeps any of `values` that rounds to what it reads. */
void amble_fields_pack(bit_stream *stream, const endpoint *end, const field_layout *layout,
                       field_choice choice, unsigned char *values, const unsigned char *base);

/* Packs from the initial values into `room`. */
bit_span amble_fields_write(const endpoint *end, const field_layout *layout, field_choice choice,
                            unsigned char *values, kept_bits *room);

/* To their precision, as the other end will have them. */
void amble_fields_round(const field_layout *layout, unsigned char *values);

/* Sets input as amble_character_set_fields does: a press that is waiting stays. */
void amble_fields_merge(const field_layout *layout, unsigned char *waiting,
                        const unsigned char *next);

static inline void fields_copy(const field_layout *layout, unsigned char *to,
                               const unsigned char *from) {
    if (layout) {
        memcpy(to, from, layout->size);
    }
}

/* Those with all of these flags take their initial values. */
static inline void fields_reset(const field_layout *layout, unsigned char *values, uint32_t flags) {
    if (layout) {
        amble_own_fields_reset(layout, values, flags);
    }
}

#endif
