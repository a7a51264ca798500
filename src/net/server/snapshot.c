/* What each client is told: first about its own characters, then whatever else has changed. */
#include "net/server/clock_check.h"
#include "net/server/delivery.h"
#include "net/server/proximity.h"
#include "net/server/server.h"
#include "net/server/tracking.h"

#define NEIGHBOUR_REACH 1.5 /* m */

enum { END_RECORD_BYTES = 1 };

typedef struct outgoing {
    amble_net_server *server;
    server_peer *peer;
    uint32_t client;
    bit_stream stream;
    uint32_t previous_id;
} outgoing;

static bool is_needed(const outgoing *packet, delivery *sent, uint32_t version) {
    if (sent->version != version) {
        *sent = (delivery){.version = version};
    }
    return !amble_delivery_confirmed(sent, packet->peer);
}

/* A run that was broken stays as it is until the client has spoken of a later packet. */
static void note_sent(const outgoing *packet, delivery *sent) {
    uint32_t tick = packet->server->end.tick;
    if (sent->first_tick == 0 || packet->peer->acknowledged_tick > sent->last_tick) {
        sent->first_tick = sent->last_tick = tick;
    } else if (sent->last_tick == packet->peer->packet_tick) {
        sent->last_tick = tick;
    }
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

static bool write_release(outgoing *packet, server_character *subject, character_delivery *sent) {
    sent->owes_release = sent->owes_release && is_needed(packet, &sent->release, 0);
    if (!sent->owes_release) {
        return true;
    }
    snapshot_record record = {.kind = RECORD_RELEASE, .id = subject->member.id};
    if (!write_record(packet, &record)) {
        return false;
    }
    note_sent(packet, &sent->release);
    return true;
}

static bool write_character(outgoing *packet, server_character *subject) {
    character_delivery *sent = &subject->deliveries[packet->client - 1];
    bool owned = subject->owner == packet->client;
    if (owned && subject->mode != AMBLE_NET_FOLLOW_SERVER) {
        return true;
    }
    if (!write_release(packet, subject, sent)) {
        return false;
    }
    amble_server_track_pose(packet->server, subject);

    /* An owner may start to move at any time, and needs a recent snapshot to extrapolate from. */
    if (!is_needed(packet, &sent->pose, subject->pose_version) && !owned) {
        return true;
    }
    snapshot_record record = {.kind = RECORD_POSE, .id = subject->member.id};
    record.as.pose = (pose_record){is_needed(packet, &sent->anchor, subject->anchor_version),
                                   subject->anchor, subject->pose};
    record.as.pose.pose.has_wish = subject->pose.has_wish && !owned; /* an owner knows its own */
    if (!write_record(packet, &record)) {
        return false;
    }
    note_sent(packet, &sent->pose);
    if (record.as.pose.has_anchor) {
        note_sent(packet, &sent->anchor);
    }
    return true;
}

static bool write_body(outgoing *packet, server_body *subject) {
    delivery *sent = &subject->deliveries[packet->client - 1];
    if (subject->motion_version == 0 || !is_needed(packet, sent, subject->motion_version)) {
        return true;
    }
    snapshot_record record = {.kind = RECORD_BODY, .id = subject->member.id};
    record.as.body =
        (body_record){packet->server->end.tick - subject->motion_tick, subject->motion};
    if (!write_record(packet, &record)) {
        return false;
    }
    note_sent(packet, sent);
    return true;
}

/* The replay after a correction needs the news of whatever may have caused it. */
static void write_neighbours(outgoing *packet, const server_character *subject) {
    const amble_net_server *server = packet->server;
    const endpoint *end = &server->end;
    const stance *at = &endpoint_state(end, &subject->member)->stance;
    for (uint32_t i = 0; i < end->bodies.by_id.count; i++) {
        server_body *other = server_body_at(server, i);
        if (is_near_box(at, world_find_body(end->world, member_body(&other->member)),
                        NEIGHBOUR_REACH)) {
            write_body(packet, other);
        }
    }
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        server_character *other = server_character_at(server, i);
        if (other->owner != packet->client &&
            gap_between(at, &endpoint_state(end, &other->member)->stance) <= NEIGHBOUR_REACH) {
            write_character(packet, other);
        }
    }
}

static void write_own_characters(outgoing *packet) {
    const amble_net_server *server = packet->server;
    const server_character *corrected = NULL;
    for (uint32_t i = 0; i < server->end.characters.by_id.count; i++) {
        server_character *subject = server_character_at(server, i);
        if (subject->owner == packet->client) {
            write_owned(packet, subject);
            bool correcting = server->end.tick <= subject->state_until &&
                              subject->state.reason != AMBLE_NET_REASON_SWITCH;
            corrected = correcting ? subject : corrected;
        }
    }
    if (corrected && packet->peer->backlog == 0) {
        write_neighbours(packet, corrected);
    }
}

/* What does not fit goes first in the next tick's packet. */
static void write_backlog(outgoing *packet) {
    const amble_net_server *server = packet->server;
    server_peer *peer = packet->peer;
    uint32_t bodies = server->end.bodies.by_id.count;
    uint32_t all = bodies + server->end.characters.by_id.count;
    peer->backlog = peer->backlog < all ? peer->backlog : all;
    for (; peer->backlog > 0; peer->backlog--, peer->cursor++) {
        uint32_t at = peer->cursor %= all;
        if (at < bodies ? !write_body(packet, server_body_at(server, at))
                        : !write_character(packet, server_character_at(server, at - bodies))) {
            return;
        }
    }
    peer->cursor = 0;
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

amble_result amble_net_server_write(amble_net_server *server, uint32_t client, void *packet,
                                    size_t capacity, size_t *size) {
    outgoing out = {.server = server, .client = client};
    RETURN_IF_FAILED(check_packet_buffer(server, packet, capacity, size));
    RETURN_IF_FAILED(amble_server_find_peer(server, client, &out.peer));
    const endpoint *end = &server->end;
    server_peer *peer = out.peer;
    uint32_t interval = end->timing.snapshot_interval;
    bool snapshot_due = end->tick / interval != peer->packet_tick / interval;
    if (end->tick == peer->packet_tick ||
        (!snapshot_due && peer->backlog == 0 && end->tick > peer->urgent_until)) {
        *size = 0;
        return AMBLE_OK;
    }
    RETURN_IF_FAILED(amble_endpoint_check_members(end));
    if (snapshot_due) {
        peer->backlog = UINT32_MAX;
    }

    out.stream = amble_bits_writer(packet, AMBLE_NET_MAX_PACKET - END_RECORD_BYTES);
    write_header(&out);
    write_own_characters(&out);
    write_backlog(&out);
    out.stream.end += (size_t)8 * END_RECORD_BYTES;
    write_record(&out, &(snapshot_record){.kind = RECORD_END});

    *size = amble_bits_finish(&out.stream);
    peer->packet_tick = end->tick;
    peer->stats.packets_sent++;
    peer->stats.bytes_sent += *size;
    return AMBLE_OK;
}
