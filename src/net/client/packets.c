/* The client's packets, in and out. One that comes in is read twice: once to check all of it, then
 * to keep what it says for the next tick. */
#include "net/client/abilities.h"
#include "net/client/client.h"
#include "net/client/handover.h"
#include "net/client/presence.h"
#include "net/endpoint/state_transfer.h"
#include "net/endpoint/stats.h"

static void take_state(client_character *subject, const state_record *record, uint32_t tick) {
    bool is_copy = subject->owned && subject->new_state_tick == tick;
    if (is_copy) {
        return;
    }
    subject->new_state = *record;
    amble_span_keep(&subject->new_settings, record->belongings.traits.settings);
    amble_span_keep(&subject->new_fields, record->belongings.fields);
    subject->new_state_tick = tick;
    subject->has_new_state = true;
    subject->has_new_pose = false;
    subject->owned = true;
    subject->awaits_server = false;
    subject->epoch = record->epoch;
    subject->effect_count = 0;
    subject->effects_applied = 0;
}

static void take_effect(client_character *subject, const effect *record) {
    if (subject->owned && record->epoch == subject->epoch &&
        record->number == (uint8_t)(subject->effects_applied + subject->effect_count) &&
        subject->effect_count < MAX_PENDING_EFFECTS) {
        subject->effects[subject->effect_count++] = *record;
    }
}

/* A state or an effect for a character that the game has not added is passed over. */
static void take_record(amble_net_client *client, const snapshot_record *record, uint32_t tick) {
    amble_presence_take(client, record, tick);
    client_character *subject =
        (client_character *)amble_roster_find(&client->end.characters, record->id);
    if (!subject) {
        return;
    }
    if (record->kind == RECORD_STATE) {
        take_state(subject, &record->as.state, tick - record->as.state.age);
    } else if (record->kind == RECORD_EFFECT) {
        take_effect(subject, &record->as.effect);
    } else if (record->kind == RECORD_RELEASE) {
        subject->owned = subject->has_new_state = false;
        subject->effect_count = 0;
    }
}

static bool next_record(bit_stream *stream, snapshot_record *record, uint32_t *previous_id) {
    memset(record, 0, sizeof *record);
    amble_pack_record(stream, record, previous_id);
    return record->kind != RECORD_END && !stream->failed;
}

static void take_echo(amble_net_client *client, const snapshot_header *header, uint32_t tick) {
    const net_timing *timing = &client->end.timing;
    int64_t echoed = tick + header->echo_lead;
    if (!header->has_echo || echoed < 1 || header->echo_age >= tick) {
        return;
    }
    const sent_packet *sent = &client->sent[echoed % timing->history];
    if (sent->tick == echoed) {
        amble_clock_take_echo(&client->clock, timing, sent->sent_at, tick - header->echo_age);
        double trip = client->clock.elapsed - sent->sent_at - header->echo_age;
        amble_stats_add_round_trip(&client->stats, max_of(trip, 0.0) * timing->dt);
    }
}

/* What the records need of the packet's tick and of memory. */
static amble_result check_records(amble_net_client *client, bit_stream *stream, int64_t tick) {
    snapshot_record record;
    uint32_t previous_id = 0;
    bool reaches_before_start = false;
    bool has_memory = true;
    uint32_t count = 0;
    for (; next_record(stream, &record, &previous_id); count++) {
        uint32_t age = record.kind == RECORD_BODY    ? record.as.body.age
                       : record.kind == RECORD_STATE ? record.as.state.age
                                                     : 0;
        reaches_before_start = reaches_before_start || age >= tick;
        net_member *member = amble_roster_find(&client->end.characters, record.id);
        if (record.kind == RECORD_STATE && member) {
            has_memory =
                has_memory && amble_client_prepare_to_own(client, (client_character *)member);
        }
    }
    amble_bits_finish(stream);
    if (reaches_before_start || tick <= (client->awaits_server ? 0 : client->snapshot_tick) ||
        tick > MAX_TICK_NUMBER) {
        return AMBLE_ERROR_PACKET_REJECTED;
    }
    return has_memory && (stream->failed || amble_presence_reserve(client, count))
               ? AMBLE_OK
               : AMBLE_ERROR_OUT_OF_MEMORY;
}

