#include "world/batches.h"

#include "crowd/forced.h"
#include "crowd/pairs.h"
#include "crowd/solver.h"
#include "modes/walk.h"
#include "world/phases.h"
#include "world/prefetch.h"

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
    out->riders |= (uint32_t)waits << index % BATCH_SIZE;
}

static void tick_batch(void *context, uint32_t batch) {
    const pass *work = context;
    amble_world *world = work->world;
    tick_output *out = &world->population->batches.items[batch];
    uint32_t first = batch * BATCH_SIZE;
    uint32_t end = first + BATCH_SIZE < character_slot_count(world) ? first + BATCH_SIZE
                                                                    : character_slot_count(world);
    bool moves = (work->phases & PHASE_MOVE) != 0;
    bool prefetches = prefetch_batch(world, first, end, moves);
    if (work->plans) {
        crowd_batch *members = &world->crowd->batches.items[batch];
        members->spread = members->carry_sum = VEC3_ZERO;
        members->carried = members->overflowed = false;
    }
    for (uint32_t index = first; index < end; index++) {
        character *self = character_at(world, index);
        bool alive = slots_in_use(&world->character_slots, index);
        if (prefetches) {
            prefetch_characters(world, index, end, work->plans, work->in_crowd);
        }
        if (alive && (work->phases & PHASE_OPEN)) {
            enrol(self, index, out);
        }
        if (alive && self->in_world_step) {
            tick_context tick;
            prepare_tick(&tick, world, index, out);
            tick.mode = &amble_walk_mode;
            tick.in_crowd = work->in_crowd;
            tick.dt = tick.motor.dt = world->dt;
            self->memo.flags = 0;
            run_tick(&tick, work->run, work->phases);
        }
        if (alive && work->plans && self->def.solid) {
            amble_crowd_enter(world, index);
        }
        if (moves && world->population->solid_count > 0) {
            world->grid.next_entries.items[index] = alive ? grid_entry_of(self) : (grid_entry){0};
        }
    }
}

static void pair_batch(void *context, uint32_t batch) {
    amble_pairs_find(((const pass *)context)->world, batch);
}

/* Returns whether any have been forced together. */
static bool find_pairs(amble_world *world, bool *complete) {
    amble_pairs_prepare(world);
    run_batches(pair_batch, &(pass){.world = world});
    bool forced = false;
    for (uint32_t i = 0; i < world->population->batches.count; i++) {
        forced |= world->crowd->batches.items[i].forced;
        *complete &= !world->crowd->batches.items[i].overflowed;
    }
    return forced;
}

bool amble_batches_plan(amble_world *world, phases_fn run, uint32_t phases) {
    run_batches(tick_batch, &(pass){world, run, phases, true, false});
    bool complete = true;
    if (find_pairs(world, &complete)) {
        amble_make_room_in_crowd(world);
        find_pairs(world, &complete);
    }
    complete &= amble_crowd_link(world);
    return amble_crowd_solve(world) && complete;
}

void amble_batches_tick(amble_world *world, phases_fn run, uint32_t phases, bool in_crowd) {
    run_batches(tick_batch, &(pass){world, run, phases, false, in_crowd});
    if (phases & PHASE_MOVE) {
        world->population->stepping = false;
        if (world->population->solid_count > 0) {
            amble_grid_advance(&world->grid);
        }
    }
}
