/* A crowd's storage: its members' plans, and which pairs each is in. */
#include "character/tick.h"

/* Room set aside for each character, so that ordinary play never has to grow a list. */
enum { RESERVED_LINKS = 4, RESERVED_PRESSED = 2 };

/* NOLINTBEGIN(bugprone-sizeof-expression): the items of two lists are pointers. */
bool amble_crowd_reserve(crowd_state *crowd, allocator *memory, uint32_t count) {
    return amble_memory_reserve(memory, &crowd->plans, &crowd->plan_capacity, count,
                                sizeof *crowd->plans) &&
           amble_memory_reserve(memory, &crowd->first_links, &crowd->first_link_capacity, count + 1,
                                sizeof *crowd->first_links) &&
           amble_pair_grid_reserve(&crowd->grid, memory, count) &&
           LIST_RESERVE(memory, crowd->links, RESERVED_LINKS * count) &&
           LIST_RESERVE(memory, crowd->pressed, RESERVED_PRESSED * count) &&
           LIST_RESERVE(memory, crowd->pushed, count);
}

static bool reserve_links(crowd_state *crowd, allocator *memory, uint64_t count) {
    return count <= UINT32_MAX && LIST_RESERVE(memory, crowd->links, (uint32_t)count);
}
/* NOLINTEND(bugprone-sizeof-expression) */

void amble_crowd_free(crowd_state *crowd, allocator *memory) {
    void *arrays[] = {crowd->plans, crowd->first_links, (void *)crowd->links.items,
                      (void *)crowd->pressed.items, crowd->pushed.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        amble_memory_free(memory, arrays[i]);
    }
    amble_pair_grid_free(&crowd->grid, memory);
}

void amble_crowd_enter(crowd_state *crowd, uint32_t index, const character *self,
                       pair_grid_tally *tally) {
    crowd_plan *plan = &crowd->plans[index];
    const character_state *state = &self->state;
    bool ticks = self->in_world_step;
    bool standing = is_standing(state);
    vec3 wish = ticks ? self->memo.displacement : VEC3_ZERO;
    if (state->jam_time > 0.0 && standing) {
        wish = amble_crowd_jostle(&state->stance, state->jam_time, wish);
    }
    plan->solved = plan->wish = wish;
    plan->inverse_mass = ticks ? 1.0 / self->def.mass : 0.0;
    plan->pressed_count = 0;
    plan->solid = self->def.solid != 0;
    plan->hurled = !standing || state->control < 1.0;
    plan->ground_normal = standing ? state->stance.ground.normal : VEC3_ZERO;
    plan->correction[0] = plan->correction[1] = plan->correction[2] = 0;
    plan->travel =
        ticks ? sqrt(max_of(vec3_length_squared(wish), self->memo.last_travel_squared)) : -1.0;
    plan->skin = self->def.skin;
    plan->capsule = stance_capsule(&state->stance);
    plan->layers = self->def.layers;
    plan->user_data = self->def.user_data;
    plan->mask = self->def.mask;
    plan->knockback_speed = self->def.knockback_speed;
    plan->restitution = self->def.restitution;
    plan->carrier = carrier_of(self);
    if (plan->solid) {
        pair_grid_enter(&crowd->grid, index, &plan->capsule,
                        max_of(plan->travel, 0.0) + 0.5 * PAIR_MARGIN, tally);
    } else {
        pair_grid_leave(&crowd->grid, index);
    }
}

bool amble_crowd_link(amble_world *world) {
    population *all = world->population;
    crowd_state *crowd = &all->crowd;
    uint32_t *firsts = crowd->first_links;
    uint64_t count = 0;
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        count += 2 * (uint64_t)all->batches.items[batch].pairs.count;
    }
    bool complete = reserve_links(crowd, world_memory(world), count);
    uint32_t room = crowd->links.capacity / 2;
    memset(firsts, 0, (all->slots.all.count + 1) * sizeof *firsts);
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        tick_output *out = &all->batches.items[batch];
        out->pairs.count = out->pairs.count < room ? out->pairs.count : room;
        room -= out->pairs.count;
        for (uint32_t i = 0; i < out->pairs.count; i++) {
            firsts[out->pairs.items[i].members[0]]++;
            firsts[out->pairs.items[i].members[1]]++;
        }
    }
    for (uint32_t index = 0, end = 0; index <= all->slots.all.count; index++) {
        firsts[index] = end += firsts[index];
    }
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        const tick_output *out = &all->batches.items[batch];
        for (uint32_t i = 0; i < out->pairs.count; i++) {
            crowd_pair *pair = &out->pairs.items[i];
            crowd->links.items[--firsts[pair->members[0]]] = pair;
            crowd->links.items[--firsts[pair->members[1]]] = pair;
        }
    }
    return complete;
}
