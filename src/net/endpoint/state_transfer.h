/* A character's full state, from the world to the wire and back. */
#ifndef AMBLE_NET_ENDPOINT_STATE_TRANSFER_H
#define AMBLE_NET_ENDPOINT_STATE_TRANSFER_H

#include "net/endpoint/endpoint.h"
#include "net/wire/full_state.h"

wire_state amble_state_quantise(const endpoint *end, const net_member *member);
void amble_state_restore(const endpoint *end, const net_member *member, const wire_state *wire);

/* A few bits that change with any bit of the position. */
uint32_t amble_state_fingerprint(const character_state *state);

#endif
