#include "net/client/abilities.h"

#include "net/endpoint/field_transfer.h"
#include "net/endpoint/state_transfer.h"

static const field_layout *input_layout(const client_character *subject) {
    return subject->declared.layouts[AMBLE_OWN_INPUT];
}

static unsigned char *values_in_world(const endpoint *end, const client_character *subject,
                                      amble_field_set set) {
    return declared_values(&subject->declared, endpoint_character(end, &subject->member), set);
}

static amble_result take_declarations(const endpoint *end, client_character *subject) {
    amble_result result = amble_declarations_read(
        end->world, endpoint_character(end, &subject->member), &subject->declared);
    for (uint32_t i = 0; subject->past && i < end->timing.history; i++) {
        amble_abilities_hold_input(subject, &subject->past[i], NULL);
    }
    return result;
}

void amble_abilities_start(const endpoint *end, client_character *subject) {
    subject->given_def = subject->seen_def = endpoint_character(end, &subject->member)->def;
    take_declarations(end, subject);
}

/* A setting that the game changes between ticks is taken as always having been so. */
static void take_settings(const endpoint *end, client_character *subject) {
    const amble_character_def *def = &endpoint_character(end, &subject->member)->def;
    setting_set changed = amble_settings_differing(&subject->seen_def, def);
    if (changed == 0) {
        return;
    }
    amble_settings_copy(&subject->given_def, def, changed);
    amble_settings_copy(&subject->latest.def, def, changed);
    amble_settings_copy(&subject->base.def, def, changed);
    for (uint32_t i = 0; subject->past && i < end->timing.history; i++) {
        amble_settings_copy(&subject->past[i].result.def, def, changed);
    }
}

static amble_result check_declarations(const endpoint *end, const client_character *subject) {
    if (subject->owned && subject->new_state_tick != 0) {
        return amble_signature_check(end, subject->declared.signature,
                                     subject->new_state.belongings.traits.signature);
    }
    return subject->owned || subject->absent || subject->new_pose_tick == 0
               ? AMBLE_OK
               : amble_signature_check(end, subject->declared.shared_signature,
                                       subject->new_pose.anchor.traits.signature);
}

void amble_abilities_read_game(endpoint *end, client_character *subject) {
    if (!declarations_are_current(&subject->declared, endpoint_character(end, &subject->member))) {
        endpoint_note_result(end, take_declarations(end, subject));
    }
    amble_result agreement = check_declarations(end, subject);
    endpoint_note_result(end, agreement);
    subject->mismatched = agreement != AMBLE_OK;
    take_settings(end, subject);
    fields_copy(input_layout(subject), subject->given_input,
                values_in_world(end, subject, AMBLE_OWN_INPUT));
}

void amble_abilities_return_to_game(const endpoint *end, client_character *subject) {
    subject->seen_def = endpoint_character(end, &subject->member)->def;
    if (subject->owned) {
        unsigned char *values = values_in_world(end, subject, AMBLE_OWN_INPUT);
        fields_copy(input_layout(subject), values, subject->given_input);
        fields_reset(input_layout(subject), values, AMBLE_FIELD_ONCE);
    }
}

void amble_abilities_record_input(const client_character *subject, owned_tick *record) {
    fields_copy(input_layout(subject), record->input, subject->given_input);
    amble_fields_round(input_layout(subject), record->input);
}

void amble_abilities_hold_input(const client_character *subject, owned_tick *record,
                                const owned_tick *before) {
    if (before && before != record) {
        fields_copy(input_layout(subject), record->input, before->input);
    }
    fields_reset(input_layout(subject), record->input, before ? AMBLE_FIELD_ONCE : 0);
}

void amble_abilities_apply_input(const endpoint *end, const client_character *subject,
                                 const owned_tick *record) {
    fields_copy(input_layout(subject), values_in_world(end, subject, AMBLE_OWN_INPUT),
                record->input);
}

static setting_set take_told_settings(const endpoint *end, const client_character *subject,
                                      const kept_bits *told) {
    amble_character_def def = subject->given_def;
    setting_set which = 0;
    amble_settings_take(end, kept_span(told), &def, &which);
    def.solid = def.solid && !subject->absent;
    amble_settings_adopt(end, &subject->member, &def);
    return which;
}

static void take_fields(const endpoint *end, const client_character *subject, bit_stream *stream,
                        amble_field_set set, field_choice choice) {
    if (!subject->mismatched) {
        amble_fields_pack(stream, end, subject->declared.layouts[set], choice,
                          values_in_world(end, subject, set), NULL);
    }
}

void amble_abilities_take_state(const endpoint *end, client_character *subject) {
    subject->told_settings = take_told_settings(end, subject, &subject->new_settings);
    bit_stream stream = amble_span_reader(kept_span(&subject->new_fields));
    take_fields(end, subject, &stream, AMBLE_OWN_STATE, FIELDS_EXACT);
}

void amble_abilities_take_pose(const endpoint *end, const client_character *subject) {
    take_told_settings(end, subject, &subject->new_pose.settings);
    bit_stream stream = amble_span_reader(kept_span(&subject->new_pose.fields));
    if (subject->owned) {
        take_fields(end, subject, &stream, AMBLE_OWN_STATE, FIELDS_ALL);
        return;
    }
    for (amble_field_set set = 0; set < FIELD_SETS; set++) {
        take_fields(end, subject, &stream, set, FIELDS_SHARED);
    }
}

void amble_abilities_report(const endpoint *end, client_character *subject, uint32_t tick,
                            uint32_t command_count, bit_stream *room, input_entry *entry) {
    const unsigned char *before = NULL;
    for (uint32_t left = command_count; input_layout(subject) && left > 0; left--) {
        unsigned char *input = subject->past[(tick - (left - 1)) % end->timing.history].input;
        amble_fields_pack(room, end, input_layout(subject), FIELDS_ALL, input, before);
        before = input;
    }
    entry->fields = amble_span_written(room);
    entry->signature =
        (wire_signature){subject->declared.signature, amble_modes_signature(end->world)};
    entry->has_signature =
        subject->mismatched ||
        (subject->sent_epoch == 0 && (entry->signature.fields | entry->signature.modes) != 0);
    if (entry->has_report) {
        framed_state *latest = &subject->latest;
        const field_layout *layout = latest->layouts[AMBLE_OWN_STATE];
        ability_summary summary = {&latest->state, layout, layout ? latest->own_state : NULL,
                                   &latest->def, subject->told_settings};
        entry->report.digest = amble_abilities_digest(end, &summary, tick);
    }
}
