#include "net/server/input.h"

/* It stands in for the next tick's, should that be late as well. */
static void store_late_command(const endpoint *end, server_character *subject, uint32_t tick,
                               const wire_command *command) {
    if (tick <= subject->command_tick || tick <= subject->late_command_tick) {
        return;
    }
    bool fresh = end->tick - tick <= ticks_in(&end->timing, COMMAND_HOLD_TIME);
    wire_command next = fresh ? *command : amble_command_held(command);
    subject->late_command =
        subject->has_late_command
            ? amble_endpoint_merge_commands(end, &subject->member, &subject->late_command, &next)
            : next;
    subject->late_command_tick = tick;
    subject->has_late_command = true;
}

void amble_input_store(const endpoint *end, server_character *subject, uint32_t tick, uint8_t epoch,
                       const wire_command *command) {
    if (tick <= end->tick) {
        store_late_command(end, subject, tick, command);
        return;
    }
    if (tick - end->tick > end->timing.input_slots) {
        return;
    }
    input_slot *input = &subject->inputs[tick % end->timing.input_slots];
    input->has_report = input->has_report && input->tick == tick;
    input->tick = tick;
    input->epoch = epoch;
    input->command = *command;
}
