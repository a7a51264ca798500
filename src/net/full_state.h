/* All of a character's state that decides where it goes next, finely rounded. Vectors are in the
 * frame of its ground. Its command is left out, since its owner knows that, as are its contacts,
 * which only raise events. */
#ifndef AMBLE_NET_FULL_STATE_H
#define AMBLE_NET_FULL_STATE_H

#include "net/direction.h"
#include "net/endpoint.h"

enum { PENDING_KINDS = 3, FINGERPRINT_BITS = 4 };

typedef struct wire_state {
    uint32_t frame;
    int_vec3 foot, velocity;
    int_vec3 drift; /* in the air, the velocity that it left with, less the frame's now */
    int_vec3 up;    /* in world axes */
    uint32_t facing;
    wire_size size;
    bool grounded, release_waiting;
    uint32_t flags;
    uint32_t jumps_used, lost_control;
    uint32_t air_ticks, slide_ticks, jump_ticks;
    int64_t step_offset;

    /* Seldom anything but zero; in world axes. */
    uint32_t gravity_kind;
    int_vec3 gravity, own_up;
    int64_t gravity_strength;
    int_vec3 pending[PENDING_KINDS];
} wire_state;

wire_state amble_state_quantise(const endpoint *end, const net_member *member);
void amble_state_restore(const endpoint *end, const net_member *member, const wire_state *wire);
bool amble_state_equal(wire_state a, wire_state b);

/* A few bits that change with any bit of the position. */
uint32_t amble_state_fingerprint(const character_state *state);

void amble_state_pack(bit_stream *stream, wire_state *wire);

#endif
