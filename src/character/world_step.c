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

/* In a big world no character is still in cache from the last step. This asks for the parts that a
 * tick touches: of the next character, and of the one after so as to know its triangles' count. */
ALWAYS_INLINE void prefetch_ahead(character *const *coming, bool moves) {
    const character *next = coming[0];
    prefetch_bytes(next, offsetof(character, state.pending_impulse));
    prefetch_bytes(&next->memo, offsetof(tick_memo, shifts));
    prefetch_bytes(&next->near, moves ? offsetof(surroundings, cuts[0].clusters)
                                      : offsetof(surroundings, lone.at));
    if (moves) {
        uint32_t blocks = next->near.cuts[0].block_count;
        prefetch_bytes(next->near.gathered,
                       blocks <= CUT_BLOCKS ? blocks * sizeof(triangle_block) : 0);
        prefetch(&coming[1]->near.cuts[0].block_count);
    }
}

ALWAYS_INLINE void prefetch_pairs(const crowd *throng, uint32_t next) {
    crowd_links links = crowd_links_of(throng, next);
    for (uint32_t i = 0; i < links.count; i++) {
        prefetch(&throng->plans[links.pairs[i]->members[!crowd_side_of(links.pairs[i], next)]]);
    }
    prefetch_bytes(&throng->plans[next], offsetof(crowd_plan, layers));
    links = crowd_links_of(throng, next + 1);
    for (uint32_t i = 0; i < links.count; i++) {
        prefetch_bytes(links.pairs[i], sizeof(crowd_pair));
    }
}

ALWAYS_INLINE void tick_character(const pass *work, uint32_t index, outbox *out) {
    tick now;
    prepare_tick(&now, work->world, index, out, work->others);
    if (work->stages == PASS_WHOLE) {
        amble_tick_whole(&now, work->world->dt, 0);
        return;
    }
    if (work->stages & PASS_BEGIN) {
        amble_tick_begin(&now, work->world->dt, 0);
    }
    if (work->stages & PASS_PLAN) {
        amble_tick_plan(&now);
    }
    if (work->stages & PASS_FINISH) {
        amble_tick_finish(&now);
    }
}

static void tick_batch(void *context, uint32_t batch) {
    const pass *work = context;
    population *all = work->world->population;
    outbox *out = &all->batches.items[batch];
    for (uint32_t index = batch * BATCH_SIZE, end = batch_end(all, batch); index < end; index++) {
        if (!slots_in_use(&all->slots, index)) {
            continue;
        }
        character *self = all->characters[index];
        if (all->slots.all.count > CHARACTERS_IN_CACHE && index + 2 < all->slots.all.count) {
            if (work->stages == PASS_FINISH && work->others == COMPANY_CROWD) {
                prefetch_pairs(&all->crowd, index + 1);
            }
            prefetch_ahead(&all->characters[index + 1],
                           (work->stages & PASS_FINISH) && !vec3_is_zero(self->state.velocity));
        }
        if (work->stages & PASS_BEGIN) {
            self->state.flags &= ~(uint32_t)STATE_RODE;
            bool rides = !self->def.manual && carrier_of(self) != NO_INDEX;
            self->in_world_step = !self->def.manual && !rides;
            out->riders |= (uint32_t)rides << index % BATCH_SIZE;
        }
        if (self->in_world_step) {
            tick_character(work, index, out);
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

static void take_census(population *all) {
    census_tally total = {0};
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        const census_tally *tally = &all->batches.items[batch].tally;
        total.spread = vec3_max(total.spread, tally->spread);
        total.reach_sum += tally->reach_sum;
    }
    amble_census_sort(&all->crowd.everyone, all->slots.all.count, all->solid_count, total);
}

static void update_grid(population *all) {
    for (uint32_t i = 0; all->solid_count > 0 && i < all->slots.all.count; i++) {
        const crowd_plan *plan = &all->crowd.plans[i];
        if (plan->solid) {
            amble_grid_put(&all->grid, i, &plan->capsule);
        }
    }
}

static bool is_waiting_rider(const population *all, uint32_t index) {
    return all->batches.items[index / BATCH_SIZE].riders >> index % BATCH_SIZE & 1;
}

/* Those who stand on others tick last, from the bottom of each stack up. */
static void tick_riders(amble_world *world) {
    population *all = world->population;
    bool waiting = true;
    for (int level = 0; waiting && level <= TALLEST_STACK; level++) {
        waiting = false;
        for (uint32_t batch = 0; batch < all->batches.count; batch++) {
            outbox *out = &all->batches.items[batch];
            for (uint32_t left = out->riders; left; left &= left - 1) {
                uint32_t index = batch * BATCH_SIZE + lowest_bit(left);
                const character *self = all->characters[index];
                uint32_t carrier = carrier_of(self);
                if (level < TALLEST_STACK && party_is_alive(world, self->state.frame_body) &&
                    carrier != NO_INDEX && is_waiting_rider(all, carrier)) {
                    waiting = true;
                    continue;
                }
                out->riders &= ~(1u << lowest_bit(left));
                tick_character(&(pass){world, PASS_WHOLE, COMPANY_FIXED}, index, out);
                amble_population_track(world, index);
            }
        }
    }
}

static amble_result open_step(amble_world *world, double dt) {
    RETURN_IF_FAILED(world_check_idle(world));
    CHECK_ARGUMENT(world, check_tick(dt), "dt");
    population *all = world->population;
    amble_world_clear_events(world);
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        outbox *out = &all->batches.items[batch];
        out->events.count = out->pairs.count = 0;
        out->tally = (census_tally){0};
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
        take_census(all);
        run_batches(world, pair_batch, &(pass){.world = world});
        complete = amble_crowd_link(world);
        complete &= amble_crowd_solve(world);
        all->in_crowd_move = true;
        run_batches(world, tick_batch, &(pass){world, PASS_FINISH, COMPANY_CROWD});
        all->in_crowd_move = false;
    }
    update_grid(all);
    tick_riders(world);

    uint32_t event_count = 0;
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        outbox *out = &all->batches.items[batch];
        out->first_event = event_count;
        event_count += out->events.count;
        complete &= !out->overflowed;
        if (out->impulses.count > 0) {
            amble_outbox_deliver(world, out);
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
