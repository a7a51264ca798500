#include "net/server/selection.h"

#include <stdlib.h>

#include "net/server/delivery.h"
#include "net/server/tracking.h"

enum { LONGEST_WAIT_TICKS = 1 << 16 };

static bool has_news(uint32_t client, const server_peer *peer, interest *entry) {
    if (!entry->member) {
        return amble_delivery_needed(&entry->news, peer, 0);
    }
    if (key_is_body(entry->key)) {
        return amble_delivery_needed(&entry->news, peer,
                                     ((const server_body *)entry->member)->motion_version);
    }
    const server_character *subject = (const server_character *)entry->member;
    if (subject->owner != client) {
        return amble_delivery_needed(&entry->news, peer, subject->pose_version);
    }
    /* An owner that follows may start to move at any time, and needs a recent pose to go on from.
     */
    entry->news = (delivery){0};
    return subject->mode == AMBLE_NET_FOLLOW_SERVER;
}

static bool is_others_character(uint32_t client, const interest *entry) {
    return entry->member && !key_is_body(entry->key) &&
           ((const server_character *)entry->member)->owner != client;
}

static bool needs_anchor(const server_peer *peer, interest *entry) {
    return amble_delivery_needed(&entry->anchor, peer,
                                 ((const server_character *)entry->member)->anchor_version);
}

NEVER_INLINE bool write_rare_record(const endpoint *end, const server_peer *peer, interest *entry,
                                    bit_stream *stream, uint32_t *previous_id) {
    snapshot_record record = {.id = key_id(entry->key)};
    kept_bits fields;
    if (!entry->member) {
        record.kind = key_is_body(entry->key) ? RECORD_BODY_LEFT : RECORD_CHARACTER_LEFT;
    } else if (key_is_body(entry->key)) {
        const server_body *subject = (const server_body *)entry->member;
        record.kind = RECORD_BODY;
        record.as.body = (body_record){end->tick - subject->motion_tick, subject->motion};
    } else {
        const server_character *subject = (const server_character *)entry->member;
        record.kind = RECORD_POSE;
        record.as.pose.has_anchor = needs_anchor(peer, entry);
        record.as.pose.anchor = subject->anchor;
        amble_server_pose_for_owner(end, subject, &record.as.pose.pose, &fields);
    }
    amble_pack_record(stream, &record, previous_id);
    return record.kind == RECORD_POSE && record.as.pose.has_anchor;
}

bool amble_selection_write(const amble_net_server *server, uint32_t client, interest *entry,
                           bit_stream *stream, uint32_t *previous_id) {
    const server_peer *peer = &server->peers[client - 1];
    if (!is_others_character(client, entry)) {
        return write_rare_record(&server->end, peer, entry, stream, previous_id);
    }
    const server_character *subject = (const server_character *)entry->member;
    bool with_anchor = needs_anchor(peer, entry);
    amble_write_packed_pose(stream, entry->key, with_anchor ? &subject->anchor : NULL,
                            &subject->packed_pose, previous_id);
    return with_anchor;
}

static uint32_t record_bits(const amble_net_server *server, uint32_t client, interest *entry) {
    if (is_others_character(client, entry)) {
        const server_character *subject = (const server_character *)entry->member;
        return subject->pose_bits +
               (needs_anchor(&server->peers[client - 1], entry) ? subject->anchor_bits : 0);
    }
    uint8_t bytes[AMBLE_NET_MAX_PACKET];
    bit_stream stream = amble_bits_writer(bytes, sizeof bytes);
    amble_selection_write(server, client, entry, &stream, &(uint32_t){key_id(entry->key) - 1});
    return (uint32_t)stream.position;
}

/* An id is sent as its gap from the one before, at two bits for each doubling. Gaps cost most when
 * they are all alike. The first character and the first body have no neighbour. */
static size_t most_id_bits(uint32_t count, uint32_t span) {
    return (size_t)2 * count * bit_length(2 * (span / count)) + (size_t)4 * (bit_length(span) + 1);
}

static int compare_ranks(const void *first, const void *second) {
    const ranked_interest *a = first;
    const ranked_interest *b = second;
    if (a->priority != b->priority) {
        return a->priority > b->priority ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

bool amble_selection_choose(const amble_net_server *server, uint32_t client, size_t room_bits,
                            ranked_interest *ranking) {
    server_peer *peer = &server->peers[client - 1];
    uint32_t count = 0;
    uint32_t highest_ids[2] = {0, 0};
    size_t all_bits = 0;
    for (uint32_t i = 0; i < peer->interests.count; i++) {
        interest *entry = &peer->interests.items[i];
        if (entry->due && !has_news(client, peer, entry)) {
            entry->due = false;
            entry->sent_tick = server->end.tick;
        }
        entry->chosen = entry->due;
        if (entry->due) {
            double waited = min_of(server->end.tick - entry->sent_tick, LONGEST_WAIT_TICKS);
            ranking[count] =
                (ranked_interest){entry->urgency * waited, i, record_bits(server, client, entry)};
            all_bits += ranking[count++].bits;
            highest_ids[key_is_body(entry->key)] = key_id(entry->key);
        }
    }
    uint32_t span = highest_ids[0] + highest_ids[1];
    if (count == 0 || all_bits + most_id_bits(count, span) <= room_bits) {
        return true;
    }
    qsort(ranking, count, sizeof *ranking, compare_ranks);
    uint32_t taken = 0;
    for (size_t bits = 0; taken < count; taken++) {
        bits += ranking[taken].bits;
        if (bits + most_id_bits(taken + 1, span) > room_bits) {
            break;
        }
    }
    for (uint32_t i = taken; i < count; i++) {
        peer->interests.items[ranking[i].index].chosen = false;
    }
    return false;
}
