/* The calls that step a whole world. */
#include "character/ride.h"
#include "collision/fetch.h"

#include "world/step.h"

enum { TALLEST_STACK = 64 };

static bool is_waiting_rider(const population *all, uint32_t index) {
    return all->batches.items[index / BATCH_SIZE].riders >> index % BATCH_SIZE & 1;
}

static bool must_wait(const amble_world *world, const character_state *rider) {
    uint32_t carrier = carrier_of(rider);
    return carrier != NO_INDEX && collider_is_alive(world, rider->frame_body) &&
           is_waiting_rider(world->population, carrier);
}

static void tick_rider(amble_world *world, uint32_t index) {
    tick_output *out = &world->population->batches.items[index / BATCH_SIZE];
    out->riders &= ~(1u << index % BATCH_SIZE);
    tick_context tick;
    prepare_tick(&tick, world, index, out);

    tick.dt = world->dt;
    tick.memo->flags = 0;
    amble_step(world, &tick, ALL_PHASES);
    amble_population_track(world, index);
}

/* Those who stand on others tick last, from the bottom of each stack up. */
static void tick_riders(amble_world *world) {
    population *all = world->population;
    uint32_t *riders = all->riders.items;
    uint32_t count = 0;
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        for (uint32_t left = all->batches.items[batch].riders; left; left &= left - 1) {
            riders[count++] = batch * BATCH_SIZE + lowest_bit(left);
        }
    }
    for (int level = 0; count > 0; level++) {
        uint32_t waiting = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (level < TALLEST_STACK && must_wait(world, &character_at(world, riders[i])->state)) {
                riders[waiting++] = riders[i];
            } else {
                tick_rider(world, riders[i]);
            }
        }
        count = waiting;
    }
}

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
        tick_riders(world);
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
