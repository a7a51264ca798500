/* A character's frame is its ground's, and in the air that of the ground it left. */
#ifndef AMBLE_CHARACTER_FRAME_H
#define AMBLE_CHARACTER_FRAME_H

#include "character/tick.h"

/* Ground with more than this share of the character's mass is never loose. */
#define MOST_LOOSE_SHARE 0.25

/* In world axes, without a conveyor's. */
vec3 amble_collider_velocity(const tick_context *tick, uint32_t collider, vec3 point);
vec3 amble_ground_velocity(const tick_context *tick);

/* Whether its ground is too light to take it along, as a ball or a can that rolls underfoot is. */
bool amble_ground_is_loose(const tick_context *tick);

/* Changes frame, and keeps the velocity in the world. */
void amble_adopt_frame(character_state *state, collider_id body, vec3 velocity);
void amble_adopt_ground_frame(const tick_context *tick);

/* The same, but loose ground does not take it along. */
void amble_board_ground(const tick_context *tick);

/* The same if it has come to stand on something other than its frame's body. */
void amble_follow_ground_change(const tick_context *tick);

/* Leaves its ground, and takes that body's frame for as long as it holds on. */
void amble_hold_on(const amble_world *world, character_state *state, uint32_t body);

/* One that was put down in the air has left no ground. If it travels along with a body nearby,
 * as in the cabin of a train, it takes that one's frame. */
void amble_choose_frame_in_air(const tick_context *tick);

/* That body, or NO_COLLIDER. */
uint32_t amble_find_frame_in_air(const amble_world *world, uint64_t mask, vec3 anchor,
                                 vec3 velocity);

#endif
