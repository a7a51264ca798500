/* Steps all of a world's characters, in batches that may run on any threads. */
#include "character/tick.h"

enum { TALLEST_STACK = 64, CHARACTERS_IN_CACHE = 128 };

/* What a pass over the characters does. */
enum { PASS_BEGIN = 1, PASS_PLAN = 2, PASS_FINISH = 4, PASS_WHOLE = 7 };

typedef struct pass {
    amble_world *world;
    uint32_t stages;
    company others;
} pass;

static uint32_t batch_end(const population *all, uint32_t batch) {
    uint32_t end = (batch + 1) * BATCH_SIZE;
    return end < all->slots.all.count ? end : all->slots.all.count;
}

static void run_batches(amble_world *world, amble_task_fn task, pass *work) {
    uint32_t count = world->population->batches.count;
    if (world->parallel_for) {
        /* A single batch is refused the same calls, so that a game meets the rule while small. */
        world->activity = WORLD_THREADED;
    }
    if (world->parallel_for && count > 1) {
        world->parallel_for(world->parallel_for_context, count, task, work);
    } else {
        for (uint32_t batch = 0; batch < count; batch++) {
            task(work, batch);
        }
    }
    world->activity = WORLD_TICKING;
}

ALWAYS_INLINE void tick_character(const pass *work, uint32_t index, tick_output *out,
                                  const character *coming) {
    tick_context tick;
    prepare_tick(&tick, work->world, index, out, work->others);
    tick.coming = coming;
    if (work->stages == PASS_WHOLE) {
        amble_tick_whole(&tick, work->world->dt, 0);
        return;
    }
    if (work->stages & PASS_BEGIN) {
        amble_tick_begin(&tick, work->world->dt, 0);
    }
    if (work->stages & PASS_PLAN) {
        look_ahead_to_state(coming);
        amble_tick_plan(&tick);
        look_ahead_to_memo(coming);
    }
    if (work->stages & PASS_FINISH) {
        amble_tick_finish(&tick);
    }
}

/* Starts on what lookahead.h does for the character after next, and returns that one if any. */
ALWAYS_INLINE const character *look_ahead(const population *all, uint32_t stages, uint32_t index,
                                          uint32_t end) {
    if (index + 2 >= all->slots.all.count) {
        return NULL;
    }
    if (!(stages & PASS_FINISH)) {
        look_ahead_to_settings(all->characters[index + 2]);
        look_ahead_to_plan(&all->crowd, index + 2);
    } else if (index + 1 < end) { /* another thread may have the next batch */
        look_ahead_to_triangles(all->characters[index + 1]);
    }
    return all->characters[index + 2];
}

static void tick_batch(void *context, uint32_t batch) {
    const pass *work = context;
    population *all = work->world->population;
    tick_output *out = &all->batches.items[batch];
    uint32_t end = batch_end(all, batch);
    bool looks_ahead = all->slots.all.count > CHARACTERS_IN_CACHE;
    for (uint32_t index = batch * BATCH_SIZE; looks_ahead && index < end; index++) {
        look_ahead_to_pages(all->characters[index], work->stages & PASS_FINISH);
    }
    for (uint32_t index = batch * BATCH_SIZE; index < end; index++) {
        if (!slots_in_use(&all->slots, index)) {
            continue;
        }
        character *self = all->characters[index];
        const character *coming = looks_ahead ? look_ahead(all, work->stages, index, end) : NULL;
        if (work->stages & PASS_BEGIN) {
            self->state.flags &= ~(uint32_t)STATE_RODE;
            bool rides = !self->def.manual && carrier_of(self) != NO_INDEX;
            self->in_world_step = !self->def.manual && !rides;
            out->riders |= (uint32_t)rides << index % BATCH_SIZE;
        }
        if (self->in_world_step) {
            tick_character(work, index, out, coming);
        }
        if (work->others == COMPANY_CROWD && work->stages != PASS_FINISH) {
            amble_crowd_enter(&all->crowd, index, self, &out->tally);
        } else if (work->stages & PASS_FINISH) {
            all->crowd.plans[index].solid = self->def.solid != 0;
            if (self->def.solid) {
                all->crowd.plans[index].capsule = stance_capsule(&self->state.stance);
            }
        }
    }
}

static void pair_batch(void *context, uint32_t batch) {
    const pass *work = context;
    population *all = work->world->population;
    amble_crowd_find_pairs(work->world, batch * BATCH_SIZE, batch_end(all, batch),
                           &all->batches.items[batch]);
}

static void take_pair_grid(population *all) {
    pair_grid_tally total = {0};
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        const pair_grid_tally *tally = &all->batches.items[batch].tally;
        total.spread = vec3_max(total.spread, tally->spread);
        total.reach_sum += tally->reach_sum;
    }
    amble_pair_grid_sort(&all->crowd.grid, all->slots.all.count, all->solid_count, total);
}

