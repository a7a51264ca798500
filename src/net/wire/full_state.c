#include "net/wire/full_state.h"

#include "character/tick.h"

static void pack_rare_parts(bit_stream *stream, wire_state *wire) {
    bool any = wire->gravity_kind != GRAVITY_UNSET || int_vec3_reach(wire->own_up) != 0 ||
               wire->plane_offset != 0.0;
    for (int i = 0; i < PENDING_KINDS; i++) {
        any = any || int_vec3_reach(wire->pending[i]) != 0;
    }
    if (!amble_bits_flag(stream, any)) {
        return;
    }
    wire->gravity_kind =
        (uint32_t)amble_bits_unsigned(stream, wire->gravity_kind, 0, GRAVITY_POINT);
    wire->gravity = pack_bounded(stream, wire->gravity, GRAVITY_STEPS, AMBLE_MAX_COORDINATE);
    wire->gravity_strength = amble_bits_signed(stream, wire->gravity_strength, 0);
    wire->own_up = pack_bounded(stream, wire->own_up, OWN_UP_STEPS, 1.0);
    wire->plane_offset = amble_bits_number(stream, wire->plane_offset, 0.0);
    for (int i = 0; i < PENDING_KINDS; i++) {
        wire->pending[i] =
            pack_bounded(stream, wire->pending[i], STATE_SPEED_STEPS, MAX_PENDING_FORCE);
    }
}

static void pack_contacts(bit_stream *stream, wire_state *wire) {
    if (!amble_bits_flag(stream, wire->push_debt != 0 || wire->sink_speed != 0 ||
                                     wire->impact_speed != 0 || wire->jam_ticks != 0 ||
                                     wire->contact_count != 0)) {
        return;
    }
    wire->push_debt = amble_bits_signed(stream, wire->push_debt, 0);
    wire->sink_speed = amble_bits_signed(stream, wire->sink_speed, 0);
    wire->impact_speed = amble_bits_signed(stream, wire->impact_speed, 0);
    wire->jam_ticks = pack_rare_count(stream, wire->jam_ticks, 3, MAX_TIMER_TICKS);
    wire->contact_count =
        (uint32_t)amble_bits_unsigned(stream, wire->contact_count, 0, MAX_SENT_CONTACTS);
    for (uint32_t i = 0; i < wire->contact_count; i++) {
        wire->contacts[i] =
            (uint32_t)amble_bits_unsigned(stream, wire->contacts[i], 2, AMBLE_NET_MAX_ID);
    }
}

void amble_state_pack(bit_stream *stream, wire_state *wire) {
    wire->frame = (uint32_t)amble_bits_unsigned(stream, wire->frame, 1, AMBLE_NET_MAX_ID);
    wire->foot = pack_bounded(stream, wire->foot, STATE_POSITION_STEPS, MAX_FRAME_COORDINATE);
    wire->velocity = pack_bounded(stream, wire->velocity, STATE_SPEED_STEPS, MAX_WIRE_SPEED);
    wire->drift = pack_bounded(stream, wire->drift, STATE_SPEED_STEPS, MAX_WIRE_SPEED);
    wire->up = pack_bounded(stream, wire->up, STATE_UP_STEPS, 1.0);
    wire->facing = (uint32_t)amble_bits_fixed(stream, wire->facing, STATE_FACING_BITS);
    pack_size(stream, &wire->size);
    wire->grounded = amble_bits_flag(stream, wire->grounded);
    wire->release_waiting = amble_bits_flag(stream, wire->release_waiting);
    wire->flags = pack_rare_count(stream, wire->flags, 1, (1U << SENT_FLAG_COUNT) - 1);
    wire->jumps_used = pack_rare_count(stream, wire->jumps_used, 0, UINT32_MAX);
    wire->lost_control =
        pack_rare_count(stream, wire->lost_control, 12, (uint32_t)STATE_CONTROL_STEPS);
    wire->air_ticks = pack_rare_count(stream, wire->air_ticks, 5, MAX_TIMER_TICKS);
    wire->slide_ticks = pack_rare_count(stream, wire->slide_ticks, 5, MAX_TIMER_TICKS);
    wire->jump_ticks = pack_rare_count(stream, wire->jump_ticks, 2, MAX_TIMER_TICKS);
    if (amble_bits_flag(stream, wire->step_offset != 0)) {
        wire->step_offset = amble_bits_signed(stream, wire->step_offset, 7);
        bits_require(stream,
                     (double)int_magnitude(wire->step_offset) <= AMBLE_MAX_DISTANCE * SIZE_STEPS);
    }
    pack_rare_parts(stream, wire);
    pack_contacts(stream, wire);
    amble_activity_pack(stream, &wire->activity, true);
}

void amble_belongings_pack(bit_stream *stream, wire_belongings *wire) {
    amble_traits_pack(stream, &wire->traits);
    wire->fields = amble_bits_span(stream, wire->fields, MAX_KEPT_BITS);
}

bool amble_state_equal(wire_state a, wire_state b) {
    uint8_t bytes[2][AMBLE_NET_MAX_PACKET];
    bit_stream first = amble_bits_writer(bytes[0], sizeof bytes[0]);
    bit_stream second = amble_bits_writer(bytes[1], sizeof bytes[1]);
    amble_state_pack(&first, &a);
    amble_state_pack(&second, &b);
    size_t size = amble_bits_finish(&first);
    return size == amble_bits_finish(&second) && memcmp(bytes[0], bytes[1], size) == 0;
}
