/* A character's mode and timed moves, from the world to the wire and back. */
#ifndef AMBLE_NET_ENDPOINT_ACTIVITY_TRANSFER_H
#define AMBLE_NET_ENDPOINT_ACTIVITY_TRANSFER_H

#include "net/endpoint/endpoint.h"
#include "net/wire/activity.h"

wire_activity amble_activity_capture(const endpoint *end, const character_state *state);

/* As a restore does, it calls no mode's `enter` or `leave`. An unknown mode becomes walking. */
void amble_activity_restore(const endpoint *end, character_state *state, const wire_activity *wire);

#endif
