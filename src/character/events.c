#include "character/events.h"

amble_event *amble_raise_event(tick_context *tick, amble_event_type type, collider_id other,
                               const contact *where) {
    if (!tick->out) {
        return NULL;
    }
    amble_event *event = LIST_APPEND(world_memory(tick->world), tick->out->events);
    if (!event) {
        tick->out->overflowed = true;
        return NULL;
    }
    *event = (amble_event){.type = type,
                           .character = world_character_id(tick->world, tick->index),
                           .point = tick->state->stance.foot,
                           .character_user_data = tick->self->def.user_data,
                           .other_user_data = collider_user_data(tick->world, other)};
    collider_handles(other, &event->other_body, &event->other_character);
    if (where) {
        event->point = where->point;
        event->normal = where->normal;
        event->material = where->material;
    }
    return event;
}

void amble_give_impulse(tick_context *tick, uint32_t body_index, vec3 impulse, vec3 point,
                        vec3 shift) {
    const body_object *body = &tick->world->bodies[body_index];
    bool heeded = body->take_impulse || tick->world->population->step_is_chosen;
    if (!tick->out || !heeded || (vec3_is_zero(impulse) && vec3_is_zero(shift))) {
        return;
    }
    amble_impulse *given = LIST_APPEND(world_memory(tick->world), tick->out->impulses);
    if (given) {
        *given = (amble_impulse){impulse,
                                 point,
                                 shift,
                                 world_body_id(tick->world, body_index),
                                 world_character_id(tick->world, tick->index),
                                 body->user_data};
    }
    tick->out->overflowed |= !given;
}
