#include "net/wire/packet.h"

enum { VERSION_BITS = 4 };

uint32_t amble_packet_version(const void *packet, size_t size) {
    bit_stream stream = amble_bits_reader(packet, size < 1 ? size : 1);
    return (uint32_t)amble_bits_fixed(&stream, 0, VERSION_BITS);
}

static void pack_signature(bit_stream *stream, bool from_server) {
    bits_require(stream,
                 amble_bits_fixed(stream, AMBLE_NET_VERSION, VERSION_BITS) == AMBLE_NET_VERSION);
    bits_require(stream, amble_bits_flag(stream, from_server) == from_server);
}

static uint32_t pack_count(bit_stream *stream, uint32_t value, unsigned order, uint32_t max) {
    return (uint32_t)amble_bits_unsigned(stream, value, order, max);
}

static uint8_t pack_byte(bit_stream *stream, uint8_t value) {
    return (uint8_t)amble_bits_fixed(stream, value, 8);
}

void amble_pack_snapshot_header(bit_stream *stream, snapshot_header *header) {
    pack_signature(stream, true);
    header->whole_tick = amble_bits_flag(stream, header->whole_tick);
    header->tick = (uint32_t)amble_bits_fixed(stream, header->tick, header->whole_tick ? 32 : 16);
    header->has_echo = amble_bits_flag(stream, header->has_echo);
    if (header->has_echo) {
        header->echo_lead = amble_bits_signed(stream, header->echo_lead, 4);
        header->echo_age = pack_count(stream, header->echo_age, 0, SHORT_TICK_REACH);
    }
    header->run_limit = pack_rare_count(stream, header->run_limit, 5, UINT16_MAX);
}

/* Poses are the commonest, and take one bit. */
static record_kind pack_kind(bit_stream *stream, record_kind kind) {
    if (amble_bits_flag(stream, kind == RECORD_POSE)) {
        return RECORD_POSE;
    }
    if (amble_bits_flag(stream, kind == RECORD_END)) {
        return RECORD_END;
    }
    uint64_t common = kind < RECORD_RELEASE ? kind : RECORD_RELEASE;
    common = RECORD_BODY + amble_bits_fixed(stream, common - RECORD_BODY, 2);
    if (common < RECORD_RELEASE) {
        return (record_kind)common;
    }
    return (record_kind)(RECORD_RELEASE + pack_count(stream, (uint32_t)kind - RECORD_RELEASE, 0,
                                                     RECORD_BODY_LEFT - RECORD_RELEASE));
}

/* Ids mostly rise by one. */
static uint32_t pack_id(bit_stream *stream, uint32_t id, uint32_t previous) {
    int64_t next = (int64_t)previous + 1;
    int64_t result = next + amble_bits_signed(stream, (int64_t)id - next, 0);
    bits_require(stream, result >= 1 && result <= AMBLE_NET_MAX_ID);
    return (uint32_t)result;
}

static void pack_state_record(bit_stream *stream, state_record *record) {
    record->age = pack_count(stream, record->age, 1, SHORT_TICK_REACH);
    record->epoch = pack_byte(stream, record->epoch);
    record->mode = (amble_net_mode)amble_bits_fixed(stream, record->mode, 2);
    record->reason = (amble_net_reason)amble_bits_fixed(stream, record->reason, 4);
    bits_require(stream,
                 amble_net_mode_name(record->mode) && amble_net_reason_name(record->reason));
    record->unrounded = amble_bits_flag(stream, record->unrounded);
    amble_state_pack(stream, &record->state);
    amble_belongings_pack(stream, &record->belongings);
}

void amble_pack_effect(bit_stream *stream, effect *record) {
    record->epoch = pack_byte(stream, record->epoch);
    record->number = pack_byte(stream, record->number);
    record->teleport = amble_bits_flag(stream, record->teleport);
    record->amount = pack_bounded(stream, record->amount, EFFECT_STEPS,
                                  record->teleport ? AMBLE_MAX_COORDINATE : AMBLE_MAX_SPEED);
}

