#include "net/server/snapshot.h"

#include "net/server/clock_check.h"
#include "net/server/delivery.h"
#include "net/server/relevance.h"
#include "net/server/selection.h"
#include "net/server/tracking.h"

enum { END_RECORD_BYTES = 1, LEAST_USEFUL_BYTES = 128 };

typedef struct outgoing {
    const amble_net_server *server;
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

/* Its first copies go in ticks running. If the client then falls silent about later packets, a
 * burst may have taken them all, and each snapshot has another. */
static bool sends_state(const outgoing *packet, const server_character *subject) {
    const net_timing *timing = &packet->server->end.timing;
    uint32_t tick = packet->server->end.tick;
    uint32_t patience =
        ticks_in(timing, packet->peer->stats.round_trip) + timing->snapshot_interval;
    return tick <= subject->state_until || (!subject->epoch_heard && subject->state_tick != 0 &&
                                            packet->peer->acknowledged_tick < subject->state_tick &&
                                            tick - subject->state_until > patience &&
                                            tick - subject->state_tick < timing->input_slots);
}

/* All or nothing, since a client that is given an effect is held to it. */
static void write_owned(outgoing *packet, server_character *subject) {
    uint32_t tick = packet->server->end.tick;
    outgoing before = *packet;
    snapshot_record record;
    record.id = subject->member.id;
    bool fits = true;
    if (sends_state(packet, subject)) {
        record.kind = RECORD_STATE;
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

static bool is_snapshot_due(const endpoint *end, const server_peer *peer) {
    uint32_t interval = end->timing.snapshot_interval;
    return end->tick / interval != peer->packet_tick / interval;
}

static bool is_being_corrected(const endpoint *end, const server_peer *peer) {
    for (const server_character *own = peer->first_owned; own; own = own->next_owned) {
        if (end->tick <= own->state_until && own->state.reason != AMBLE_NET_REASON_SWITCH) {
            return true;
        }
    }
    return false;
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
    outgoing before = *packet;
    bool with_anchor = amble_selection_write(packet->server, packet->client, entry, &packet->stream,
                                             &packet->previous_id);
    if (packet->stream.failed) {
        *packet = before;
        return false;
    }
    note_sent(packet, &entry->news);
    if (with_anchor) {
        note_sent(packet, &entry->anchor);
    }
    entry->sent_tick = packet->server->end.tick;
    entry->announced = true;
    entry->due = false;
    return true;
}

/* The replay after a correction needs news of what may have caused it, so that does not wait for a
 * snapshot. */
static void mark_due(const endpoint *end, server_peer *peer) {
    bool snapshot_due = is_snapshot_due(end, peer);
    bool correcting = is_being_corrected(end, peer);
    for (uint32_t i = 0; i < peer->interests.count; i++) {
        interest *entry = &peer->interests.items[i];
        entry->due = entry->due || snapshot_due || (correcting && entry->adjacent);
    }
}

/* What does not fit stays due. */
static void write_interests(outgoing *packet, ranked_interest *ranking) {
    server_peer *peer = packet->peer;
    double end = min_of((double)packet->stream.end, 8.0 * (peer->spare_bytes - END_RECORD_BYTES));
    size_t room = (size_t)max_of(end - (double)packet->stream.position, 0.0);
    peer->backlog = !amble_selection_choose(packet->server, packet->client, room, ranking);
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

/* Between snapshots a client keeps its interests, and only the poses that go out are renewed. */
static amble_result track_due_poses(amble_net_server *server, server_peer *peer) {
    mark_due(&server->end, peer);
    for (uint32_t i = 0; i < peer->interests.count; i++) {
        const interest *entry = &peer->interests.items[i];
        if (entry->due && entry->member && !key_is_body(entry->key)) {
            if (!world_find_character(server->end.world, member_character(entry->member))) {
                return world_blame(server->end.world, AMBLE_ERROR_STALE_HANDLE, "character");
            }
            amble_server_track_pose(server, (server_character *)entry->member);
        }
    }
    return AMBLE_OK;
}

amble_result amble_snapshot_plan(amble_net_server *server, uint32_t client) {
    const endpoint *end = &server->end;
    server_peer *peer = &server->peers[client - 1];
    bool snapshot_due = is_snapshot_due(end, peer);
    bool can_catch_up = peer->backlog && peer->spare_bytes >= LEAST_USEFUL_BYTES;
    peer->packet_due = peer->connected && end->tick != peer->packet_tick &&
                       end->tick != end->def.start_tick &&
                       (snapshot_due || can_catch_up || end->tick <= peer->urgent_until);
    peer->survey_due = snapshot_due || peer->surveyed_version != server->roster_version;
    return !peer->packet_due  ? AMBLE_OK
           : peer->survey_due ? amble_relevance_prepare(server)
                              : track_due_poses(server, peer);
}

amble_result amble_snapshot_write(const amble_net_server *server, uint32_t client,
                                  packet_scratch *scratch, void *packet, size_t *size) {
    const endpoint *end = &server->end;
    server_peer *peer = &server->peers[client - 1];
    if (peer->survey_due) {
        RETURN_IF_FAILED(amble_relevance_survey(server, client, scratch));
        mark_due(end, peer);
    }
    if (!LIST_RESERVE(end->memory, scratch->ranking, peer->interests.count)) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    if (is_snapshot_due(end, peer) || end->def.max_bytes_per_second == 0.0) {
        grant_bytes(end, peer);
    }

    outgoing out = {server, peer, client,
                    amble_bits_writer(packet, AMBLE_NET_MAX_PACKET - END_RECORD_BYTES), 0};
    write_header(&out);
    for (server_character *own = peer->first_owned; own; own = own->next_owned) {
        write_owned(&out, own);
    }
    write_releases(&out);
    write_interests(&out, scratch->ranking.items);
    out.stream.end += (size_t)8 * END_RECORD_BYTES;
    write_record(&out, &(snapshot_record){.kind = RECORD_END});

    *size = amble_bits_finish(&out.stream);
    peer->spare_bytes -= (double)*size;
    peer->packet_tick = end->tick;
    peer->stats.packets_sent++;
    peer->stats.bytes_sent += *size;
    return AMBLE_OK;
}
