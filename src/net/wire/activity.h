/* What a character is doing besides walking: its mode and its timed moves. A full state has these
 * exactly, so that no correction lengthens a dash. A pose rounds them. */
#ifndef AMBLE_NET_WIRE_ACTIVITY_H
#define AMBLE_NET_WIRE_ACTIVITY_H

#include "amble/net.h"
#include "amble/timed_move.h"
#include "net/wire/units.h"

typedef struct wire_move {
    vec3 vector;
    double delay, left, end_speed, first_speed;
    uint32_t frame; /* of a goal */
    uint32_t tag, blend;
    bool has_goal;
} wire_move;

typedef struct wire_activity {
    amble_mode mode, wanted_mode;
    bool holds_on, let_go;
    double mode_time, submersion;
    vec3 wall_normal;
    uint32_t move_count;
    wire_move moves[AMBLE_MAX_TIMED_MOVES];
} wire_activity;

static inline bool activity_is_plain(const wire_activity *activity) {
    return (activity->mode | activity->wanted_mode) == AMBLE_MODE_WALK && !activity->holds_on &&
           !activity->let_go && activity->submersion == 0.0 && activity->move_count == 0;
}

/* It leaves the activity as a reader would have it. */
void amble_activity_pack(bit_stream *stream, wire_activity *activity, bool exact);

bool amble_activities_round_alike(wire_activity a, wire_activity b);

#endif
