/* What seldom changes about a character: what the game has declared, and the settings that the
 * server has changed. */
#ifndef AMBLE_NET_WIRE_TRAITS_H
#define AMBLE_NET_WIRE_TRAITS_H

#include "net/wire/bits.h"

enum { SIGNATURE_BITS = 16 };

/* Hashes of declarations, each 0 for none. */
typedef struct wire_signature {
    uint32_t fields, modes;
} wire_signature;

typedef struct wire_traits {
    wire_signature signature;
    bit_span settings;
} wire_traits;

void amble_signature_pack(bit_stream *stream, wire_signature *signature);
void amble_traits_pack(bit_stream *stream, wire_traits *traits);

#endif
