/* A character on its way from one server to another. */
#include "net/endpoint/state_transfer.h"
#include "net/server/authority.h"
#include "net/server/input.h"
#include "net/server/server.h"

#define BUDGET_STEPS 1024.0 /* to the metre */

enum { MAGIC = 0xa8b1e0, MAX_QUEUED_COMMANDS = 16 };

typedef struct handover {
    wire_state state;
    int64_t spent, rise; /* of the budgets, which a hand-over does not refill */
    uint32_t air_ticks;
    uint32_t effect_count;
    effect effects[MAX_PENDING_EFFECTS];
    uint32_t tick; /* of the first command, which has run */
    uint32_t command_count;
    wire_command commands[1 + MAX_QUEUED_COMMANDS];
} handover;

static void pack_handover(bit_stream *stream, handover *record) {
    bits_require(stream, amble_bits_fixed(stream, MAGIC | AMBLE_NET_VERSION, 24) ==
                             (MAGIC | AMBLE_NET_VERSION));
    amble_state_pack(stream, &record->state);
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
}

static void list_commands(const endpoint *end, const server_character *subject, handover *record) {
    record->commands[record->command_count++] = subject->command;
    for (uint32_t tick = end->tick + 1; record->command_count < COUNT_OF(record->commands);
         tick++) {
        const input_slot *input = &subject->inputs[tick % end->timing.input_slots];
        if (input->tick != tick) {
            return;
        }
        record->commands[record->command_count++] = input->command;
    }
}

amble_result amble_net_server_export_character(amble_net_server *server, uint32_t id, void *data,
                                               size_t capacity, size_t *size) {
    RETURN_IF_FAILED(check_packet_buffer(server, data, capacity, size));
    server_character *subject;
    RETURN_IF_FAILED(amble_server_find_character(server, id, &subject));
    const endpoint *end = &server->end;
    RETURN_IF_FAILED(amble_endpoint_check_members(end));
    handover record = {.state = amble_state_quantise(end, &subject->member),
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

    /* Only commands can be too long to fit, and only a hostile client's. */
    for (;; record.command_count /= 2) {
        bit_stream stream = amble_bits_writer(data, AMBLE_NET_MAX_PACKET);
        pack_handover(&stream, &record);
        *size = amble_bits_finish(&stream);
        if (!stream.failed || record.command_count == 0) {
            return stream.failed ? AMBLE_ERROR_LIMIT : AMBLE_OK;
        }
    }
}

static void take_commands(const endpoint *end, server_character *subject, handover *record) {
    subject->command = record->commands[0];
    subject->command_tick = record->tick < end->tick ? record->tick : end->tick;
    for (uint32_t i = 1; i < record->command_count; i++) {
        record->commands[i].effect_count = 0;
        amble_input_store(end, subject, record->tick + i, 0, &record->commands[i]);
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
    amble_state_restore(end, &subject->member, &record.state);
    subject->switch_due = true;
    subject->account.spent =
        clamp((double)record.spent / BUDGET_STEPS, 0.0, end->def.report_budget);
    subject->flight.rise = (double)record.rise / BUDGET_STEPS;
    subject->flight.air_ticks = record.air_ticks;
    for (uint32_t i = 0; i < record.effect_count; i++) {
        amble_server_add_effect(server, subject, record.effects[i]);
    }
    if (subject->owner != 0) {
        take_commands(end, subject, &record);
    }
    return AMBLE_OK;
}
