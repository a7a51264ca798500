/* A client's packet is read twice: once to check all of it, then to take it in. */
#include "net/endpoint/field_transfer.h"
#include "net/endpoint/stats.h"
#include "net/server/authority.h"
#include "net/server/clock_check.h"
#include "net/server/delivery.h"
#include "net/server/input.h"
#include "net/server/ownership.h"
#include "net/server/prefetch.h"
#include "net/server/server.h"

typedef struct arrival {
    amble_net_server *server;
    server_peer *peer;
    uint32_t client;
    input_header header;
    uint32_t tick;
    bool forbidden;
    amble_result declaration; /* whether its fields and modes are the server's */
} arrival;

/* A client applies an effect in the tick in which it takes in the packet that carries it. */
static void check_effects(const arrival *packet, server_character *subject, uint8_t applied) {
    uint8_t unplayed = (uint8_t)(applied - subject->effects_applied);
    if (unplayed > subject->effect_count) {
        unplayed = 0;
    }
    subject->effects_heard = (uint8_t)(subject->effects_applied + unplayed);
    if (unplayed < subject->effect_count &&
        amble_delivery_confirmed(&subject->effects[unplayed].sent, packet->peer)) {
        request_correction(subject, AMBLE_NET_REASON_IGNORED);
    }
}

static void take_entry(const arrival *packet, server_character *subject, const input_entry *entry,
                       const wire_command *newest) {
    input_slot *input = &subject->inputs[packet->tick % packet->server->end.timing.input_slots];
    if (input->tick == packet->tick) {
        input->has_report = entry->has_report;
        input->report_epoch = entry->epoch;
        input->report = entry->report;
    }
    subject->entry_tick = packet->tick;
    subject->epoch_heard = entry->epoch == subject->state.epoch;
    if (subject->epoch_heard && subject->mode == AMBLE_NET_FOLLOW_CLIENT) {
        check_effects(packet, subject, newest->effect_count);
    }
}

/* Returns the newest. Without a `subject` they are only passed over. */
static wire_command read_commands(const arrival *packet, bit_stream *stream,
                                  const input_entry *entry, server_character *subject, bool take) {
    const endpoint *end = &packet->server->end;
    const field_layout *layout = subject ? input_layout(subject) : NULL;
    bit_stream fields = amble_span_reader(subject ? entry->fields : (bit_span){0});
    unsigned char values[AMBLE_MAX_INPUT_SIZE] = {0};
    fields_reset(layout, values, 0);
    wire_command command = {0};
    for (uint32_t left = packet->header.command_count; left > 0; left--) {
        wire_command previous = command;
        amble_command_pack(stream, &command, &previous);
        amble_fields_pack(&fields, end, layout, FIELDS_ALL, values, values);
        if (take && subject && left <= packet->tick) {
            amble_input_store(end, subject, packet->tick - (left - 1), entry->epoch, &command,
                              values);
        }
    }
    bits_require(stream, !fields.failed);
    return command;
}

/* Most clients have one character, which spares a search through everyone's records. */
static server_character *find_subject(const arrival *packet, uint32_t id) {
    server_character *first = packet->peer->first_owned;
    return first && first->member.id == id
               ? first
               : (server_character *)amble_roster_find(&packet->server->end.characters, id);
}

/* Returns false at the packet's end. */
static bool read_entry(arrival *packet, bit_stream *stream, uint32_t *previous_id, bool take) {
    input_entry entry = {0};
    amble_pack_input_entry(stream, &entry);
    if (entry.id == 0 || stream->failed) {
        return false;
    }
    bits_require(stream, entry.id > *previous_id);
    *previous_id = entry.id;
    server_character *subject = find_subject(packet, entry.id);
    bool owned = subject && subject->owner == packet->client;

    /* A client goes on steering a character until it hears that it has lost it. */
    former_character *former = owned ? NULL : amble_ownership_find_former(packet->peer, entry.id);
    bool just_lost = former && (!subject || former->owes_release);
    packet->forbidden = packet->forbidden || (!owned && !just_lost);
    if (take && just_lost) {
        former->named_tick = packet->server->end.tick;
    }

    if (owned && entry.has_signature && packet->declaration == AMBLE_OK) {
        packet->declaration = amble_signature_check(&packet->server->end,
                                                    subject->declared.signature, entry.signature);
    }
    wire_command command = read_commands(
        packet, stream, &entry, owned && packet->declaration == AMBLE_OK ? subject : NULL, take);
    if (take && owned) {
        take_entry(packet, subject, &entry, &command);
    }
    return true;
}

