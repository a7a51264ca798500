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

static uint32_t carrier_of(const character *self) {
    uint32_t party = self->state.stance.ground.party;
    return party_is_character(party) ? party_index(party) : NO_INDEX;
}

static void write_plan(crowd_plan *plan, const character *self, bool ticks) {
    const character_state *state = &self->state;
    bool standing = is_standing(state);
    plan->capsule = stance_capsule(&state->stance);
    plan->wish = ticks ? self->memo.displacement : VEC3_ZERO;
    if (state->jam_time > 0.0 && standing) {
        plan->wish = amble_crowd_jostle(&state->stance, state->jam_time, plan->wish);
    }
    plan->solved = plan->wish;
    plan->travel =
        ticks ? sqrt(max_of(vec3_length_squared(plan->wish), self->memo.last_travel_squared))
              : -1.0;
    plan->knockback_speed = self->def.knockback_speed;
    plan->restitution = self->def.restitution;
    plan->ground_normal = standing ? state->stance.ground.normal : VEC3_ZERO;
    plan->correction[0] = plan->correction[1] = plan->correction[2] = 0;
    plan->inverse_mass = ticks ? 1.0 / self->def.mass : 0.0;
    plan->skin = self->def.skin;
    plan->layers = self->def.layers;
    plan->mask = self->def.mask;
    plan->pairs = NULL;
    plan->pressed_count = 0;
    plan->carrier = carrier_of(self);
    plan->solid = self->def.solid != 0;
    plan->hurled = !standing || state->control < 1.0;
}

ALWAYS_INLINE void prefetch_bytes(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += 64) {
        prefetch((const unsigned char *)start + at);
    }
}

/* In a big world no character is still in cache from the last step. This asks for the parts that a
 * tick touches: of the next character, and of the one after so as to know its triangles' count. */
ALWAYS_INLINE void prefetch_ahead(const character *self, bool moves) {
    const character *next = self + 1;
    prefetch_bytes(next, offsetof(character, state.pending_impulse));
    prefetch_bytes(&next->memo, offsetof(tick_memo, shifts));
    prefetch_bytes(&next->near, offsetof(surroundings, cuts[0].clusters));
    if (moves) {
        uint32_t blocks = next->near.cuts[0].block_count;
        prefetch_bytes(next->near.gathered,
                       blocks <= CUT_BLOCKS ? blocks * sizeof(triangle_block) : 0);
        prefetch(&(next + 1)->near.cuts[0].block_count);
    }
}

ALWAYS_INLINE void prefetch_pairs(const crowd_plan *plan, const crowd_plan *plans) {
    const crowd_pair *pair = plan->pairs;
    if (pair) {
        prefetch(&plans[pair->members[0]].solved);
        prefetch(&plans[pair->members[1]].solved);
        prefetch(pair->next[0]);
        prefetch(pair->next[1]);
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
        character *self = &all->characters[index];
        if (all->slots.all.count > CHARACTERS_IN_CACHE && index + 2 < all->slots.all.count) {
            if (work->stages == PASS_FINISH && work->others == COMPANY_CROWD) {
                prefetch_pairs(&all->plans[index + 1], all->plans);
                prefetch(all->plans[index + 2].pairs);
            }
            prefetch_ahead(self,
                           (work->stages & PASS_FINISH) && !vec3_is_zero(self->state.velocity));
        }
        if (work->stages & PASS_BEGIN) {
            self->state.flags &= ~(uint32_t)STATE_RODE;
            self->waits_for_carrier = !self->def.manual && carrier_of(self) != NO_INDEX;
            self->in_world_step = !self->def.manual && !self->waits_for_carrier;
            out->has_riders |= self->waits_for_carrier;
        }
        if (self->in_world_step) {
            tick_character(work, index, out);
        }
        if (work->others == COMPANY_CROWD && work->stages != PASS_FINISH) {
            write_plan(&all->plans[index], self, self->in_world_step);
        } else if (work->stages & PASS_FINISH) {
            all->plans[index].solid = self->def.solid != 0;
            if (self->def.solid) {
                all->plans[index].capsule = stance_capsule(&self->state.stance);
            }
        }
    }
}

static void pair_batch(void *context, uint32_t batch) {
    const pass *work = context;
    population *all = work->world->population;
    for (uint32_t index = batch * BATCH_SIZE, end = batch_end(all, batch); index < end; index++) {
        amble_crowd_find_pairs(work->world, index, &all->batches.items[batch]);
    }
}

static void update_grid(population *all) {
    for (uint32_t i = 0; all->solid_count > 0 && i < all->slots.all.count; i++) {
        const crowd_plan *plan = &all->plans[i];
        if (plan->solid) {
            amble_grid_put(&all->grid, i, &plan->capsule);
            all->grid.entries[i].travel = plan->travel;
        }
    }
}

/* Those who stand on others tick last, from the bottom of each stack up. */
static void tick_riders(amble_world *world) {
    population *all = world->population;
    bool waiting = true;
    for (int level = 0; waiting && level <= TALLEST_STACK; level++) {
        waiting = false;
        for (uint32_t batch = 0; batch < all->batches.count; batch++) {
            outbox *out = &all->batches.items[batch];
            for (uint32_t index = batch * BATCH_SIZE;
                 out->has_riders && index < batch_end(all, batch); index++) {
                character *self = &all->characters[index];
                if (!slots_in_use(&all->slots, index) || !self->waits_for_carrier) {
                    continue;
                }
                uint32_t carrier = carrier_of(self);
                if (level < TALLEST_STACK && party_is_alive(world, self->state.frame_body) &&
                    carrier != NO_INDEX && all->characters[carrier].waits_for_carrier) {
                    waiting = true;
                    continue;
                }
                self->waits_for_carrier = false;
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
        out->overflowed = out->has_riders = false;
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
        update_grid(all);
        run_batches(world, pair_batch, &(pass){.world = world});
        complete = amble_crowd_solve(world);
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
