/* A crowd's storage: its members' plans, and which pairs each is in. */
#include "character/tick.h"

/* Room set aside for each character, so that ordinary play never has to grow a list. */
enum { RESERVED_LINKS = 4, RESERVED_PRESSED = 2 };

/* NOLINTBEGIN(bugprone-sizeof-expression): the items of two lists are pointers. */
bool amble_crowd_reserve(crowd *throng, allocator *memory, uint32_t count) {
    return amble_memory_reserve(memory, &throng->plans, &throng->plan_capacity, count,
                                sizeof *throng->plans) &&
           amble_memory_reserve(memory, &throng->first_links, &throng->first_link_capacity,
                                count + 1, sizeof *throng->first_links) &&
           amble_census_reserve(&throng->everyone, memory, count) &&
           LIST_RESERVE(memory, throng->links, RESERVED_LINKS * count) &&
           LIST_RESERVE(memory, throng->pressed, RESERVED_PRESSED * count) &&
           LIST_RESERVE(memory, throng->pushed, count);
}

static bool reserve_links(crowd *throng, allocator *memory, uint64_t count) {
    return count <= UINT32_MAX && LIST_RESERVE(memory, throng->links, (uint32_t)count);
}
/* NOLINTEND(bugprone-sizeof-expression) */

void amble_crowd_free(crowd *throng, allocator *memory) {
    void *arrays[] = {throng->plans, throng->first_links, (void *)throng->links.items,
                      (void *)throng->pressed.items, throng->pushed.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        amble_memory_free(memory, arrays[i]);
    }
    amble_census_free(&throng->everyone, memory);
}

void amble_crowd_enter(crowd *throng, uint32_t index, const character *self, census_tally *tally) {
    crowd_plan *plan = &throng->plans[index];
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
        census_enter(&throng->everyone, index, &plan->capsule,
                     max_of(plan->travel, 0.0) + 0.5 * PAIR_MARGIN, tally);
    } else {
        census_leave(&throng->everyone, index);
    }
}

bool amble_crowd_link(amble_world *world) {
    population *all = world->population;
    crowd *throng = &all->crowd;
    uint32_t *firsts = throng->first_links;
    uint64_t count = 0;
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        count += 2 * (uint64_t)all->batches.items[batch].pairs.count;
    }
    bool complete = reserve_links(throng, world_memory(world), count);
    uint32_t room = throng->links.capacity / 2;
    memset(firsts, 0, (all->slots.all.count + 1) * sizeof *firsts);
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        outbox *out = &all->batches.items[batch];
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
        const outbox *out = &all->batches.items[batch];
        for (uint32_t i = 0; i < out->pairs.count; i++) {
            crowd_pair *pair = &out->pairs.items[i];
            throng->links.items[--firsts[pair->members[0]]] = pair;
            throng->links.items[--firsts[pair->members[1]]] = pair;
        }
    }
    return complete;
}
