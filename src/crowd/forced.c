#include "crowd/forced.h"

#include "base/sorting.h"
#include "character/frame.h"
#include "character/place.h"
#include "crowd/room.h"

/* A push goes down a row and, if it meets a wall, comes back. One that has been shoved this often
 * has nowhere to go. */
enum { MOST_SHOVES = 12, MOST_NEAR = 32 };

/* The least share of a way along a wall that must lead away from the other character. */
#define LEAST_SLANT 0.05

double amble_forced_depth(const crowd_plan *a, const crowd_plan *b, vec3 *normal) {
    /* The way out of a crush is no motion that others could be struck by. */
    vec3 motion = a->crushed || b->crushed ? VEC3_ZERO : vec3_sub(a->carry, b->carry);
    capsule_shape start = a->capsule;
    start.center = vec3_sub(start.center, motion);
    capsule_contact before = capsule_touch(&start, &b->capsule);
    capsule_contact hit = before;
    /* An overlap that they were put in is the solver's to ease, unless they were crushed into it.
     */
    bool put_there = before.gap < -CRUSHING_OVERLAP && !a->crushed && !b->crushed;
    double least_gap = put_there ? before.gap : -ALLOWED_OVERLAP;
    const double tolerance = 0.25 * (CRUSHING_OVERLAP - ALLOWED_OVERLAP);
    if (before.gap >= least_gap &&
        !capsule_sweep(&start, &b->capsule, motion, least_gap, tolerance, &hit)) {
        return 0.0;
    }

    *normal = vec3_is_zero(hit.normal) ? vec3_perpendicular(a->capsule.axis) : hit.normal;
    double depth = least_gap - hit.gap - vec3_dot(*normal, motion) * (1.0 - hit.time);
    return depth > tolerance ? depth : 0.0;
}

static crowd_shove *shove_record(const room_making *room, uint32_t index) {
    crowd_state *crowd = room->world->crowd;
    crowd_shove *record = &crowd->shoves.items[index];
    if (record->round != crowd->shove_round) {
        *record = (crowd_shove){.round = crowd->shove_round, .stuck = record->stuck};
    }
    return record;
}

static void enqueue(room_making *room, uint32_t index) {
    crowd_shove *record = shove_record(room, index);
    if (!record->queued) {
        record->queued = true;
        room->world->crowd->pushed
            .items[(room->first + room->count++) % character_slot_count(room->world)] = index;
    }
}

static uint32_t dequeue(room_making *room) {
    uint32_t index = room->world->crowd->pushed.items[room->first];
    room->first = (room->first + 1) % character_slot_count(room->world);
    room->count--;
    shove_record(room, index)->queued = false;
    return index;
}

static bool is_movable(const room_making *room, const crowd_plan *plan) {
    return !plan->behind && (room->alone || plan_moves(plan));
}

static bool can_be_shoved(const room_making *room, uint32_t index, const crowd_plan *plan) {
    return is_movable(room, plan) && shove_record(room, index)->count < MOST_SHOVES;
}

static void note_pushed(const room_making *room, uint32_t index, double push) {
    crowd_shove *record = shove_record(room, index);
    record->push = (float)max_of(record->push, push);
}

/* How far bodies have pushed one into the other. */
static double push_between(const crowd_plan *a, const crowd_plan *b, double depth) {
    return a->crushed || b->crushed ? 0.0 : depth + SHOVE_MARGIN;
}

static void shove(room_making *room, uint32_t index, uint32_t by, vec3 normal, double depth) {
    tick_context tick;
    prepare_errand(&tick, room->world, index);
    character_state *state = tick.state;
    vec3 from = state->stance.foot;
    vec3 way = vec3_scale(normal, depth + SHOVE_MARGIN);
    if (state->stance.ground.state == AMBLE_GROUND_STABLE) {
        vec3 level = vec3_flatten(normal, state->stance.ground.normal);
        way = vec3_scale(level, (depth + SHOVE_MARGIN) / max_of(vec3_length_squared(level), 0.1));
    }
    ground_contact ground = state->stance.ground;
    amble_nudge(&tick, way);
    /* A slanted wall turns most of a shove aside, so it goes on that way for the rest. */
    vec3 moved = vec3_sub(state->stance.foot, from);
    double given = vec3_dot(moved, normal);
    if (given < depth && given > LEAST_SLANT * vec3_length(moved) + SAME_MOTION) {
        amble_nudge(&tick, vec3_limit(vec3_scale(moved, (depth + SHOVE_MARGIN - given) / given),
                                      state->stance.radius));
    }
    if (collider_is_character(ground.collider) && !is_grounded(state)) {
        /* A nudge sees no characters; its move will find out whether it still stands on one. */
        state->stance.ground = ground;
        amble_follow_ground_change(&tick);
    }
    /* What it is owed becomes speed, so walls and slants must not make more of that than bodies
     * gave. */
    note_pushed(room, index, shove_record(room, by)->push);
    double most_owed = max_of(vec3_length(tick.memo->owed), shove_record(room, index)->push);
    amble_note_displaced(&tick, from);
    tick.memo->owed = vec3_limit(tick.memo->owed, most_owed);
    shove_record(room, index)->count++;
    enqueue(room, index);
    mark_stuck(room->world->crowd, index, MAY_BE_STUCK);
}

