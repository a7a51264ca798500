/* Who can shove whom. Each is limited by its grip, so one that is far heavier stays put. */
#ifndef AMBLE_CHARACTER_STRENGTH_H
#define AMBLE_CHARACTER_STRENGTH_H

#include "character/character.h"

/* One whose footing is this many times another's strength begins to resist it, and at twice that
 * does not give at all. */
#define RESISTING_RATIO 4.0

/* N with which its feet hold; 0 unless it stands in control. */
ALWAYS_INLINE float firmness_of(const amble_world *world, const character *self) {
    const character_state *state = &self->state;
    return is_standing(state) && state->control == 1.0
               ? (float)(self->def.mass * max_of(-vec3_dot(state->gravity, state->stance.up), 0.0) *
                         ground_grip(world, state))
               : 0.0f;
}

/* N that it can shove with. One that is hurled brings its momentum instead, which nobody resists.
 */
ALWAYS_INLINE float strength_of(const amble_world *world, const character *self) {
    const character_state *state = &self->state;
    if (!is_standing(state) || state->control < 1.0) {
        return 1e30f;
    }
    return (
        float)(max_of(self->def.push_force,
                      self->def.mass * max_of(-vec3_dot(state->gravity, state->stance.up), 0.0)) *
               ground_grip(world, state));
}

/* The share of what its mass alone would give that one gives to another's shove. */
ALWAYS_INLINE float yielding_share(float firmness, float strength) {
    double limit = RESISTING_RATIO * strength;
    if (firmness <= limit) {
        return 1.0f;
    }
    return firmness < 2.0 * limit ? (float)(2.0 - firmness / limit) : 0.0f;
}

#endif