static void pack_pose_record(bit_stream *stream, pose_record *record) {
    record->has_anchor = amble_bits_flag(stream, record->has_anchor);
    if (record->has_anchor) {
        amble_anchor_pack(stream, &record->anchor);
    }
    amble_pose_pack(stream, &record->pose);
}

void amble_write_packed_pose(bit_stream *stream, uint32_t id, const pose_anchor *anchor,
                             const kept_bits *pose, uint32_t *previous_id) {
    pack_kind(stream, RECORD_POSE);
    *previous_id = pack_id(stream, id, *previous_id);
    if (amble_bits_flag(stream, anchor != NULL) && anchor) {
        pose_anchor copy = *anchor; /* packing stores to it, and other threads may be reading */
        amble_anchor_pack(stream, &copy);
    }
    amble_bits_append(stream, pose->bytes, pose->count);
}

void amble_pack_record(bit_stream *stream, snapshot_record *record, uint32_t *previous_id) {
    record->kind = pack_kind(stream, record->kind);
    if (record->kind == RECORD_END) {
        return;
    }
    record->id = pack_id(stream, record->id, *previous_id);
    *previous_id = record->id;
    if (record->kind == RECORD_POSE) {
        pack_pose_record(stream, &record->as.pose);
    } else if (record->kind == RECORD_BODY) {
        record->as.body.age = pack_count(stream, record->as.body.age, 2, UINT32_MAX);
        amble_motion_pack(stream, &record->as.body.motion);
    } else if (record->kind == RECORD_STATE) {
        pack_state_record(stream, &record->as.state);
    } else if (record->kind == RECORD_EFFECT) {
        amble_pack_effect(stream, &record->as.effect);
    }
}

uint32_t amble_record_bits(const snapshot_record *record) {
    uint8_t bytes[AMBLE_NET_MAX_PACKET];
    bit_stream stream = amble_bits_writer(bytes, sizeof bytes);
    snapshot_record copy = *record;
    uint32_t previous_id = record->id - 1;
    amble_pack_record(&stream, &copy, &previous_id);
    return (uint32_t)stream.position;
}

void amble_pack_input_header(bit_stream *stream, input_header *header) {
    pack_signature(stream, false);
    header->tick = (uint32_t)amble_bits_fixed(stream, header->tick, 16);
    header->snapshot_age = pack_count(stream, header->snapshot_age, 5, UINT16_MAX);
    header->command_count =
        1 + pack_count(stream, header->command_count - 1, 3, MAX_COMMANDS_PER_PACKET - 1);
}

static void pack_abilities(bit_stream *stream, input_entry *entry) {
    if (!amble_bits_flag(stream, entry->has_signature || entry->report.digest != 0 ||
                                     entry->fields.count != 0)) {
        return;
    }
    entry->has_signature = amble_bits_flag(stream, entry->has_signature);
    if (entry->has_signature) {
        amble_signature_pack(stream, &entry->signature);
    }
    entry->report.digest = (uint32_t)amble_bits_fixed(stream, entry->report.digest, DIGEST_BITS);
    entry->fields = amble_bits_span(stream, entry->fields, 8 * AMBLE_NET_MAX_PACKET);
}

void amble_pack_input_entry(bit_stream *stream, input_entry *entry) {
    entry->id = pack_count(stream, entry->id, 1, AMBLE_NET_MAX_ID);
    if (entry->id == 0) {
        return;
    }
    entry->epoch = pack_byte(stream, entry->epoch);
    entry->has_report = amble_bits_flag(stream, entry->has_report);
    if (entry->has_report) {
        entry->report.frame = pack_count(stream, entry->report.frame, 1, AMBLE_NET_MAX_ID);
        entry->report.position =
            pack_bounded(stream, entry->report.position, REPORT_STEPS, MAX_FRAME_COORDINATE);
        entry->report.fingerprint =
            (uint32_t)amble_bits_fixed(stream, entry->report.fingerprint, FINGERPRINT_BITS);
    }
    pack_abilities(stream, entry);
}