/* The last resort. */
static bool squeeze_out(room_making *room, uint32_t index, const crowd_plan *plan) {
    if (!is_movable(room, plan) || shove_record(room, index)->count > MOST_SHOVES) {
        return false;
    }
    shove_record(room, index)->count++;
    tick_context tick;
    prepare_errand(&tick, room->world, index);
    amble_find_enclosing(room, &tick);
    return amble_slip_out(&tick);
}

typedef struct near_list {
    uint32_t count;
    uint32_t indices[MOST_NEAR]; /* the lowest, in order */
    const room_making *room;
    uint32_t holder;
    const crowd_plan *plan;
} near_list;

static double depth_in_holder(const near_list *list, uint32_t index, crowd_plan *other,
                              vec3 *normal) {
    *other = amble_plan_of(list->room, index);
    return index != list->holder && !comes_later(list->room, other) &&
                   plans_collide(list->plan, list->holder, other, index) &&
                   may_be_forced(other, list->plan)
               ? amble_forced_depth(other, list->plan, normal)
               : 0.0;
}

static void note_near(void *context, uint32_t index) {
    near_list *list = context;
    crowd_plan other;
    vec3 normal;
    if (depth_in_holder(list, index, &other, &normal) > 0.0) {
        list->count = insert_sorted(list->indices, list->count, MOST_NEAR, index);
    }
}

/* Whoever was shoved last holds their place, and the others give way. One that a wall has stopped
 * thus sends the push back. */
static void clear_around(room_making *room, uint32_t holder) {
    crowd_plan own = amble_plan_of(room, holder);
    near_list list = {.room = room, .holder = holder, .plan = &own};
    bounds box = search_box(room, &own);
    amble_grid_visit(&room->world->grid, &box, note_near, &list);
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t index = list.indices[i];
        crowd_plan other;
        vec3 normal;
        double depth = depth_in_holder(&list, index, &other, &normal);
        if (depth == 0.0) {
            continue;
        }
        /* One that ticks alone moves others only once it has tried to give way itself. */
        bool yields = room->alone && shove_record(room, room->alone->index)->count == 0;
        if (yields) {
            note_pushed(room, holder, push_between(&own, &other, depth));
        }
        if (!yields && can_be_shoved(room, index, &other)) {
            shove(room, index, holder, normal, depth);
        } else if (can_be_shoved(room, holder, &own)) {
            shove(room, holder, index, vec3_negate(normal), depth);
            return;
        } else if (squeeze_out(room, holder, &own)) {
            return;
        } else if (!squeeze_out(room, index, &other)) {
            mark_stuck(room->world->crowd, holder, STUCK);
            mark_stuck(room->world->crowd, index, STUCK);
        }
    }
}

static void make_room(room_making *room) {
    while (room->count > 0) {
        clear_around(room, dequeue(room));
    }
}

double amble_make_room_in_crowd(amble_world *world) {
    crowd_state *crowd = world->crowd;
    room_making room = {.world = world, .reach = PAIR_MARGIN};
    crowd->shove_round++;
    for (uint32_t batch = 0; batch < world->population->batches.count; batch++) {
        const crowd_batch *found = &crowd->batches.items[batch];
        for (uint32_t i = 0; found->forced && i < found->pairs.count; i++) {
            const uint32_t *members = found->pairs.items[i].members;
            const crowd_plan *first = &crowd->plans.items[members[0]];
            const crowd_plan *second = &crowd->plans.items[members[1]];
            vec3 normal;
            double depth =
                may_be_forced(first, second) ? amble_forced_depth(first, second, &normal) : 0.0;
            if (depth > 0.0) {
                room.reach = max_of(
                    room.reach, 3.0 * depth + vec3_length(vec3_sub(first->carry, second->carry)));
                for (int side = 0; side < 2; side++) {
                    shove_record(&room, members[side])->seed = true;
                    note_pushed(&room, members[side], push_between(first, second, depth));
                }
            }
        }
    }
    /* By index, since the order of the pairs depends on where the cells of the grid fall. */
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        if (shove_record(&room, i)->seed && is_ticking(&room, i)) {
            enqueue(&room, i);
        }
    }
    make_room(&room);
    double furthest = 0.0;
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        if (was_shoved(crowd, i)) {
            vec3 from = crowd->plans.items[i].capsule.center;
            /* Its spot in the grid must stay as it was sorted. */
            crowd->plans.items[i] = amble_plan_of(&room, i);
            crowd->plans.items[i].shoved = true;
            furthest =
                max_of(furthest, vec3_length(vec3_sub(crowd->plans.items[i].capsule.center, from)));
        }
    }
    return furthest;
}

void amble_make_room_for(tick_context *tick) {
    room_making room = {.world = tick->world, .alone = tick, .reach = tick->state->stance.radius};
    tick->world->crowd->shove_round++;
    enqueue(&room, tick->index);
    make_room(&room);
}
