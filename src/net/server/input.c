#include "net/server/input.h"

#include "net/endpoint/field_transfer.h"

enum { BUTTON_JUMP = 1, BUTTON_RELEASE_JUMP = 2, BUTTON_ROOT_MOTION = 4 };

bool amble_input_reserve(const endpoint *end, server_character *subject,
                         const field_layout *layout) {
    uint32_t copies = FIRST_SLOT_VALUES + (subject->inputs ? end->timing.input_slots : 0);
    unsigned char *values =
        layout ? amble_memory_allocate(end->memory, copies, layout->size) : NULL;
    if (layout && !values) {
        return false;
    }
    for (uint32_t i = 0; layout && i < copies; i++) {
        fields_reset(layout, values + (size_t)i * layout->size, 0);
    }
    amble_memory_free(end->memory, subject->input_values);
    subject->input_values = values;
    return true;
}

static int32_t narrow(int64_t value) {
    return value < -INT32_MAX ? -INT32_MAX : value > INT32_MAX ? INT32_MAX : (int32_t)value;
}

static stored_command shrink_command(const wire_command *wire) {
    int_vec3 move = wire->move, root = wire->root_motion, look = wire->look;
    return (stored_command){{narrow(move.x), narrow(move.y), narrow(move.z)},
                            {narrow(root.x), narrow(root.y), narrow(root.z)},
                            narrow(wire->forward),
                            narrow(wire->height),
                            {(int16_t)look.x, (int16_t)look.y, (int16_t)look.z},
                            wire->effect_count,
                            (uint8_t)((wire->jump ? BUTTON_JUMP : 0) |
                                      (wire->release_jump ? BUTTON_RELEASE_JUMP : 0) |
                                      (wire->use_root_motion ? BUTTON_ROOT_MOTION : 0))};
}

wire_command amble_input_command(const input_slot *input) {
    const stored_command *kept = &input->command;
    return (wire_command){
        .move = {kept->move[0], kept->move[1], kept->move[2]},
        .look = {kept->look[0], kept->look[1], kept->look[2]},
        .root_motion = {kept->root_motion[0], kept->root_motion[1], kept->root_motion[2]},
        .forward = kept->forward,
        .height = kept->height,
        .effect_count = kept->effect_count,
        .use_root_motion = (kept->buttons & BUTTON_ROOT_MOTION) != 0,
        .jump = (kept->buttons & BUTTON_JUMP) != 0,
        .release_jump = (kept->buttons & BUTTON_RELEASE_JUMP) != 0};
}

void amble_input_apply_values(const endpoint *end, const server_character *subject) {
    const character *self = world_find_character(end->world, member_character(&subject->member));
    unsigned char *values =
        self ? declared_values(&subject->declared, self, AMBLE_OWN_INPUT) : NULL;
    if (values) {
        fields_copy(input_layout(subject), values, input_values(subject, VALUES_IN_FORCE));
    }
}

/* It stands in for the next tick's, should that be late as well. */
static void store_late_command(const endpoint *end, server_character *subject, uint32_t tick,
                               const wire_command *command, const unsigned char *values) {
    if (tick <= subject->command_tick || tick <= subject->late_command_tick) {
        return;
    }
    bool fresh = end->tick - tick <= ticks_in(&end->timing, COMMAND_HOLD_TIME);
    wire_command next = fresh ? *command : amble_command_held(command);
    subject->late_command =
        subject->has_late_command
            ? amble_endpoint_merge_commands(end, &subject->member, &subject->late_command, &next)
            : next;
    unsigned char *late = input_values(subject, VALUES_LATE);
    if (!subject->has_late_command) {
        fields_reset(input_layout(subject), late, 0);
    }
    amble_fields_merge(input_layout(subject), late, values);
    if (!fresh) {
        fields_reset(input_layout(subject), late, AMBLE_FIELD_ONCE);
    }
    subject->late_command_tick = tick;
    subject->has_late_command = true;
}

void amble_input_store(const endpoint *end, server_character *subject, uint32_t tick, uint8_t epoch,
                       const wire_command *command, const unsigned char *values) {
    if (tick <= end->tick) {
        store_late_command(end, subject, tick, command, values);
        return;
    }
    if (tick - end->tick > end->timing.input_slots) {
        return;
    }
    input_slot *input = &subject->inputs[tick % end->timing.input_slots];
    input->has_report = input->has_report && input->tick == tick;
    input->tick = tick;
    input->epoch = epoch;
    input->command = shrink_command(command);
    fields_copy(input_layout(subject), slot_values(end, subject, tick), values);
}
