/* What the game has declared for a character, and whether the other end has the same. */
#ifndef AMBLE_NET_ENDPOINT_DECLARATIONS_H
#define AMBLE_NET_ENDPOINT_DECLARATIONS_H

#include "net/endpoint/endpoint.h"
#include "net/wire/traits.h"

/* A game may declare again at any time, so this is what was last taken in. */
typedef struct declarations {
    const field_layout *layouts[FIELD_SETS]; /* null for none */
    uint32_t signature, shared_signature;
} declarations;

static inline const field_layout *declared_layout(const character *self, amble_field_set set) {
    return self->own[set] ? self->own[set]->layout : NULL;
}

static inline bool declarations_are_current(const declarations *declared, const character *self) {
    return declared->layouts[AMBLE_OWN_INPUT] == declared_layout(self, AMBLE_OWN_INPUT) &&
           declared->layouts[AMBLE_OWN_STATE] == declared_layout(self, AMBLE_OWN_STATE);
}

/* The character's values; null if there are none, or they have been declared again since. */
static inline unsigned char *declared_values(const declarations *declared, const character *self,
                                             amble_field_set set) {
    return self->own[set] && self->own[set]->layout == declared->layouts[set]
               ? self->own[set]->bytes
               : NULL;
}

/* If they are too large to send, it fails and gives none. */
amble_result amble_declarations_read(amble_world *world, const character *self,
                                     declarations *declared);

uint32_t amble_modes_signature(const amble_world *world);

/* Against the signature of this end's fields. */
amble_result amble_signature_check(const endpoint *end, uint32_t fields, wire_signature told);

#endif
