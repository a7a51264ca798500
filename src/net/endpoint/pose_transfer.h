/* A character's pose, from the world to the wire and back. */
#ifndef AMBLE_NET_ENDPOINT_POSE_TRANSFER_H
#define AMBLE_NET_ENDPOINT_POSE_TRANSFER_H

#include "net/endpoint/endpoint.h"
#include "net/wire/pose.h"

/* The velocity that it is steering for, which a follower takes it to hold. */
static inline vec3 wish_of(const character_state *state) {
    return vec3_add_scaled(state->command.move, state->facing, state->command.forward);
}

/* Returns whether the anchor had to move, as it does if `renew`. Its traits are left alone. */
bool amble_pose_place_anchor(const endpoint *end, const net_member *member, bool renew,
                             pose_anchor *anchor);

/* Without its fields and happenings. */
void amble_pose_quantise(const endpoint *end, const net_member *member, const pose_anchor *anchor,
                         wire_pose *pose);

/* To where its velocity would have had it that much earlier. */
void amble_pose_trace_back(wire_pose *pose, double seconds);

/* Keeps whatever the character has that would round to the same, since that is more exact. An owner
 * is not told its own aim. */
void amble_pose_restore(const endpoint *end, const net_member *member, const pose_anchor *anchor,
                        const wire_pose *pose, bool owned);

#endif
