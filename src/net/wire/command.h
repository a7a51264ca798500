/* A walker's command as it travels. The client runs the rounded command, as the server will. */
#ifndef AMBLE_NET_WIRE_COMMAND_H
#define AMBLE_NET_WIRE_COMMAND_H

#include "amble/walker.h"
#include "net/wire/units.h"

typedef struct wire_command {
    int_vec3 move, look, root_motion;
    int64_t forward, height;
    uint8_t effect_count; /* the server's effects that the client has applied, up to this tick */
    bool use_root_motion, jump, release_jump;
} wire_command;

/* A push or a teleport by the server. Each epoch numbers its own from 0. */
typedef struct effect {
    int_vec3 amount; /* the change of velocity, or the position */
    uint8_t epoch, number;
    bool teleport;
} effect;

wire_command amble_command_quantise(const amble_command *command);

/* No faster than `max_speed`, whatever was asked. */
amble_command amble_command_restore(const wire_command *wire, double max_speed, double dt);

/* Without the parts that act once. */
wire_command amble_command_held(const wire_command *wire);

/* Packs what differs from the command before it. A reader passes a copy of that as `wire`. */
void amble_command_pack(bit_stream *stream, wire_command *wire, const wire_command *previous);

#endif
