/* The calls that step a whole world. */
#include "character/footing.h"
#include "character/ride.h"
#include "collision/fetch.h"
#include "world/riders.h"
#include "world/step.h"

/* Bodies remember one step, so whoever has not followed it must do so before the next. */
static void ride_missed_steps(amble_world *world) {
    for (uint32_t i = 0; world->population->manual_count > 0 && i < character_slot_count(world);
         i++) {
        if (slots_in_use(&world->character_slots, i) &&
            (character_at(world, i)->state.flags & STATE_BEHIND)) {
            amble_ride_missed_step(world, i);
        }
    }
}

static amble_result open_step(amble_world *world, double dt) {
    RETURN_IF_FAILED(world_check_idle(world));
    CHECK_ARGUMENT(world, check_tick(dt), "dt");
    population *all = world->population;
    amble_world_clear_events(world);
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        tick_output *out = &all->batches.items[batch];
        out->events.count = out->riders = 0;
        out->overflowed = false;
    }
    all->step_is_empty = dt < SHORTEST_TICK;
    if (!all->step_is_empty) {
        world->activity = WORLD_CALLING_MOVER;
        ride_missed_steps(world);
        world->rule_revision += dt != world->dt;
        world->dt = dt;
        amble_movers_advance(world, dt);
        amble_count_riders(world);
    }
    all->stepping = !all->step_is_empty;
    world->activity = WORLD_TICKING;
    return AMBLE_OK;
}

static bool hand_over_output(amble_world *world) {
    population *all = world->population;
    bool complete = true;
    uint32_t event_count = 0;
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        tick_output *out = &all->batches.items[batch];
        out->first_event = event_count;
        event_count += out->events.count;
        complete &= !out->overflowed;
        if (out->impulses.count > 0) {
            amble_output_deliver(world, out);
        }
    }
    all->batched_event_count = event_count;
    all->counted_batches = all->batches.count;
    return complete;
}

static amble_result close_step(amble_world *world, uint32_t phases) {
    population *all = world->population;
    bool complete = true;
    if (!all->step_is_empty) {
        complete = amble_step(world, NULL, phases);
        amble_tick_riders(world);
        complete &= hand_over_output(world);
    }
    world->activity = WORLD_IDLE;
    return world_blame(world, complete ? AMBLE_OK : AMBLE_ERROR_OUT_OF_MEMORY, "events");
}

amble_result amble_world_step(amble_world *world, double dt) {
    RETURN_IF_FAILED(open_step(world, dt));
    return close_step(world, ALL_PHASES);
}

amble_result amble_world_begin_step(amble_world *world, double dt) {
    if (world && check_tick(dt) == AMBLE_OK) {
        /* Between the halves the game may look anywhere, and no body can change. */
        fetch_around(world, VEC3_ZERO, AMBLE_MAX_COORDINATE);
    }
    RETURN_IF_FAILED(open_step(world, dt));
    if (!world->population->step_is_empty) {
        amble_step(world, NULL, FIRST_HALF);
    }
    world->activity = WORLD_BETWEEN_PHASES;
    return AMBLE_OK;
}

amble_result amble_world_finish_step(amble_world *world) {
    if (!world) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    if (world->activity != WORLD_BETWEEN_PHASES) {
        return world_blame(
            world, world->activity == WORLD_IDLE ? AMBLE_ERROR_WRONG_PHASE : AMBLE_ERROR_BUSY,
            "world");
    }
    world->activity = WORLD_TICKING;
    return close_step(world, SECOND_HALF);
}
