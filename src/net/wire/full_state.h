/* All of a character's state that decides where it goes next, finely rounded. Vectors are in the
 * frame of its ground. Its command is left out, since its owner knows that. */
#ifndef AMBLE_NET_WIRE_FULL_STATE_H
#define AMBLE_NET_WIRE_FULL_STATE_H

#include "amble/net.h"
#include "net/wire/activity.h"
#include "net/wire/direction.h"
#include "net/wire/traits.h"

/* Steps to the unit. */
#define STATE_POSITION_STEPS 8192.0
#define STATE_SPEED_STEPS 2048.0
#define STATE_UP_STEPS 32768.0
#define OWN_UP_STEPS 1048576.0
#define STATE_CONTROL_STEPS 4096.0
/* Decimal, so that the numbers a game gives mostly stay as they are. */
#define GRAVITY_STEPS 10000.0

enum { STATE_FACING_BITS = 16, MAX_TIMER_TICKS = 1 << 24 };

enum { PENDING_KINDS = 6, SENT_FLAG_COUNT = 16, FINGERPRINT_BITS = 4, MAX_SENT_CONTACTS = 8 };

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
    uint32_t air_ticks, slide_ticks, jump_ticks, jam_ticks;
    int64_t step_offset;

    /* Seldom anything but zero; in world axes. */
    uint32_t gravity_kind;
    int_vec3 gravity, own_up;
    int64_t gravity_strength;
    int_vec3
        pending[PENDING_KINDS]; /* forces, and what it owes its ground or has yet to lose to it */
    double plane_offset;        /* exact, or each correction would shift the plane */

    /* Zero unless it has met something. */
    int64_t push_debt, sink_speed, impact_speed;
    uint32_t contact_count;
    uint32_t contacts[MAX_SENT_CONTACTS]; /* network ids of bodies; a first bump is harder */

    wire_activity activity;
} wire_state;

/* The rest of a full state, which depends on the game. */
typedef struct wire_belongings {
    wire_traits traits;
    bit_span fields; /* its declared state, exactly */
} wire_belongings;

bool amble_state_equal(wire_state a, wire_state b);

void amble_state_pack(bit_stream *stream, wire_state *wire);
void amble_belongings_pack(bit_stream *stream, wire_belongings *wire);

#endif
