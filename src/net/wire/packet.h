/* The two kinds of packet, piece by piece. docs/networking.md describes the format.
 * A reader passes zeroed structs, and must check the stream before using them. */
#ifndef AMBLE_NET_WIRE_PACKET_H
#define AMBLE_NET_WIRE_PACKET_H

#include "amble/net.h"
#include "net/wire/body_motion.h"
#include "net/wire/command.h"
#include "net/wire/full_state.h"
#include "net/wire/pose.h"

enum {
    MAX_PENDING_EFFECTS = 8,
    DIGEST_BITS = 8,
    MAX_COMMANDS_PER_PACKET = 256,
    /* A packet gives only the low 16 bits of a tick if the reader must know it to within this. */
    SHORT_TICK_REACH = 1 << 13,
    MAX_HISTORY_TICKS = 1 << 13
};

/* The tick with these low bits that is nearest to `near`. It may be negative. */
static inline int64_t expand_tick(uint32_t low_bits, uint32_t near) {
    int64_t ahead = (int64_t)((low_bits - near) & 0xffffU);
    return (int64_t)near + (ahead < 0x8000 ? ahead : ahead - 0x10000);
}

static inline amble_result check_packet_buffer(const void *owner, const void *packet,
                                               size_t capacity, const size_t *size) {
    if (!owner || !packet || !size) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    return capacity >= AMBLE_NET_MAX_PACKET ? AMBLE_OK : AMBLE_ERROR_BUFFER_TOO_SMALL;
}

/* The version that a packet claims; 0 if it is empty. */
uint32_t amble_packet_version(const void *packet, size_t size);

/* ---- From the server: a header, then records ---- */

typedef struct snapshot_header {
    uint32_t tick;
    bool whole_tick;
    bool has_echo;
    int64_t echo_lead;  /* the tick of the client's latest packet, less this packet's */
    uint32_t echo_age;  /* ticks since that arrived */
    uint32_t run_limit; /* ticks past this packet's that an early client may run; 0 for any */
} snapshot_header;

typedef enum record_kind {
    RECORD_END,
    RECORD_POSE,
    RECORD_BODY,
    RECORD_STATE,
    RECORD_EFFECT,
    RECORD_RELEASE,        /* the character is no longer this client's */
    RECORD_CHARACTER_LEFT, /* the client will hear no more of it */
    RECORD_BODY_LEFT
} record_kind;

typedef struct state_record {
    uint32_t age; /* ticks before the packet's */
    uint8_t epoch;
    amble_net_mode mode;
    amble_net_reason reason;
    bool unrounded; /* the server goes on from its exact state, which the client should have too */
    wire_state state;
    wire_belongings belongings;
} state_record;

typedef struct pose_record {
    bool has_anchor;
    pose_anchor anchor;
    wire_pose pose;
} pose_record;

typedef struct body_record {
    uint32_t age; /* ticks before the packet's */
    wire_motion motion;
} body_record;

typedef struct snapshot_record {
    record_kind kind;
    uint32_t id;
    union {
        pose_record pose;
        body_record body;
        state_record state;
        effect effect;
    } as;
} snapshot_record;

void amble_pack_snapshot_header(bit_stream *stream, snapshot_header *header);

void amble_pack_effect(bit_stream *stream, effect *record);

/* With an id that follows the one before. */
uint32_t amble_record_bits(const snapshot_record *record);

/* `previous_id` starts at 0 in each packet. */
void amble_pack_record(bit_stream *stream, snapshot_record *record, uint32_t *previous_id);

/* Writes the record of a pose that was packed once for all clients. `anchor` may be null. */
void amble_write_packed_pose(bit_stream *stream, uint32_t id, const pose_anchor *anchor,
                             const kept_bits *pose, uint32_t *previous_id);

/* ---- From a client: a header, then for each character an entry and its commands ---- */

typedef struct input_header {
    uint32_t tick;          /* low bits */
    uint32_t snapshot_age;  /* ticks from the latest snapshot taken in to `tick` */
    uint32_t command_count; /* in each entry; the last is for `tick` */
} input_header;

/* Where the client has a character's foot at the end of a tick. */
typedef struct wire_report {
    uint32_t frame;
    int_vec3 position;
    uint32_t fingerprint; /* of the position's exact bits */
    uint32_t digest;      /* of its abilities; 0 if it has none */
} wire_report;

typedef struct input_entry {
    uint32_t id; /* 0 ends the packet */
    uint8_t epoch;
    bool has_report;
    wire_report report;
    bool has_signature; /* until the client knows that the two ends declare the same */
    wire_signature signature;
    bit_span fields; /* the declared input of each command, as differences */
} input_entry;

void amble_pack_input_header(bit_stream *stream, input_header *header);
void amble_pack_input_entry(bit_stream *stream, input_entry *entry);

#endif
