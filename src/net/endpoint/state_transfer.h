/* A character's full state, from the world to the wire and back. */
#ifndef AMBLE_NET_ENDPOINT_STATE_TRANSFER_H
#define AMBLE_NET_ENDPOINT_STATE_TRANSFER_H

#include "net/endpoint/setting_transfer.h"
#include "net/wire/packet.h"

wire_state amble_state_quantise(const endpoint *end, const net_member *member);
void amble_state_restore(const endpoint *end, const net_member *member, const wire_state *wire);

/* A few bits that change with any bit of the position. */
uint32_t amble_state_fingerprint(const character_state *state);

/* What the two ends can disagree on without its showing in the position. */
typedef struct ability_summary {
    const character_state *state;
    const field_layout *layout; /* of its declared state */
    unsigned char *values;      /* null if it has none */
    const amble_character_def *def;
    setting_set settings; /* those that the server has changed */
} ability_summary;

/* 0 for a plain walker. Fields count to their precision. */
uint32_t amble_abilities_digest(const endpoint *end, const ability_summary *of, uint32_t tick);

#endif