static void read_entries(arrival *packet, bit_stream *stream, bool take) {
    uint32_t previous_id = 0;
    while (read_entry(packet, stream, &previous_id, take)) {
    }
}

static void take_acknowledgement(const arrival *packet) {
    server_peer *peer = packet->peer;
    const endpoint *end = &packet->server->end;
    uint32_t tick = packet->tick - packet->header.snapshot_age;
    if (tick > peer->acknowledged_tick) {
        uint32_t newer_by = tick - peer->acknowledged_tick;
        peer->acknowledged_bits = (newer_by < 64 ? peer->acknowledged_bits << newer_by : 0) | 1U;
        peer->acknowledged_tick = tick;
        uint32_t trip = end->tick - tick;
        amble_stats_add_round_trip(&peer->stats,
                                   min_of(trip, end->timing.history) * end->timing.dt);
    }
}

static void review_characters(const arrival *packet) {
    bool fast = amble_clock_runs_fast(&packet->server->end, packet->peer,
                                      packet->tick - packet->header.snapshot_age);
    for (server_character *subject = packet->peer->first_owned; subject;
         subject = subject->next_owned) {
        if (fast) {
            request_correction(subject, AMBLE_NET_REASON_CLOCK);
        }
        /* It has seen packets from after the last copy of the state, and has not got that: every
         * copy was lost, or its game has added the character only since. */
        bool steers = subject->entry_tick == packet->tick;
        if ((!steers || !subject->epoch_heard) &&
            packet->peer->acknowledged_tick > subject->state_until) {
            bool switched = !steers || subject->state.reason == AMBLE_NET_REASON_SWITCH;
            request_correction(subject, switched ? AMBLE_NET_REASON_SWITCH : AMBLE_NET_REASON_LATE);
        }
    }
}

/* A client runs no further than its history past a snapshot, which the server must have sent. */
static bool is_timely(const arrival *packet, int64_t tick) {
    const endpoint *end = &packet->server->end;
    int64_t snapshot_tick = tick - packet->header.snapshot_age;
    return tick > packet->peer->newest_tick && tick <= MAX_TICK_NUMBER && snapshot_tick >= 1 &&
           snapshot_tick <= packet->peer->packet_tick &&
           tick - end->tick <= 2 * (int64_t)end->timing.history &&
           end->tick - tick < SHORT_TICK_REACH;
}

static amble_result receive(arrival *packet, const void *bytes, size_t size) {
    if (size > AMBLE_NET_MAX_PACKET) {
        return AMBLE_ERROR_CORRUPT_DATA;
    }
    bit_stream stream = amble_bits_reader(bytes, size);
    amble_pack_input_header(&stream, &packet->header);
    int64_t tick = expand_tick(packet->header.tick, packet->server->end.tick);
    prefetch_for_input(packet->server, packet->peer, (uint32_t)tick, packet->header.command_count);
    bit_stream entries = stream;
    read_entries(packet, &stream, false);
    amble_bits_finish(&stream);
    if (stream.failed) {
        /* A client sends nothing before it has read a snapshot, so an older one is forged. */
        return amble_endpoint_refuse_packet(&packet->server->end, bytes, size,
                                            AMBLE_ERROR_CORRUPT_DATA);
    }
    RETURN_IF_FAILED(packet->declaration);
    /* The packet that gave a character up may have overtaken one that still steers it. */
    packet->forbidden = packet->forbidden && tick > packet->peer->newest_tick;
    if (packet->forbidden || !is_timely(packet, tick)) {
        return AMBLE_ERROR_PACKET_REJECTED;
    }
    packet->tick = (uint32_t)tick;
    packet->peer->newest_tick = packet->tick;
    packet->peer->newest_arrival = packet->server->end.tick;
    take_acknowledgement(packet);
    read_entries(packet, &entries, true);
    review_characters(packet);
    amble_ownership_expire(&packet->server->end, packet->peer);
    return AMBLE_OK;
}

amble_result amble_net_server_receive(amble_net_server *server, uint32_t client, const void *packet,
                                      size_t size) {
    arrival received = {.server = server, .client = client};
    RETURN_IF_FAILED(amble_server_find_peer(server, client, &received.peer));
    if (!packet && size > 0) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    amble_result result = receive(&received, packet, size);
    return amble_stats_count_packet(&received.peer->stats, size, result, received.forbidden);
}
