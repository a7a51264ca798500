#include "net/wire/command.h"

wire_command amble_command_quantise(const amble_command *command) {
    vec3 root_motion = command->use_root_motion ? command->root_motion : VEC3_ZERO;
    return (wire_command){
        .move = quantise_vector(command->move, COMMAND_SPEED_STEPS),
        .look = quantise_vector(vec3_normalize_or(command->look, VEC3_ZERO), COMMAND_LOOK_STEPS),
        .root_motion = quantise_vector(root_motion, ROOT_MOTION_STEPS),
        .forward = quantise(command->forward, COMMAND_SPEED_STEPS),
        .height = quantise(command->height, SIZE_STEPS),
        .use_root_motion = command->use_root_motion != 0,
        .jump = command->jump != 0,
        .release_jump = command->release_jump != 0};
}

amble_command amble_command_restore(const wire_command *wire, double max_speed, double dt) {
    vec3 move = vec3_limit(restore_vector(wire->move, COMMAND_SPEED_STEPS), max_speed);
    double speed_left = max_of(max_speed - vec3_length(move), 0.0);
    return (amble_command){
        .move = move,
        .look = restore_vector(wire->look, COMMAND_LOOK_STEPS),
        .forward = clamp((double)wire->forward / COMMAND_SPEED_STEPS, -speed_left, speed_left),
        .height = (double)wire->height / SIZE_STEPS,
        .root_motion =
            vec3_limit(restore_vector(wire->root_motion, ROOT_MOTION_STEPS), max_speed * dt),
        .use_root_motion = wire->use_root_motion,
        .jump = wire->jump,
        .release_jump = wire->release_jump};
}

wire_command amble_command_held(const wire_command *wire) {
    wire_command held = *wire;
    held.jump = false;
    held.release_jump = false;
    held.use_root_motion = false;
    held.root_motion = (int_vec3){0, 0, 0};
    return held;
}

static bool rare_parts_differ(const wire_command *a, const wire_command *b) {
    return !int_vec3_equal(a->root_motion, b->root_motion) || a->forward != b->forward ||
           a->height != b->height || a->effect_count != b->effect_count ||
           a->use_root_motion != b->use_root_motion || a->jump != b->jump ||
           a->release_jump != b->release_jump;
}

static void pack_rare_parts(bit_stream *stream, wire_command *wire, const wire_command *previous) {
    wire->jump = amble_bits_flag(stream, wire->jump);
    wire->release_jump = amble_bits_flag(stream, wire->release_jump);
    wire->use_root_motion = amble_bits_flag(stream, wire->use_root_motion);
    wire->root_motion = amble_bits_vector_from(stream, wire->root_motion, previous->root_motion);
    if (amble_bits_flag(stream, wire->forward != previous->forward)) {
        wire->forward = amble_bits_signed(stream, wire->forward, 11);
    }
    if (amble_bits_flag(stream, wire->height != previous->height)) {
        wire->height = (int64_t)amble_bits_unsigned(stream, (uint64_t)wire->height, 11,
                                                    (uint64_t)(AMBLE_MAX_DISTANCE * SIZE_STEPS));
    }
    if (amble_bits_flag(stream, wire->effect_count != previous->effect_count)) {
        wire->effect_count = (uint8_t)amble_bits_fixed(stream, wire->effect_count, 8);
    }
}

void amble_command_pack(bit_stream *stream, wire_command *wire, const wire_command *previous) {
    bool rare = rare_parts_differ(wire, previous);
    if (!amble_bits_flag(stream, rare || !int_vec3_equal(wire->move, previous->move) ||
                                     !int_vec3_equal(wire->look, previous->look))) {
        return;
    }
    wire->move = amble_bits_vector_from(stream, wire->move, previous->move);
    wire->look = amble_bits_vector_from(stream, wire->look, previous->look);
    bits_require(stream, (double)int_vec3_reach(wire->look) <= COMMAND_LOOK_STEPS);
    if (amble_bits_flag(stream, rare)) {
        pack_rare_parts(stream, wire, previous);
    }
}
