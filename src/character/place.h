/* Keeps a character in a place where it can be: clear of the world, and on the ground it claims. */
#ifndef AMBLE_CHARACTER_PLACE_H
#define AMBLE_CHARACTER_PLACE_H

#include "character/tick.h"

void amble_survey_place(tick_context *tick);

/* Whether the world has changed round it since it last made sure of its place. */
bool amble_place_has_changed(const amble_world *world, const character *self, const stance *at,
                             tick_memo *memo);

/* Whether its filters answer otherwise than when it did. */
bool amble_filters_have_changed(const tick_context *tick);

/* The phase. Where nothing can have changed, the survey would find nothing to do. */
ALWAYS_INLINE void check_place(tick_context *tick) {
    tick_memo *memo = tick->memo;
    if ((memo->disturbed && !memo->only_shifted) ||
        (tick->state->flags & (STATE_SQUEEZED | STATE_PLACED)) ||
        (memo->checked_revision != tick->world->revision &&
         amble_place_has_changed(tick->world, tick->self, &tick->state->stance, memo)) ||
        ((search_is_filtered(&tick->motor.search) || tick->self->cache.answers_changed) &&
         amble_filters_have_changed(tick))) {
        amble_survey_place(tick);
    }
}

/* Whether it overlaps the world by enough to be crushed. */
bool amble_is_in_a_crush(const tick_context *tick);

/* After a move that wore its skin. */
void amble_resolve_overlap(tick_context *tick);

/* Puts it at the nearest free place: at rest on what it stands on, or with the velocity it had. */
void amble_put_down(amble_world *world, uint32_t index, vec3 foot, bool at_rest);

/* Moves it as its own move would, but meets nothing and leaves its velocity in the world alone. */
void amble_nudge(tick_context *tick, vec3 displacement);

#endif
