/* The fields of a saved state, in the order of its bytes. Each function also checks what it reads.
 */
#ifndef AMBLE_CHARACTER_STATE_FIELDS_H
#define AMBLE_CHARACTER_STATE_FIELDS_H

#include "base/stream.h"
#include "character/character.h"

typedef struct body_state {
    amble_pose pose;
    body_travel travel;
    vec3 given_linear_velocity, given_angular_velocity;
} body_state;

void amble_stream_gravity(stream *flow, gravity_source *source);
void amble_stream_character(stream *flow, character_state *state);
void amble_stream_body(stream *flow, body_state *state);

#endif
