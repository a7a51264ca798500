/* An owner's commands and declared input, from their arrival until their tick. */
#ifndef AMBLE_NET_SERVER_INPUT_H
#define AMBLE_NET_SERVER_INPUT_H

#include "net/server/records.h"

/* The copies of a character's declared input. One for each input slot follows these. */
enum { VALUES_IN_FORCE, VALUES_LATE, VALUES_PRESSED, FIRST_SLOT_VALUES };

static inline const field_layout *input_layout(const server_character *subject) {
    return subject->declared.layouts[AMBLE_OWN_INPUT];
}

/* Null if it has declared none. */
static inline unsigned char *input_values(const server_character *subject, uint32_t copy) {
    return input_layout(subject)
               ? subject->input_values + (size_t)copy * input_layout(subject)->size
               : NULL;
}

static inline unsigned char *slot_values(const endpoint *end, const server_character *subject,
                                         uint32_t tick) {
    return input_values(subject, FIRST_SLOT_VALUES + tick % end->timing.input_slots);
}

/* Makes room for input of this layout, with its initial values. A failure changes nothing. */
bool amble_input_reserve(const endpoint *end, server_character *subject,
                         const field_layout *layout);

void amble_input_store(const endpoint *end, server_character *subject, uint32_t tick, uint8_t epoch,
                       const wire_command *command, const unsigned char *values);

wire_command amble_input_command(const input_slot *input);

/* Gives the character in the world the declared input that is in force. */
void amble_input_apply_values(const endpoint *end, const server_character *subject);

#endif
