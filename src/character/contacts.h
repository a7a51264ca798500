/* The set of things that a character touches, and its events. */
#ifndef AMBLE_CHARACTER_CONTACTS_H
#define AMBLE_CHARACTER_CONTACTS_H

#include "character/tick.h"

static inline bool holds_collider(const collider_id *colliders, uint32_t count, uint32_t collider) {
    for (uint32_t i = 0; i < count; i++) {
        if (colliders[i].collider == collider) {
            return true;
        }
    }
    return false;
}

static inline bool was_touching(const character_state *state, uint32_t collider) {
    return holds_collider(state->contacts, state->contact_count, collider);
}

/* `moved`: it or anything near it may have. */
void amble_update_contacts(tick_context *tick, bool moved);

#endif
