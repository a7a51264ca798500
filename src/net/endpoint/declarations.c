#include "net/endpoint/declarations.h"

#include "net/endpoint/hashing.h"

typedef struct field_tally {
    uint64_t hash;
    size_t size; /* bytes */
} field_tally;

/* Offsets are left out, so that the two ends' structs may be laid out differently. */
static void add_field(field_tally *tally, const own_field *field, amble_field_set set) {
    const amble_field *declared = &field->declared;
    const double parts[] = {
        set,           field->name_hash, declared->type,    declared->count,    declared->flags,
        declared->min, declared->max,    declared->initial, declared->precision};
    tally->hash = mix_words(tally->hash, parts, sizeof parts);
    /* A body may travel by its key, which takes a little more than its handle. */
    tally->size += field->number_count * field_number_size(declared->type) +
                   (declared->type == AMBLE_FIELD_BODY ? declared->count : 0);
}

static uint32_t signature_of(uint64_t hash) {
    return hash == 0 ? 0 : fold_hash(hash, SIGNATURE_BITS);
}

amble_result amble_declarations_read(amble_world *world, const character *self,
                                     declarations *declared) {
    field_tally all = {0}, shared = {0};
    size_t input_size = 0;
    for (amble_field_set set = 0; set < FIELD_SETS; set++) {
        const field_layout *layout = declared->layouts[set] = declared_layout(self, set);
        input_size = all.size;
        for (uint32_t i = 0; layout && i < layout->count; i++) {
            add_field(&all, &layout->fields[i], set);
            if (layout->fields[i].declared.flags & AMBLE_FIELD_SHARED) {
                add_field(&shared, &layout->fields[i], set);
            }
        }
    }
    declared->signature = signature_of(all.hash);
    declared->shared_signature = signature_of(shared.hash);
    bool too_much_state = all.size - input_size > AMBLE_NET_MAX_STATE_SIZE;
    if (too_much_state || shared.size > AMBLE_NET_MAX_SHARED_SIZE) {
        *declared = (declarations){0};
        return world_blame(world, AMBLE_ERROR_LIMIT,
                           too_much_state ? "state fields" : "shared fields");
    }
    return AMBLE_OK;
}

/* A sum, since the order in which they were added does not matter. */
uint32_t amble_modes_signature(const amble_world *world) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < world->population->modes.count; i++) {
        const added_mode *mode = &world->population->modes.items[i];
        const double parts[] = {mode->id, mode->def.motion, mode->def.gravity_scale};
        sum += mix_words(0, parts, sizeof parts);
    }
    return signature_of(sum);
}

amble_result amble_signature_check(const endpoint *end, uint32_t fields, wire_signature told) {
    bool same_modes = told.modes == amble_modes_signature(end->world);
    return world_blame(end->world,
                       same_modes && told.fields == fields ? AMBLE_OK
                                                           : AMBLE_ERROR_DECLARATION_MISMATCH,
                       same_modes ? "fields" : "modes");
}
