/* Changing a character's size, shape or heading where there is room for that. */
#ifndef AMBLE_CHARACTER_RESHAPE_H
#define AMBLE_CHARACTER_RESHAPE_H

#include "character/tick.h"

/* Takes the shape and size of `wanted`. False, with nothing changed, if there is no room. */
bool amble_try_reshape(tick_context *tick, const stance *wanted);

/* Whether going from the one stance to the other would take it into another character, or leave
 * less than `share` of the room between them. */
bool amble_meets_somebody(const tick_context *tick, const stance *now, const stance *changed,
                          double share);

/* The same for its height alone, which also waits for other characters. */
void amble_try_height(tick_context *tick, double height);

void amble_turn_shape(tick_context *tick);

/* After its facing was set: turns its shape that way, and takes the facing back to where it got. */
ALWAYS_INLINE void turn_shape_to_facing(tick_context *tick) {
    const character_state *state = tick->state;
    if (stance_turns(&state->stance) && !vec3_equal(state->stance.heading, state->facing)) {
        amble_turn_shape(tick);
    }
}

/* Whether a body lies between the two stances' centres. */
bool amble_is_parted_by_a_wall(const capsule_motor *motor, const stance *from, const stance *to);

#endif
