/* What each client is told: first about its own characters, then whatever else has changed. */
#include "net/server/clock_check.h"
#include "net/server/delivery.h"
#include "net/server/relevance.h"
#include "net/server/selection.h"
#include "net/server/server.h"

enum { END_RECORD_BYTES = 1, LEAST_USEFUL_BYTES = 128 };

typedef struct outgoing {
    amble_net_server *server;
    server_peer *peer;
    uint32_t client;
    bit_stream stream;
    uint32_t previous_id;
} outgoing;

static void note_sent(const outgoing *packet, delivery *sent) {
    amble_delivery_note_sent(sent, packet->peer, packet->server->end.tick);
}

/* Returns whether it fitted. */
static bool write_record(outgoing *packet, snapshot_record *record) {
    outgoing before = *packet;
    amble_pack_record(&packet->stream, record, &packet->previous_id);
    if (packet->stream.failed) {
        *packet = before;
        return false;
    }
    return true;
}

/* All or nothing, since a client that is given an effect is held to it. */
static void write_owned(outgoing *packet, server_character *subject) {
    uint32_t tick = packet->server->end.tick;
    outgoing before = *packet;
    snapshot_record record = {.kind = RECORD_STATE, .id = subject->member.id};
    bool fits = true;
    if (tick <= subject->state_until) {
        record.as.state = subject->state;
        record.as.state.age = tick - subject->state_tick;
        fits = write_record(packet, &record);
    }
    uint32_t first = (uint8_t)(subject->effects_heard - subject->effects_applied);
    uint32_t count = subject->mode == AMBLE_NET_FOLLOW_CLIENT ? subject->effect_count : 0;
    first = first <= count ? first : 0;
    for (uint32_t i = first; fits && i < count; i++) {
        record.kind = RECORD_EFFECT;
        record.as.effect = subject->effects[i].record;
        fits = write_record(packet, &record);
    }
    if (!fits) {
        *packet = before;
        return;
    }
    for (uint32_t i = first; i < count; i++) {
        note_sent(packet, &subject->effects[i].sent);
    }
}

/* Returns whether one of them is being corrected. */
static bool write_own_characters(outgoing *packet) {
    bool correcting = false;
    for (server_character *own = packet->peer->first_owned; own; own = own->next_owned) {
        write_owned(packet, own);
        correcting = correcting || (packet->server->end.tick <= own->state_until &&
                                    own->state.reason != AMBLE_NET_REASON_SWITCH);
    }
    return correcting;
}

static void write_releases(outgoing *packet) {
    for (uint32_t i = 0; i < packet->peer->former.count; i++) {
        former_character *lost = &packet->peer->former.items[i];
        lost->owes_release =
            lost->owes_release && amble_delivery_needed(&lost->release, packet->peer, 0);
        if (lost->owes_release &&
            write_record(packet, &(snapshot_record){.kind = RECORD_RELEASE, .id = lost->id})) {
            note_sent(packet, &lost->release);
        }
    }
}

static bool write_interest(outgoing *packet, interest *entry) {
    snapshot_record record = amble_selection_record(packet->server, packet->client, entry);
    if (!write_record(packet, &record)) {
        return false;
    }
    note_sent(packet, &entry->news);
    if (record.kind == RECORD_POSE && record.as.pose.has_anchor) {
        note_sent(packet, &entry->anchor);
    }
    entry->sent_tick = packet->server->end.tick;
    entry->announced = true;
    entry->due = false;
    return true;
}

/* What does not fit stays due. The replay after a correction needs news of what may have caused it,
 * so that does not wait for a snapshot. */
static void write_interests(outgoing *packet, bool snapshot_due, bool correcting) {
    server_peer *peer = packet->peer;
    for (uint32_t i = 0; i < peer->interests.count; i++) {
        interest *entry = &peer->interests.items[i];
        entry->due = entry->due || snapshot_due || (correcting && entry->adjacent);
    }
    double end = min_of((double)packet->stream.end, 8.0 * (peer->spare_bytes - END_RECORD_BYTES));
    size_t room = (size_t)max_of(end - (double)packet->stream.position, 0.0);
    peer->backlog = !amble_selection_choose(packet->server, packet->client, room);
    for (uint32_t i = 0; i < peer->interests.count; i++) {
        if (peer->interests.items[i].chosen && !write_interest(packet, &peer->interests.items[i])) {
            peer->backlog = true;
        }
    }
}

static void write_header(outgoing *packet) {
    const server_peer *peer = packet->peer;
    uint32_t tick = packet->server->end.tick;
    snapshot_header header = {.tick = tick,
                              .whole_tick = peer->acknowledged_tick == 0 ||
                                            tick - peer->acknowledged_tick >= SHORT_TICK_REACH,
                              .has_echo = peer->newest_tick != 0 &&
                                          peer->newest_arrival >= peer->packet_tick &&
                                          tick - peer->newest_arrival < SHORT_TICK_REACH,
                              .echo_lead = (int64_t)peer->newest_tick - tick,
                              .echo_age = tick - peer->newest_arrival - 1,
                              .run_limit = amble_clock_run_limit(&packet->server->end, peer)};
    header.has_echo = header.has_echo && peer->newest_arrival < tick;
    amble_pack_snapshot_header(&packet->stream, &header);
}

/* A budget is granted at each snapshot. At most one grant is saved up, and at most a second's owed.
 */
static void grant_bytes(const endpoint *end, server_peer *peer) {
    double rate = end->def.max_bytes_per_second;
    if (rate == 0.0) {
        peer->spare_bytes = 2.0 * AMBLE_NET_MAX_PACKET;
        return;
    }
    double grant = rate * end->timing.snapshot_interval * end->timing.dt;
    peer->spare_bytes = clamp(peer->spare_bytes, -rate, max_of(grant, LEAST_USEFUL_BYTES)) + grant;
}

amble_result amble_net_server_write(amble_net_server *server, uint32_t client, void *packet,
                                    size_t capacity, size_t *size) {
    outgoing out = {.server = server, .client = client};
    RETURN_IF_FAILED(check_packet_buffer(server, packet, capacity, size));
    RETURN_IF_FAILED(amble_server_find_peer(server, client, &out.peer));
    const endpoint *end = &server->end;
    server_peer *peer = out.peer;
    uint32_t interval = end->timing.snapshot_interval;
    bool snapshot_due = end->tick / interval != peer->packet_tick / interval;
    bool can_catch_up = peer->backlog && peer->spare_bytes >= LEAST_USEFUL_BYTES;
    if (end->tick == peer->packet_tick || end->tick == end->def.start_tick ||
        (!snapshot_due && !can_catch_up && end->tick > peer->urgent_until)) {
        *size = 0;
        return AMBLE_OK;
    }
    RETURN_IF_FAILED(amble_relevance_update(server, client));
    if (snapshot_due || end->def.max_bytes_per_second == 0.0) {
        grant_bytes(end, peer);
    }

    out.stream = amble_bits_writer(packet, AMBLE_NET_MAX_PACKET - END_RECORD_BYTES);
    write_header(&out);
    bool correcting = write_own_characters(&out);
    write_releases(&out);
    write_interests(&out, snapshot_due, correcting);
    out.stream.end += (size_t)8 * END_RECORD_BYTES;
    write_record(&out, &(snapshot_record){.kind = RECORD_END});

    *size = amble_bits_finish(&out.stream);
    peer->spare_bytes -= (double)*size;
    peer->packet_tick = end->tick;
    peer->stats.packets_sent++;
    peer->stats.bytes_sent += *size;
    return AMBLE_OK;
}
