#include "world/riders.h"

#include "base/sorting.h"
#include "character/place.h"
#include "crowd/crush.h"
#include "crowd/member.h"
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
    uint32_t flags = character_at(world, index)->chosen_flags;
    tick_context tick;
    prepare_tick(&tick, world, index, (flags & AMBLE_TICK_REPLAY) ? NULL : out);

    tick.dt = tick.memo->dt = world->dt;
    tick.memo->flags = flags;
    amble_step(world, &tick, ALL_PHASES);
    amble_population_track(world, index);
}

void amble_tick_riders(amble_world *world) {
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
    crush_the_stuck(world, NULL);
}

typedef struct rider_list {
    const amble_world *world;
    uint32_t carrier, count;
    uint32_t indices[MAX_NEIGHBORS];
} rider_list;

static void note_rider(void *context, uint32_t index) {
    rider_list *list = context;
    const character_state *state = &character_at(list->world, index)->state;
    if (carrier_of(state) == list->carrier && !(state->flags & STATE_BEHIND) &&
        collider_is_alive(list->world, state->frame_body)) {
        list->count = insert_sorted(list->indices, list->count, MAX_NEIGHBORS, index);
    }
}

/* Returns how far it got. */
static vec3 take_along(amble_world *world, uint32_t index, vec3 shift) {
    tick_context tick;
    prepare_errand(&tick, world, index);
    stance *at = &tick.state->stance;
    const stance before = *at;
    at->ground.state = AMBLE_GROUND_AIR;
    amble_find_neighbors(&tick, shift);
    amble_nudge(&tick, shift);
    mark_stuck(world->crowd, index, MAY_BE_STUCK);
    vec3 moved = vec3_sub(at->foot, before.foot);
    if (!is_grounded(tick.state)) {
        at->ground = before.ground;
        at->ground.point = vec3_add(before.ground.point, moved);
    }
    tick.state->flags |= STATE_CARRIED | STATE_UNSETTLED;
    tick.memo->checked_revision = 0;
    wake(tick.self);
    amble_population_track(world, index);
    return moved;
}

/* It recurses no deeper than the tallest stack. */
static void carry_stack(amble_world *world, uint32_t carrier, vec3 shift, int level) {
    const character *self = character_at(world, carrier);
    capsule_shape capsule = stance_capsule(&self->state.stance);
    bounds box = bounds_sweep(capsule_bounds(&capsule, capsule.radius), vec3_negate(shift));
    rider_list list = {.world = world, .carrier = carrier};
    amble_grid_visit(&world->grid, &box, note_rider, &list);
    for (uint32_t i = 0; i < list.count && level < TALLEST_STACK; i++) {
        carry_stack(world, list.indices[i], take_along(world, list.indices[i], shift), level + 1);
    }
}

void amble_carry_ticked_riders(amble_world *world, uint32_t carrier) {
    const character *self = character_at(world, carrier);
    vec3 ridden = vec3_from_floats(self->memo.expected_carry); /* by the riders themselves */
    vec3 moved = vec3_sub(self->state.stance.foot, self->state.previous_foot);
    carry_stack(world, carrier, vec3_sub(moved, ridden), 0);
}
