/* Puts a character where the other end says that it is. Handles differ between machines, so no
 * packet names the ground: each end finds it under the foot. */
#ifndef AMBLE_NET_ENDPOINT_PLACEMENT_H
#define AMBLE_NET_ENDPOINT_PLACEMENT_H

#include "net/endpoint/endpoint.h"
#include "net/wire/direction.h"

/* All that a tick may change, in world coordinates, and where its ground was at the time. */
typedef struct framed_state {
    character_state state;
    uint32_t frame;
    amble_pose frame_pose;
    amble_character_def def;
    const field_layout *layouts[FIELD_SETS];
    unsigned char input[AMBLE_MAX_INPUT_SIZE], own_state[AMBLE_MAX_STATE_SIZE];
    bool is_stale; /* ticks were skipped since, in which its frame is to have carried it */
} framed_state;

static inline vec3 lower_center(const stance *at) {
    return vec3_add_scaled(at->foot, at->up, at->radius);
}

void amble_state_capture(const endpoint *end, const net_member *member, framed_state *saved);

/* Loads it as though its ground had been at `frame_pose`; then moves its lower sphere's centre
 * to `center`, if given. */
void amble_state_load(const endpoint *end, const net_member *member, const framed_state *saved,
                      const amble_pose *frame_pose, const vec3 *center);

/* For a state that no tick led to. Whoever stands on it is carried by its latest move, which must
 * be a tick's worth and not the way from wherever it was last simulated. */
void amble_state_assume_last_move(const endpoint *end, character_state *state);

/* Takes over a state whose footing is unknown, unless it is unsound. The state holds the velocity
 * of its frame for if it proves to be in the air. */
void amble_state_put_down(const endpoint *end, const net_member *member, character_state *state,
                          const net_frame *frame, bool grounded);

/* Walks or flies by that much, raising no event, and returns how far it got. */
vec3 amble_state_nudge(const endpoint *end, const net_member *member, vec3 displacement);

/* The shape that its settings give, at the size that was told. */
void amble_state_take_outline(stance *at, const amble_character_def *def, wire_size size);

#endif
