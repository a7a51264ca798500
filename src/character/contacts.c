#include "character/contacts.h"

#include "character/events.h"

/* The face that it slides on is ground too. */
static bool is_contact(const tick_context *tick, const motor_hit *hit) {
    const stance *at = &tick->state->stance;
    bool slide = at->ground.state == AMBLE_GROUND_SLIDING &&
                 hit->at.collider == at->ground.collider &&
                 vec3_dot(hit->at.normal, at->up) > LEAST_SUPPORT_COSINE;
    return hit->role != HIT_GROUND && !slide;
}

static bool was_hit(const tick_context *tick, uint32_t collider) {
    for (uint32_t i = 0; i < tick->motor.hit_count; i++) {
        if (tick->motor.hits[i].at.collider == collider && is_contact(tick, &tick->motor.hits[i])) {
            return true;
        }
    }
    return false;
}

typedef struct side_search {
    const tick_context *tick;
    bool found;
} side_search;

static void note_side(void *context, const contact *found) {
    side_search *finding = context;
    const stance *at = &finding->tick->state->stance;
    bool underfoot = found->collider == at->ground.collider &&
                     vec3_dot(found->normal, at->ground.contact_normal) > UNDERFOOT_COSINE;
    finding->found |= !underfoot && vec3_dot(found->normal, at->up) <
                                        finding->tick->self->settings.walkable_cosine;
}

static bool still_touches_character(const tick_context *tick, uint32_t collider) {
    const neighbor_list *neighbors = &tick->motor.neighbors;
    const stance *at = &tick->state->stance;
    capsule_shape capsule = stance_capsule(at);
    for (uint32_t i = 0; i < neighbors->count; i++) {
        const neighbor *other = &neighbors->items[i];
        if (other->collider == collider && collider != at->ground.collider) {
            return other->stays_put ? capsule_touch(&capsule, &other->capsule).gap <
                                          TOUCHING_SKINS * tick->self->settings.skin
                                    : other->touching;
        }
    }
    return false;
}

static bool still_touches(const tick_context *tick, uint32_t collider) {
    if (collider_is_character(collider)) {
        return still_touches_character(tick, collider);
    }
    side_search finding = {tick, false};
    capsule_shape capsule = stance_capsule(&tick->state->stance);
    search_scope only = search_only(&tick->motor.search, collider);
    amble_touch(&only, &capsule, TOUCHING_SKINS * tick->self->settings.skin, note_side, &finding);
    return finding.found;
}

void amble_update_contacts(tick_context *tick, bool moved) {
    character_state *state = tick->state;
    bool known = !moved && (state->flags & STATE_CONTACTS_CHECKED);
    bool checked = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->contact_count; i++) {
        collider_id other = state->contacts[i];
        bool alive = collider_is_alive(tick->world, other);
        bool hit = alive && was_hit(tick, other.collider);
        checked &= !hit;
        if (hit || (alive && ((known && collider_is_body(other.collider)) ||
                              still_touches(tick, other.collider)))) {
            state->contacts[kept++] = other;
        } else {
            amble_raise_event(tick, AMBLE_EVENT_CONTACT_ENDED, other, NULL);
        }
    }
    state->contact_count = kept;
    for (uint32_t i = 0; i < tick->motor.hit_count && state->contact_count < MAX_TOUCHED_COLLIDERS;
         i++) {
        const motor_hit *hit = &tick->motor.hits[i];
        if (is_contact(tick, hit) && !was_touching(state, hit->at.collider)) {
            collider_id other = collider_identify(tick->world, hit->at.collider);
            state->contacts[state->contact_count++] = other;
            checked = false;
            amble_event *event =
                amble_raise_event(tick, AMBLE_EVENT_CONTACT_BEGAN, other, &hit->at);
            if (event) {
                event->closing_speed = tick->closing_speeds[i];
            }
        }
    }
    state->flags =
        (state->flags & ~(uint32_t)STATE_CONTACTS_CHECKED) | (checked ? STATE_CONTACTS_CHECKED : 0);
}
