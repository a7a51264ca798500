#include "crowd/crush.h"

#include "character/events.h"
#include "crowd/retreat.h"

static bool is_too_deep(const capsule_shape *one, const capsule_shape *other) {
    return capsule_touch(one, other).gap < -TOO_DEEP;
}

static bool is_deep_in_a_neighbor(const tick_context *tick) {
    const neighbor_list *around = &tick->motor.neighbors;
    capsule_shape own = stance_capsule(&tick->state->stance);
    for (uint32_t i = 0; i < around->count; i++) {
        if (is_too_deep(&own, &around->items[i].capsule)) {
            return true;
        }
    }
    return false;
}

void amble_check_move(const tick_context *tick) {
    crowd_state *crowd = tick->world->crowd;
    if (!tick->out || !tick->self->def.solid) {
        return;
    }
    if (tick->in_crowd) {
        crowd->batches.items[tick->index / BATCH_SIZE].recovered |= 1u << tick->index % BATCH_SIZE;
    } else if (!tick->in_batch && (tick->motor.worn || is_deep_in_a_neighbor(tick))) {
        mark_stuck(crowd, tick->index, MAY_BE_STUCK);
    }
}

void amble_sift_pairs(const amble_world *world, crowd_batch *batch) {
    const grid_entry *entries = world->grid.entries.items;
    batch->may_sink = false;
    for (uint32_t i = 0; i < batch->pairs.count; i++) {
        crowd_pair *pair = &batch->pairs.items[i];
        pair->may_sink = pair->may_sink && is_too_deep(&entries[pair->members[0]].capsule,
                                                       &entries[pair->members[1]].capsule);
        batch->may_sink |= pair->may_sink;
    }
}

void amble_check_batch(amble_world *world, uint32_t index) {
    crowd_batch *batch = &world->crowd->batches.items[index];
    for (; batch->recovered; batch->recovered &= batch->recovered - 1) {
        mark_stuck(world->crowd, index * BATCH_SIZE + lowest_bit(batch->recovered), MAY_BE_STUCK);
    }
    for (uint32_t i = 0; batch->may_sink && i < batch->pairs.count; i++) {
        const crowd_pair *pair = &batch->pairs.items[i];
        for (int side = 0; pair->may_sink && side < 2; side++) {
            mark_stuck(world->crowd, pair->members[side], MAY_BE_STUCK);
        }
    }
}

static capsule_shape capsule_before(const character_state *state) {
    stance at = state->stance;
    at.heading = vec3_equal(at.up, state->previous_up) ? state->previous_facing : at.heading;
    return stance_capsule_at(&at, state->previous_foot);
}

/* An overlap that the game made is eased, and is no crush. The other may not have moved since. */
static bool was_put_in(const character_state *own, const character_state *other) {
    capsule_shape start = capsule_before(own);
    capsule_shape others[] = {capsule_before(other), stance_capsule(&other->stance)};
    return !((own->flags | other->flags) & (STATE_CRUSHED | STATE_WAS_CRUSHED)) &&
           max_of(capsule_touch(&start, &others[0]).gap, capsule_touch(&start, &others[1]).gap) <
               -CRUSHING_OVERLAP;
}

static bool is_easing(const tick_context *tick, uint32_t crushers) {
    for (uint32_t i = 0; i < crushers; i++) {
        if (was_put_in(tick->state, &character_at(tick->world, crusher_of(tick, i))->state)) {
            return true;
        }
    }
    return false;
}

/* The crush of one that the world presses has been reported, so it stays where it is. */
static bool gets_free(tick_context *tick) {
    return !(tick->state->flags & STATE_CRUSHED) && amble_slip_out(tick);
}

/* It gives way itself if it can, before those that it has ended in are troubled. */
static void examine(const room_making *room, uint32_t index) {
    tick_context tick;
    uint32_t crushers = amble_count_crushers(room, &tick, index);
    if (crushers == 0 || is_easing(&tick, crushers) || gets_free(&tick)) {
        return;
    }
    uint32_t others[MAX_NEIGHBORS];
    for (uint32_t i = 0; i < crushers; i++) {
        others[i] = crusher_of(&tick, i);
    }
    for (uint32_t i = 0; i < crushers; i++) {
        if (!is_easing(&tick, amble_count_crushers(room, &tick, others[i]))) {
            mark_stuck(room->world->crowd, index, STUCK);
            mark_stuck(room->world->crowd, others[i], STUCK);
        }
    }
}

/* One that has yet to follow the step is judged in its own tick. */
static bool is_marked(const amble_world *world, uint32_t index, stuck_state how) {
    return world->crowd->shoves.items[index].stuck == how &&
           !(character_at(world, index)->state.flags & STATE_BEHIND);
}

/* Each that takes a way out may open another. */
static void free_the_stuck(const room_making *room) {
    for (bool any_freed = true; any_freed;) {
        any_freed = false;
        for (uint32_t i = 0; i < character_slot_count(room->world); i++) {
            tick_context tick;
            if (is_marked(room->world, i, STUCK) && amble_count_crushers(room, &tick, i) > 0 &&
                gets_free(&tick)) {
                room->world->crowd->shoves.items[i].stuck = NOT_STUCK;
                any_freed = true;
            }
        }
    }
}

static void crush(const room_making *room, uint32_t index) {
    amble_world *world = room->world;
    tick_context tick;
    if (amble_count_crushers(room, &tick, index) == 0) {
        return;
    }
    tick.out =
        room->alone ? room->alone->out : &world->population->batches.items[index / BATCH_SIZE];
    if (!(tick.state->flags & (STATE_CRUSHED | STATE_WAS_CRUSHED))) {
        amble_raise_event(&tick, AMBLE_EVENT_CRUSHED,
                          collider_identify(world, tick.motor.neighbors.items[0].collider), NULL);
    }
    wake(tick.self);
    tick.state->flags |= STATE_CRUSHED | STATE_WAS_CRUSHED | STATE_SQUEEZED;
}

void amble_crush_the_stuck(amble_world *world, tick_context *alone) {
    const room_making room = {.world = world, .alone = alone, .all_have_moved = true};
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        if (is_marked(world, i, MAY_BE_STUCK)) {
            examine(&room, i);
        }
    }
    free_the_stuck(&room);
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        tick_context tick;
        if (is_marked(world, i, STUCK) && amble_count_crushers(&room, &tick, i) > 0) {
            amble_retreat(&room, i);
        }
    }
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        if (is_marked(world, i, STUCK)) {
            crush(&room, i);
        }
        world->crowd->shoves.items[i].stuck = NOT_STUCK;
    }
    world->crowd->any_stuck = false;
}
