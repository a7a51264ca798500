/* Catching up with the bodies: the character's frame carries it, and whatever moves otherwise
 * pushes it. What a push leaves between where it is and where it should be is `owed` to the tick's
 * own move, which then meets the pusher as it meets any wall. So impacts have one path. */
#ifndef AMBLE_CHARACTER_RIDE_H
#define AMBLE_CHARACTER_RIDE_H

#include "character/tick.h"

void amble_ride_moving_world(tick_context *tick);

ALWAYS_INLINE bool frame_may_move(const amble_world *world, const character_state *state) {
    uint32_t ground = state->stance.ground.collider;
    if (!vec3_is_zero(state->frame_velocity) || collider_is_character(ground) ||
        (state->flags & (STATE_HOLDS_ON | STATE_OWES_FOOTING))) {
        return true;
    }
    return ground < world->body_slots.all.count &&
           (world->bodies[ground].in_motion || world->bodies[ground].is_conveyor);
}

/* The phase. */
ALWAYS_INLINE void ride(tick_context *tick) {
    character_state *state = tick->state;
    /* A tick follows the latest step unless the character was put there after it. */
    tick->memo->rides =
        !((state->flags & STATE_RODE) && (tick->is_move || (state->flags & STATE_PLACED))) &&
        tick->dt > 0.0;
    state->flags = (state->flags | STATE_RODE) & ~(uint32_t)STATE_BEHIND;
    if (tick->world->mover_root || frame_may_move(tick->world, state)) {
        amble_ride_moving_world(tick);
    }
    state->flags &= tick->memo->rides ? ~(uint32_t)STATE_CARRIED : ~0u;
    state->missed_time = 0.0;
}

/* For a manual character that was not moved in the latest step, before the next begins. */
void amble_ride_missed_step(amble_world *world, uint32_t index);

/* How far its frame will take one that has yet to follow the latest step. */
vec3 amble_expected_carry(const amble_world *world, const character *self);

static inline vec3 carry_to_come(const amble_world *world, const character *self) {
    return (self->state.flags & STATE_BEHIND) ? amble_expected_carry(world, self) : VEC3_ZERO;
}

#endif