static void nudge_batch(void *context, uint32_t batch) {
    const population *all = ((const pass *)context)->world->population;
    uint32_t strays = 0;
    for (uint32_t index = batch * BATCH_SIZE, end = batch_end(all, batch); index < end; index++) {
        const crowd_plan *plan = &all->crowd.plans[index];
        if (plan->solid && !amble_grid_nudge(&all->grid, index, &plan->capsule)) {
            strays |= 1u << index % BATCH_SIZE;
        }
    }
    all->batches.items[batch].strays = strays;
}

static void update_grid(amble_world *world) {
    population *all = world->population;
    run_batches(world, nudge_batch, &(pass){.world = world});
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        for (uint32_t left = all->batches.items[batch].strays; left; left &= left - 1) {
            uint32_t index = batch * BATCH_SIZE + lowest_bit(left);
            amble_grid_put(&all->grid, index, &all->crowd.plans[index].capsule);
        }
    }
}

static bool is_waiting_rider(const population *all, uint32_t index) {
    return all->batches.items[index / BATCH_SIZE].riders >> index % BATCH_SIZE & 1;
}

static bool must_wait(const amble_world *world, const character *rider) {
    uint32_t carrier = carrier_of(rider);
    return carrier != NO_INDEX && collider_is_alive(world, rider->state.frame_body) &&
           is_waiting_rider(world->population, carrier);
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
            uint32_t index = riders[i];
            if (level < TALLEST_STACK && must_wait(world, all->characters[index])) {
                riders[waiting++] = index;
                continue;
            }
            if (i + 1 < count) {
                look_ahead_to_rider(all, riders[i + 1]);
            }
            tick_output *out = &all->batches.items[index / BATCH_SIZE];
            out->riders &= ~(1u << index % BATCH_SIZE);
            tick_character(&(pass){world, PASS_WHOLE, COMPANY_FIXED}, index, out,
                           i + 2 < count ? all->characters[riders[i + 2]] : NULL);
            amble_population_track(world, index);
        }
        count = waiting;
    }
}

static amble_result open_step(amble_world *world, double dt) {
    RETURN_IF_FAILED(world_check_idle(world));
    CHECK_ARGUMENT(world, check_tick(dt), "dt");
    population *all = world->population;
    amble_world_clear_events(world);
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        tick_output *out = &all->batches.items[batch];
        out->events.count = out->pairs.count = 0;
        out->tally = (pair_grid_tally){0};
        out->riders = 0;
        out->overflowed = false;
    }
    all->step_is_empty = dt < SHORTEST_TICK;
    if (!all->step_is_empty) {
        world->dt = dt;
        world->activity = WORLD_CALLING_MOVER;
        amble_movers_advance(world, dt);
    }
    world->activity = WORLD_TICKING;
    return AMBLE_OK;
}

static amble_result close_step(amble_world *world, uint32_t stages) {
    population *all = world->population;
    bool complete = true;
    if (all->step_is_empty) {
        world->activity = WORLD_IDLE;
        return AMBLE_OK;
    }
    if (all->solid_count < 2) {
        run_batches(world, tick_batch, &(pass){world, stages, COMPANY_NONE});
    } else {
        run_batches(world, tick_batch,
                    &(pass){world, stages & ~(uint32_t)PASS_FINISH, COMPANY_CROWD});
        take_pair_grid(all);
        run_batches(world, pair_batch, &(pass){.world = world});
        complete = amble_crowd_link(world);
        complete &= amble_crowd_solve(world);
        all->in_crowd_move = true;
        run_batches(world, tick_batch, &(pass){world, PASS_FINISH, COMPANY_CROWD});
        all->in_crowd_move = false;
    }
    if (all->solid_count > 0) {
        update_grid(world);
    }
    tick_riders(world);

    uint32_t event_count = 0;
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        tick_output *out = &all->batches.items[batch];
        out->first_event = event_count;
        event_count += out->events.count;
        complete &= !out->overflowed;
        if (out->impulses.count > 0) {
            amble_tick_output_deliver(world, out);
        }
    }
    all->batched_event_count = event_count;
    all->counted_batches = all->batches.count;
    world->activity = WORLD_IDLE;
    return world_blame(world, complete ? AMBLE_OK : AMBLE_ERROR_OUT_OF_MEMORY, "events");
}

amble_result amble_world_step(amble_world *world, double dt) {
    RETURN_IF_FAILED(open_step(world, dt));
    return close_step(world, PASS_WHOLE);
}

amble_result amble_world_begin_step(amble_world *world, double dt) {
    RETURN_IF_FAILED(open_step(world, dt));
    if (!world->population->step_is_empty) {
        run_batches(world, tick_batch, &(pass){world, PASS_BEGIN, COMPANY_NONE});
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
    return close_step(world, PASS_PLAN | PASS_FINISH);
}
