/* Raising events, and handing them and impulses to the game. */
#include "character/tick.h"

#define FIRST_EVENT_SIZE SIZE_THROUGH(amble_event, other_user_data)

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

amble_hit amble_describe_hit(const tick_context *tick, uint32_t index) {
    const motor_hit *met = &tick->motor.hits[index];
    amble_hit hit = public_hit(tick->world, &met->at);
    hit.distance = vec3_length(vec3_sub(met->foot, tick->state->previous_foot));
    hit.closing_speed = tick->is_move && tick->dt == 0.0 ? 0.0 : tick->closing_speeds[index];
    return hit;
}

static amble_event *raise_on_ground(tick_context *tick, amble_event_type type, collider_id other,
                                    const ground_contact *ground) {
    contact where = {
        .point = ground->point, .normal = ground->normal, .material = ground->material};
    return amble_raise_event(tick, type, other, ground->state == AMBLE_GROUND_AIR ? NULL : &where);
}

static void raise_crushed(tick_context *tick) {
    const tick_memo *memo = tick->memo;
    const pusher *by = memo->pusher_count > 0 ? &memo->pushers[memo->pusher_count - 1] : NULL;
    capsule_shape capsule = stance_capsule(&tick->state->stance);
    contact where = {.collider = NO_COLLIDER};
    if (by) {
        where = (contact){.point = by->point,
                          .normal = by->normal,
                          .collider = by->collider,
                          .material = by->material};
    } else if (!amble_touch_deepest(&tick->motor.search, &capsule, 0.0, &where)) {
        amble_raise_event(tick, AMBLE_EVENT_CRUSHED, NO_COLLIDER_ID, NULL);
        return;
    }
    amble_raise_event(tick, AMBLE_EVENT_CRUSHED, collider_identify(tick->world, where.collider),
                      &where);
}

void amble_raise_move_events(tick_context *tick, const ground_contact *before) {
    const character_state *state = tick->state;
    const ground_contact *ground = &state->stance.ground;
    if (state->flags & STATE_TELEPORTED) {
        amble_raise_event(tick, AMBLE_EVENT_TELEPORTED, NO_COLLIDER_ID, NULL);
    }
    if (tick->memo->jumped) {
        raise_on_ground(tick, AMBLE_EVENT_JUMPED, NO_COLLIDER_ID, before);
    }
    amble_event *event =
        tick->memo->knock_speed > 0.0
            ? amble_raise_event(tick, AMBLE_EVENT_KNOCKED_BACK, NO_COLLIDER_ID, NULL)
            : NULL;
    if (event) {
        event->closing_speed = tick->memo->knock_speed;
    }
    if (state->reported_ground != AMBLE_GROUND_AIR && !is_grounded(state)) {
        raise_on_ground(tick, AMBLE_EVENT_LEFT_GROUND, state->frame_body, before);
    }
    event = state->reported_ground == AMBLE_GROUND_AIR && is_grounded(state)
                ? raise_on_ground(tick, AMBLE_EVENT_LANDED, state->frame_body, ground)
                : NULL;
    if (event) {
        event->closing_speed = max_of(
            vec3_dot(vec3_sub(state->frame_velocity, tick->arrival_velocity), ground->normal), 0.0);
    }
    for (uint32_t i = 0; i < tick->motor.step_count; i++) {
        const motor_step *step = &tick->motor.steps[i];
        contact where = {.point = step->point, .normal = step->normal, .material = step->material};
        event = amble_raise_event(tick, AMBLE_EVENT_STEPPED,
                                  collider_identify(tick->world, step->collider), &where);
        if (event) {
            event->height = step->height;
        }
    }
    if ((state->flags & STATE_CRUSHED) && !tick->memo->was_crushed && tick->out) {
        raise_crushed(tick);
    }
}

void amble_tick_output_deliver(amble_world *world, tick_output *out) {
    world_activity activity = world->activity;
    world->activity = WORLD_CALLING_MOVER;
    for (uint32_t i = 0; i < out->impulses.count; i++) {
        const amble_impulse *given = &out->impulses.items[i];
        const body_object *body = &world->bodies[given->body.index];
        if (!vec3_is_zero(given->shift)) {
            amble_body_shift(world, given->body.index, given->shift);
        }
        body->take_impulse(body->context, given);
    }
    out->impulses.count = 0;
    world->activity = activity;
}

static const amble_event *event_at(const population *all, uint32_t index) {
    if (index >= all->batched_event_count) {
        return &all->loose.events.items[index - all->batched_event_count];
    }
    uint32_t low = 0;
    for (uint32_t high = all->counted_batches; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(all->batches.items[middle].first_event <= index ? &low : &high) = middle;
    }
    return &all->batches.items[low].events.items[index - all->batches.items[low].first_event];
}

static amble_result count_events(const amble_world *world, uint32_t *count) {
    if (!world || !count) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    *count = world->population->batched_event_count + world->population->loose.events.count;
    return AMBLE_OK;
}

amble_result amble_world_get_events(const amble_world *world, amble_event *events,
                                    size_t event_size, uint32_t capacity, uint32_t *count) {
    if (events) {
        RETURN_IF_FAILED(check_struct(events, event_size, FIRST_EVENT_SIZE));
    }
    RETURN_IF_FAILED(count_events(world, count));
    for (uint32_t i = 0; events && i < capacity && i < *count; i++) {
        copy_struct((unsigned char *)events + i * event_size, event_size,
                    event_at(world->population, i), sizeof *events);
    }
    return AMBLE_OK;
}

amble_result amble_world_get_event(const amble_world *world, uint32_t index, amble_event *event,
                                   size_t event_size) {
    uint32_t count;
    RETURN_IF_FAILED(count_events(world, &count));
    RETURN_IF_FAILED(check_struct(event, event_size, FIRST_EVENT_SIZE));
    if (index >= count) {
        return AMBLE_ERROR_INDEX_OUT_OF_RANGE;
    }
    copy_struct(event, event_size, event_at(world->population, index), sizeof *event);
    return AMBLE_OK;
}

amble_result amble_world_clear_events(amble_world *world) {
    RETURN_IF_FAILED(world_check_idle(world));
    world->population->batched_event_count = 0;
    world->population->loose.events.count = 0;
    return AMBLE_OK;
}