static amble_result receive(amble_net_client *client, const void *bytes, size_t size) {
    if (size > AMBLE_NET_MAX_PACKET) {
        return AMBLE_ERROR_CORRUPT_DATA;
    }
    bit_stream stream = amble_bits_reader(bytes, size);
    snapshot_header header = {0};
    amble_pack_snapshot_header(&stream, &header);
    int64_t tick = header.whole_tick ? header.tick
                   : client->clock.running && !client->awaits_server
                       ? expand_tick(header.tick, client->snapshot_tick)
                       : 0;
    bit_stream records = stream;
    amble_result checked = check_records(client, &stream, tick);
    RETURN_IF_FAILED(stream.failed ? amble_endpoint_refuse_packet(&client->end, bytes, size,
                                                                  AMBLE_ERROR_OLDER_VERSION)
                                   : checked);

    client->snapshot_tick = (uint32_t)tick;
    client->run_limit = header.run_limit;
    client->limit_is_new = header.run_limit != 0;
    amble_clock_take_snapshot(&client->clock, &client->end.timing, client->snapshot_tick);
    take_echo(client, &header, client->snapshot_tick);
    snapshot_record record;
    uint32_t previous_id = 0;
    while (next_record(&records, &record, &previous_id)) {
        take_record(client, &record, client->snapshot_tick);
    }
    amble_handover_advance(client);
    return AMBLE_OK;
}

amble_result amble_net_client_receive(amble_net_client *client, const void *packet, size_t size) {
    if (!client || (!packet && size > 0)) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(amble_endpoint_enter(&client->end));
    return amble_stats_count_packet(&client->stats, size, receive(client, packet, size), false);
}

static void write_entry(const amble_net_client *client, bit_stream *stream,
                        client_character *subject, uint32_t command_count) {
    uint32_t tick = client->ticked_to;
    uint32_t history = client->end.timing.history;
    const framed_state *latest = &subject->latest;
    vec3 foot = pose_to_local(&latest->frame_pose, latest->state.stance.foot);
    input_entry entry = {.id = subject->member.id,
                         .epoch = subject->sent_epoch,
                         .has_report = is_driven(subject) && subject->latest_tick == tick,
                         .report = {latest->frame, quantise_vector(foot, REPORT_STEPS),
                                    amble_state_fingerprint(&latest->state), 0}};
    uint8_t room[AMBLE_NET_MAX_PACKET];
    bit_stream fields = amble_bits_writer(room, sizeof room);
    amble_abilities_report(&client->end, subject, tick, command_count, &fields, &entry);
    bits_require(stream, !fields.failed);
    amble_pack_input_entry(stream, &entry);
    wire_command previous = {0};
    for (uint32_t left = command_count; left > 0; left--) {
        wire_command command = subject->past[(tick - (left - 1)) % history].command;
        amble_command_pack(stream, &command, &previous);
        previous = command;
    }
}

/* Leaves out the characters that do not fit if `must_fit`, and otherwise fails. */
static size_t write_packet(const amble_net_client *client, void *packet, uint32_t command_count,
                           bool must_fit) {
    bit_stream stream = amble_bits_writer(packet, AMBLE_NET_MAX_PACKET - 1);
    input_header header = {.tick = client->ticked_to,
                           .snapshot_age = client->ticked_to - client->acknowledged_tick,
                           .command_count = command_count};
    amble_pack_input_header(&stream, &header);
    for (uint32_t i = 0; i < client->end.characters.by_id.count; i++) {
        client_character *subject = client_character_at(client, i);
        bit_stream before = stream;
        if (subject->steering && !subject->awaits_server) {
            write_entry(client, &stream, subject, command_count);
        }
        if (stream.failed && !must_fit) {
            return 0;
        }
        stream = stream.failed ? before : stream;
    }
    stream.end += 8;
    amble_pack_input_entry(&stream, &(input_entry){0});
    return amble_bits_finish(&stream);
}

amble_result amble_net_client_write(amble_net_client *client, void *packet, size_t capacity,
                                    size_t *size) {
    RETURN_IF_FAILED(check_packet_buffer(client, packet, capacity, size));
    RETURN_IF_FAILED(amble_endpoint_enter(&client->end));
    const net_timing *timing = &client->end.timing;
    uint32_t tick = client->ticked_to;
    *size = 0;
    if (client->acknowledged_tick == 0 || tick - client->packet_tick < timing->command_interval ||
        tick - client->acknowledged_tick > UINT16_MAX) {
        return AMBLE_OK;
    }

    /* A client with very many characters gives up repeats before it gives up characters. */
    uint32_t count = timing->command_window < tick ? timing->command_window : tick;
    while (*size == 0) {
        *size = write_packet(client, packet, count, count <= timing->command_interval);
        count = count / 2 > timing->command_interval ? count / 2 : timing->command_interval;
    }
    client->packet_tick = tick;
    client->sent[tick % timing->history] = (sent_packet){tick, client->clock.elapsed};
    client->stats.packets_sent++;
    client->stats.bytes_sent += *size;
    return AMBLE_OK;
}
