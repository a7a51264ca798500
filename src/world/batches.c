#include "world/batches.h"

#include "crowd/berths.h"
#include "crowd/crush.h"
#include "crowd/forced.h"
#include "crowd/pairs.h"
#include "crowd/solver.h"
#include "world/phases.h"
#include "world/prefetch.h"
#include "world/rest.h"

typedef struct pass {
    amble_world *world;
    phases_fn run;
    uint32_t phases;
    bool plans;    /* each solid character then enters the crowd */
    bool in_crowd; /* the crowd has been solved */
} pass;

static void run_batches(amble_task_fn task, pass *work) {
    amble_world *world = work->world;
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

/* Manual characters sit the step out, and those who stand on others tick after them. */
ALWAYS_INLINE void enrol(character *self, uint32_t index, tick_output *out) {
    bool waits = !self->def.manual && carrier_of(&self->state) != NO_INDEX;
    self->in_world_step = !self->def.manual && !waits;
    self->state.flags =
        (self->state.flags & ~(uint32_t)STATE_RODE) | (self->in_world_step ? 0 : STATE_BEHIND);
    if (self->state.flags & (STATE_TICKED | STATE_WAS_TICKED)) {
        set_flags(&self->state, STATE_WAS_TICKED, (self->state.flags & STATE_TICKED) != 0);
        set_flags(&self->state, STATE_TICKED, false);
    }
    out->riders |= (uint32_t)waits << index % BATCH_SIZE;
}

ALWAYS_INLINE bool skips_tick(const pass *work, character *self, uint32_t index) {
    if (self->rest_stamp == 0 || work->world->population->step_is_chosen) {
        return false;
    }
    if (work->phases & PHASE_OPEN) {
        check_rest(work->world, self);
    } else if (self->rest_stamp != rest_stamp_of(work->world) ||
               (work->in_crowd && self->def.solid &&
                crowd_links_of(work->world->crowd, index).count > 0)) {
        wake(self);
    }
    /* If it is woken half way, its memo is that of a tick like this one. */
    self->memo.begun = self->rest_stamp == 0 || !(work->phases & PHASE_REPORT);
    return self->rest_stamp != 0;
}

ALWAYS_INLINE void tick_member(const pass *work, uint32_t index, tick_output *out,
                               uint32_t batch_end) {
    character *self = character_at(work->world, index);
    if ((work->phases & PHASE_OPEN) && !work->world->population->step_is_chosen) {
        enrol(self, index, out);
    }
    if (!self->in_world_step) {
        return;
    }
    tick_context tick;
    self->memo.dt = work->world->dt;
    self->memo.flags = self->chosen_flags;
    prepare_tick(&tick, work->world, index, out);

    tick.in_batch = true;
    tick.in_crowd = work->in_crowd;
    tick.coming = prefetch_before_tick(work->world, index, batch_end, work->phases & PHASE_MOVE);
    run_tick(&tick, work->run, work->phases);
    if ((work->phases & PHASE_REPORT) && (tick.moved || self->chosen)) {
        wake(self);
    } else if (work->phases & PHASE_REPORT) {
        amble_try_to_rest(&tick);
    }
}

static uint32_t end_of_batch(const amble_world *world, uint32_t batch) {
    uint32_t end = (batch + 1) * BATCH_SIZE;
    return end < character_slot_count(world) ? end : character_slot_count(world);
}

/* Returns whether it is far from its mark. */
ALWAYS_INLINE bool write_next_entry(pair_grid *grid, uint32_t index, const character *self,
                                    bool rests) {
    grid_entry *next = &grid->next_entries.items[index];
    if (rests && !grid->entries.items[index].strayed) {
        *next = grid->entries.items[index];
        return false;
    }
    *next = self ? grid_entry_of(self) : (grid_entry){0};
    return next->present && !grid_is_near_mark(grid, index, &next->capsule);
}

static void tick_batch(void *context, uint32_t batch) {
    const pass *work = context;
    amble_world *world = work->world;
    tick_output *out = &world->population->batches.items[batch];
    uint32_t first = batch * BATCH_SIZE, end = end_of_batch(world, batch);
    bool moves = (work->phases & PHASE_MOVE) != 0;
    prefetch_batch(world, first, end, moves);
    crowd_batch *members = &world->crowd->batches.items[batch];
    members->strays = 0;
    if (work->plans) {
        clear_batch(members);
    }
    for (uint32_t index = first; index < end; index++) {
        character *self = character_at(world, index);
        bool alive = slots_in_use(&world->character_slots, index);
        bool rests = alive && skips_tick(work, self, index);
        if (alive && !rests) {
            tick_member(work, index, out, end);
        }
        if (alive && work->plans && self->def.solid) {
            if (!world->grid.has_berths) {
                amble_crowd_enter(world, index);
            } else if (!rests || !world->grid.spots.items[index].is_lone) {
                amble_berth_check(world, index);
            }
        }
        if (moves && world->population->solid_count > 0) {
            members->strays |=
                (uint32_t)write_next_entry(&world->grid, index, alive ? self : NULL, rests)
                << index % BATCH_SIZE;
        }
    }
}

static void enter_batch(void *context, uint32_t batch) {
    amble_world *world = ((const pass *)context)->world;
    clear_batch(&world->crowd->batches.items[batch]);
    for (uint32_t index = batch * BATCH_SIZE; index < end_of_batch(world, batch); index++) {
        if (slots_in_use(&world->character_slots, index) && character_at(world, index)->def.solid) {
            amble_crowd_enter(world, index);
        }
    }
}

static void pair_batch(void *context, uint32_t batch) {
    amble_pairs_find(((const pass *)context)->world, batch);
}

/* Returns whether any were forced together. */
static bool find_pairs(amble_world *world) {
    pass work = {.world = world};
    if (!world->grid.has_berths) {
        amble_berths_assign(world);
    } else if (world->crowd->berth_wait > 0 || !amble_berths_hold(world)) {
        run_batches(enter_batch, &work);
        amble_berths_assign(world);
    }
    run_batches(pair_batch, &work);
    bool forced = false, heaped = false;
    for (uint32_t i = 0; i < world->population->batches.count; i++) {
        forced |= world->crowd->batches.items[i].forced;
        heaped |= world->crowd->batches.items[i].heaped;
    }
    /* What follows either depends on how the grid is sorted, which berths must not change. */
    if ((forced || heaped) && world->grid.has_berths) {
        amble_berths_give_up(world);
        return find_pairs(world);
    }
    return forced;
}

bool amble_batches_plan(amble_world *world, phases_fn run, uint32_t phases) {
    run_batches(tick_batch, &(pass){world, run, phases, true, false});
    if (find_pairs(world)) {
        amble_pairs_revise(world, amble_make_room_in_crowd(world));
    }
    bool complete = true;
    for (uint32_t i = 0; i < world->population->batches.count; i++) {
        complete &= !world->crowd->batches.items[i].overflowed;
    }
    complete &= amble_crowd_link(world);
    return amble_crowd_solve(world) && complete;
}

static void update_grid(amble_world *world) {
    amble_grid_advance(&world->grid);
    for (uint32_t batch = 0; batch < world->population->batches.count; batch++) {
        for (uint32_t left = world->crowd->batches.items[batch].strays; left; left &= left - 1) {
            uint32_t index = batch * BATCH_SIZE + lowest_bit(left);
            grid_entry entry = world->grid.entries.items[index];
            amble_grid_put(&world->grid, index, &entry);
        }
    }
}

static void sift_batch(void *context, uint32_t batch) {
    const amble_world *world = ((const pass *)context)->world;
    if (world->crowd->batches.items[batch].may_sink) {
        amble_sift_pairs(world, &world->crowd->batches.items[batch]);
    }
}

static void check_crowd(amble_world *world) {
    bool may_sink = false;
    for (uint32_t i = 0; i < world->population->batches.count; i++) {
        may_sink |= world->crowd->batches.items[i].may_sink;
    }
    if (may_sink) {
        run_batches(sift_batch, &(pass){.world = world});
    }
    for (uint32_t i = 0; i < world->population->batches.count; i++) {
        amble_check_batch(world, i);
    }
}

void amble_batches_tick(amble_world *world, phases_fn run, uint32_t phases, bool in_crowd) {
    run_batches(tick_batch, &(pass){world, run, phases, false, in_crowd});
    if (phases & PHASE_MOVE) {
        world->population->stepping = false;
        if (world->population->solid_count > 0) {
            update_grid(world);
        }
        if (in_crowd) {
            check_crowd(world);
        }
    }
}
