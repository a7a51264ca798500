#include "crowd/crowd.h"

/* Room set aside for each character, so that ordinary play never has to grow a list. */
enum { RESERVED_PAIRS = 1, RESERVED_LINKS = 2 * RESERVED_PAIRS };

/* NOLINTBEGIN(bugprone-sizeof-expression): the items of two lists are pointers. */
bool amble_crowd_reserve(crowd_state *crowd, allocator *memory, uint32_t count) {
    uint32_t batch = (count - 1) / BATCH_SIZE;
    return LIST_RESERVE(memory, crowd->plans, count) &&
           LIST_RESERVE(memory, crowd->first_links, count + 1) &&
           LIST_RESERVE(memory, crowd->shoves, count) &&
           LIST_RESERVE(memory, crowd->batches, batch + 1) &&
           LIST_RESERVE(memory, crowd->batches.items[batch].pairs, RESERVED_PAIRS * BATCH_SIZE) &&
           LIST_RESERVE(memory, crowd->links, RESERVED_LINKS * count) &&
           LIST_RESERVE(memory, crowd->pressed, RESERVED_PAIRS * count) &&
           LIST_RESERVE(memory, crowd->pushed, count);
}

static bool reserve_links(crowd_state *crowd, allocator *memory, uint64_t count) {
    return count <= UINT32_MAX && LIST_RESERVE(memory, crowd->links, (uint32_t)count);
}
/* NOLINTEND(bugprone-sizeof-expression) */

void amble_crowd_free(crowd_state *crowd, allocator *memory) {
    for (uint32_t i = 0; i < crowd->batches.capacity; i++) {
        amble_memory_free(memory, crowd->batches.items[i].pairs.items);
    }
    void *arrays[] = {crowd->plans.items,         crowd->first_links.items,
                      crowd->shoves.items,        crowd->batches.items,
                      (void *)crowd->links.items, (void *)crowd->pressed.items,
                      crowd->pushed.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        amble_memory_free(memory, arrays[i]);
    }
}

void amble_crowd_enter(amble_world *world, uint32_t index) {
    const character *self = character_at(world, index);
    crowd_plan *plan = &world->crowd->plans.items[index];
    crowd_batch *batch = &world->crowd->batches.items[index / BATCH_SIZE];
    amble_plan_describe(plan, world, self, &self->state, self->in_world_step ? &self->memo : NULL);
    grid_enter(&world->grid, index, &plan->capsule, reach_of(plan, 0.0), 0.5 * plan->stride,
               &batch->tally);
    batch->longest_travel =
        plan->travel > batch->longest_travel ? plan->travel : batch->longest_travel;
    if (!vec3_is_zero(plan->carry)) {
        batch->tally.lag = max_of(batch->tally.lag, vec3_largest(plan->carry));
        batch->carry_sum = vec3_add(batch->carry_sum, plan->carry);
        batch->carried |= !plan->waits;
    }
}

bool amble_crowd_link(amble_world *world) {
    crowd_state *crowd = world->crowd;
    uint32_t batch_count = world->population->batches.count;
    uint32_t *firsts = crowd->first_links.items;
    uint64_t count = 0;
    for (uint32_t batch = 0; batch < batch_count; batch++) {
        count += 2 * (uint64_t)crowd->batches.items[batch].pairs.count;
    }
    bool complete = reserve_links(crowd, world_memory(world), count);
    uint32_t room = crowd->links.capacity / 2;
    memset(firsts, 0, (character_slot_count(world) + 1) * sizeof *firsts);
    for (uint32_t batch = 0; batch < batch_count; batch++) {
        crowd_batch *found = &crowd->batches.items[batch];
        found->pairs.count = found->pairs.count < room ? found->pairs.count : room;
        room -= found->pairs.count;
        for (uint32_t i = 0; i < found->pairs.count; i++) {
            firsts[found->pairs.items[i].members[0]]++;
            firsts[found->pairs.items[i].members[1]]++;
        }
    }
    for (uint32_t index = 0, end = 0; index <= character_slot_count(world); index++) {
        firsts[index] = end += firsts[index];
    }
    for (uint32_t batch = 0; batch < batch_count; batch++) {
        const crowd_batch *found = &crowd->batches.items[batch];
        for (uint32_t i = 0; i < found->pairs.count; i++) {
            crowd_pair *pair = &found->pairs.items[i];
            crowd->links.items[--firsts[pair->members[0]]] = pair;
            crowd->links.items[--firsts[pair->members[1]]] = pair;
        }
    }
    return complete;
}
