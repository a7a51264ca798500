/* A character on its way from one server to another. */
#include "net/endpoint/field_transfer.h"
#include "net/endpoint/state_transfer.h"
#include "net/server/authority.h"
#include "net/server/changes.h"
#include "net/server/input.h"
#include "net/server/server.h"

#define BUDGET_STEPS 1024.0 /* to the metre */

enum { MAGIC = 0xa8b1e0, MAX_QUEUED_COMMANDS = 16 };

typedef struct handover {
    wire_state state;
    wire_belongings belongings;
    int64_t spent, rise; /* of the budgets, which a hand-over does not refill */
    uint32_t air_ticks;
    uint32_t effect_count;
    effect effects[MAX_PENDING_EFFECTS];
    uint32_t tick; /* of the first command, which has run */
    uint32_t command_count;
    wire_command commands[1 + MAX_QUEUED_COMMANDS];
    bit_span inputs; /* declared: what is in force, and then that of each command yet to run */
} handover;

/* The parts that depend on the game's declarations, once they have been checked. */
typedef struct handover_values {
    amble_character_def def;
    setting_set changed_settings;
    unsigned char state[AMBLE_MAX_STATE_SIZE];
    unsigned char inputs[1 + MAX_QUEUED_COMMANDS][AMBLE_MAX_INPUT_SIZE];
} handover_values;

static void pack_handover(bit_stream *stream, handover *record) {
    bits_require(stream, amble_bits_fixed(stream, MAGIC | AMBLE_NET_VERSION, 24) ==
                             (MAGIC | AMBLE_NET_VERSION));
    amble_state_pack(stream, &record->state);
    amble_belongings_pack(stream, &record->belongings);
    record->spent = amble_bits_signed(stream, record->spent, 0);
    record->rise = amble_bits_signed(stream, record->rise, 0);
    record->air_ticks = (uint32_t)amble_bits_unsigned(stream, record->air_ticks, 0, UINT32_MAX);
    record->effect_count =
        (uint32_t)amble_bits_unsigned(stream, record->effect_count, 0, MAX_PENDING_EFFECTS);
    for (uint32_t i = 0; i < record->effect_count; i++) {
        amble_pack_effect(stream, &record->effects[i]);
    }
    record->tick = (uint32_t)amble_bits_unsigned(stream, record->tick, 16, MAX_TICK_NUMBER);
    record->command_count =
        (uint32_t)amble_bits_unsigned(stream, record->command_count, 2, COUNT_OF(record->commands));
    wire_command previous = {0};
    for (uint32_t i = 0; i < record->command_count; i++) {
        record->commands[i] = stream->output ? record->commands[i] : previous;
        amble_command_pack(stream, &record->commands[i], &previous);
        previous = record->commands[i];
    }
    record->inputs = amble_bits_span(stream, record->inputs, 8 * AMBLE_NET_MAX_PACKET);
}

static void list_commands(const endpoint *end, const server_character *subject, handover *record) {
    record->commands[record->command_count++] = subject->command;
    for (uint32_t tick = end->tick + 1; record->command_count < COUNT_OF(record->commands);
         tick++) {
        const input_slot *input = &subject->inputs[tick % end->timing.input_slots];
        if (input->tick != tick) {
            return;
        }
        record->commands[record->command_count++] = amble_input_command(input);
    }
}

static void write_inputs(bit_stream *stream, const endpoint *end, const server_character *subject,
                         uint32_t command_count) {
    unsigned char *values = declared_values(
        &subject->declared, endpoint_character(end, &subject->member), AMBLE_OWN_INPUT);
    amble_fields_pack(stream, end, input_layout(subject), FIELDS_ALL, values, NULL);
    for (uint32_t i = 1; i < command_count; i++) {
        unsigned char *next = slot_values(end, subject, end->tick + i);
        amble_fields_pack(stream, end, input_layout(subject), FIELDS_ALL, next, values);
        values = next;
    }
}

amble_result amble_net_server_export_character(amble_net_server *server, uint32_t id, void *data,
                                               size_t capacity, size_t *size) {
    RETURN_IF_FAILED(check_packet_buffer(server, data, capacity, size));
    server_character *subject;
    RETURN_IF_FAILED(amble_server_find_character(server, id, &subject));
    const endpoint *end = &server->end;
    RETURN_IF_FAILED(amble_endpoint_check_members(end));
    RETURN_IF_FAILED(amble_changes_take_declarations(end, subject));
    kept_bits settings, fields;
    handover record = {.state = amble_state_quantise(end, &subject->member),
                       .belongings = amble_changes_belongings(end, subject, &settings, &fields),
                       .spent = quantise(subject->account.spent, BUDGET_STEPS),
                       .rise = quantise(subject->flight.rise, BUDGET_STEPS),
                       .air_ticks = subject->flight.air_ticks,
                       .effect_count = subject->effect_count,
                       .tick = end->tick};
    for (uint32_t i = 0; i < subject->effect_count; i++) {
        record.effects[i] = subject->effects[i].record;
    }
    if (subject->owner != 0) {
        list_commands(end, subject, &record);
    }

    /* Commands are given up until the rest fits. */
    for (;; record.command_count /= 2) {
        uint8_t room[AMBLE_NET_MAX_PACKET];
        bit_stream inputs = amble_bits_writer(room, sizeof room);
        write_inputs(&inputs, end, subject, record.command_count);
        record.inputs = amble_span_written(&inputs);
        bit_stream stream = amble_bits_writer(data, AMBLE_NET_MAX_PACKET);
        bits_require(&stream, !inputs.failed);
        pack_handover(&stream, &record);
        *size = amble_bits_finish(&stream);
        if (!stream.failed || record.command_count == 0) {
            return stream.failed ? AMBLE_ERROR_LIMIT : AMBLE_OK;
        }
    }
}

