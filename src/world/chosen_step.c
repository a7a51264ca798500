#include "world/chosen_step.h"

#include "world/fetching.h"
#include "world/riders.h"
#include "world/step.h"

static void enrol_chosen(amble_world *world, uint32_t index, double dt) {
    character *self = character_at(world, index);
    bool waits = self->chosen && carrier_of(&self->state) != NO_INDEX;
    self->in_world_step = self->chosen && !waits;
    if (self->chosen) {
        fetch_for_moving(world, self, self->def.max_speed * dt);
        wake(self);
        /* Each tick follows its own step of the bodies, also in a replay. */
        self->state.flags =
            (self->state.flags & ~(uint32_t)STATE_RODE) | STATE_TICKED | STATE_BEHIND;
        world->population->batches.items[index / BATCH_SIZE].riders |= (uint32_t)waits
                                                                       << index % BATCH_SIZE;
    }
}

static bool is_replayed(const amble_world *world, amble_character_id id) {
    return (character_at(world, id.index)->chosen_flags & AMBLE_TICK_REPLAY) != 0;
}

static bool pass_on_events(amble_world *world, tick_output *out, const step_observer *observer) {
    tick_output *loose = &world->population->loose;
    bool complete = !out->overflowed;
    for (uint32_t i = out->kept_events; i < out->events.count; i++) {
        const amble_event *event = &out->events.items[i];
        if (observer->see_event) {
            observer->see_event(observer->context, event);
        }
        if (!is_replayed(world, event->character)) {
            amble_event *kept = LIST_APPEND(world_memory(world), loose->events);
            complete &= kept != NULL;
            if (kept) {
                *kept = *event;
            }
        }
    }
    out->events.count = out->kept_events;
    return complete;
}

static void pass_on_impulses(amble_world *world, tick_output *out, const step_observer *observer) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < out->impulses.count; i++) {
        const amble_impulse *given = &out->impulses.items[i];
        if (observer->see_impulse) {
            observer->see_impulse(observer->context, given);
        }
        if (!is_replayed(world, given->character) &&
            world->bodies[given->body.index].take_impulse) {
            out->impulses.items[kept++] = *given;
        }
    }
    out->impulses.count = kept;
    amble_output_deliver(world, out);
}

amble_result amble_step_chosen(amble_world *world, double dt, const step_observer *observer) {
    population *all = world->population;
    if (all->loose.events.count >= MOST_UNREAD_EVENTS) {
        amble_world_clear_events(world);
    }
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        all->batches.items[batch].kept_events = all->batches.items[batch].events.count;
        all->batches.items[batch].overflowed = false;
    }
    for (uint32_t index = 0; index < character_slot_count(world); index++) {
        enrol_chosen(world, index, dt);
    }
    double step_dt = world->dt;
    world->dt = dt;
    all->stepping = all->step_is_chosen = true;
    world->activity = WORLD_TICKING;
    bool complete = amble_step(world, NULL, ALL_PHASES);
    amble_tick_riders(world);
    all->step_is_chosen = false;
    world->dt = step_dt;

    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        complete &= pass_on_events(world, &all->batches.items[batch], observer);
        pass_on_impulses(world, &all->batches.items[batch], observer);
    }
    for (uint32_t index = 0; index < character_slot_count(world); index++) {
        character *self = character_at(world, index);
        /* One that rests is not enrolled again by the next world step. */
        self->in_world_step = !self->def.manual;
        self->chosen = false;
        self->chosen_flags = 0;
    }
    world->activity = WORLD_IDLE;
    return world_blame(world, complete ? AMBLE_OK : AMBLE_ERROR_OUT_OF_MEMORY, "events");
}
