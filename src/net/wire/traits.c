#include "net/wire/traits.h"

static uint32_t pack_hash(bit_stream *stream, uint32_t hash) {
    return amble_bits_flag(stream, hash != 0)
               ? (uint32_t)amble_bits_fixed(stream, hash, SIGNATURE_BITS)
               : 0;
}

void amble_signature_pack(bit_stream *stream, wire_signature *signature) {
    signature->fields = pack_hash(stream, signature->fields);
    signature->modes = pack_hash(stream, signature->modes);
}

void amble_traits_pack(bit_stream *stream, wire_traits *traits) {
    if (amble_bits_flag(stream, (traits->signature.fields | traits->signature.modes |
                                 traits->settings.count) != 0)) {
        amble_signature_pack(stream, &traits->signature);
        traits->settings = amble_bits_span(stream, traits->settings, MAX_KEPT_BITS);
    }
}