static bool read_values(const endpoint *end, const server_character *subject,
                        const handover *record, handover_values *values) {
    const field_layout *state_layout = subject->declared.layouts[AMBLE_OWN_STATE];
    bit_stream state = amble_span_reader(record->belongings.fields);
    fields_reset(state_layout, values->state, 0);
    amble_fields_pack(&state, end, state_layout, FIELDS_EXACT, values->state, NULL);
    bit_stream inputs = amble_span_reader(record->inputs);
    for (uint32_t i = 0; i == 0 || i < record->command_count; i++) {
        fields_reset(input_layout(subject), values->inputs[i], 0);
        amble_fields_pack(&inputs, end, input_layout(subject), FIELDS_ALL, values->inputs[i],
                          i > 0 ? values->inputs[i - 1] : NULL);
    }
    values->def = endpoint_character(end, &subject->member)->def;
    return !state.failed && !inputs.failed &&
           amble_settings_take(end, record->belongings.traits.settings, &values->def,
                               &values->changed_settings);
}

static void take_values(const endpoint *end, server_character *subject,
                        const handover_values *values) {
    const declarations *declared = &subject->declared;
    amble_settings_adopt(end, &subject->member, &values->def);
    subject->changed_settings |= values->changed_settings;
    subject->traits_changed = true;
    fields_copy(
        declared->layouts[AMBLE_OWN_STATE],
        declared_values(declared, endpoint_character(end, &subject->member), AMBLE_OWN_STATE),
        values->state);
    fields_copy(input_layout(subject), input_values(subject, VALUES_IN_FORCE), values->inputs[0]);
    amble_input_apply_values(end, subject);
}

static void take_commands(const endpoint *end, server_character *subject, handover *record,
                          const handover_values *values) {
    subject->command = record->commands[0];
    subject->command_tick = record->tick < end->tick ? record->tick : end->tick;
    for (uint32_t i = 1; i < record->command_count; i++) {
        record->commands[i].effect_count = 0;
        amble_input_store(end, subject, record->tick + i, 0, &record->commands[i],
                          values->inputs[i]);
    }
}

amble_result amble_net_server_import_character(amble_net_server *server, uint32_t id,
                                               const void *data, size_t size) {
    server_character *subject;
    RETURN_IF_FAILED(amble_server_find_character(server, id, &subject));
    const endpoint *end = &server->end;
    CHECK_POINTER(end->world, data);
    RETURN_IF_FAILED(amble_endpoint_check_members(end));
    handover record = {0};
    bit_stream stream = amble_bits_reader(data, size <= AMBLE_NET_MAX_PACKET ? size : 0);
    pack_handover(&stream, &record);
    amble_bits_finish(&stream);
    if (stream.failed) {
        return amble_endpoint_refuse_packet(end, data, size, AMBLE_ERROR_CORRUPT_DATA);
    }
    if (amble_endpoint_frame(end, record.state.frame).id != record.state.frame) {
        return world_blame(end->world, AMBLE_ERROR_STATE_MISMATCH, "body");
    }
    RETURN_IF_FAILED(amble_changes_take_declarations(end, subject));
    RETURN_IF_FAILED(amble_signature_check(end, subject->declared.signature,
                                           record.belongings.traits.signature));
    handover_values values = {0};
    CHECK_ARGUMENT(
        end->world,
        read_values(end, subject, &record, &values) ? AMBLE_OK : AMBLE_ERROR_CORRUPT_DATA, "data");
    take_values(end, subject, &values);
    amble_state_restore(end, &subject->member, &record.state);
    subject->switch_due = true;
    subject->account.spent =
        clamp((double)record.spent / BUDGET_STEPS, 0.0, end->def.report_budget);
    subject->ghost_tick = end->tick + 1; /* its client still has the old neighbours */
    subject->flight.rise = (double)record.rise / BUDGET_STEPS;
    subject->flight.air_ticks = record.air_ticks;
    for (uint32_t i = 0; i < record.effect_count; i++) {
        amble_server_add_effect(server, subject, record.effects[i]);
    }
    if (subject->owner != 0) {
        take_commands(end, subject, &record, &values);
    }
    return AMBLE_OK;
}
