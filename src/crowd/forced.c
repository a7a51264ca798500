#include "crowd/forced.h"

#include "base/sorting.h"
#include "character/events.h"
#include "character/place.h"

/* A push goes down a row and, if it meets a wall, comes back. One that has been shoved this often
 * has nowhere to go. */
enum { MOST_SHOVES = 12, MOST_NEAR = 32 };

/* m. A shove goes this much further than it must, so that a pack settles in a few rounds. */
#define SHOVE_MARGIN 0.002

/* The least share of a way along a wall that must lead away from the other character. */
#define LEAST_SLANT 0.05

double amble_forced_depth(const crowd_plan *a, const crowd_plan *b, vec3 *normal) {
    vec3 motion = vec3_sub(a->carry, b->carry);
    capsule_shape start = a->capsule;
    start.center = vec3_sub(start.center, motion);
    capsule_contact before = capsule_touch(&start, &b->capsule);
    capsule_contact hit;
    /* An overlap that they were put in is the solver's to ease, unless they were crushed into it.
     */
    bool put_there = before.gap < -CRUSHING_OVERLAP && !a->crushed && !b->crushed;
    double least_gap = put_there ? before.gap : -ALLOWED_OVERLAP;
    const double tolerance = 0.25 * (CRUSHING_OVERLAP - ALLOWED_OVERLAP);
    if (before.gap >= least_gap &&
        !capsule_sweep(&start, &b->capsule, motion, least_gap, tolerance, &hit)) {
        return 0.0;
    }
    hit = before.gap >= least_gap ? hit : before;
    *normal = vec3_is_zero(hit.normal) ? vec3_perpendicular(a->capsule.axis) : hit.normal;
    double depth = least_gap - hit.gap - vec3_dot(*normal, motion) * (1.0 - hit.time);
    return depth > tolerance ? depth : 0.0;
}

typedef struct room_making {
    amble_world *world;
    tick_context *alone;   /* null in a world step */
    double reach;          /* m; no two that are forced together have come further than this */
    uint32_t first, count; /* of the queue, which is a ring in the crowd's `pushed` */
} room_making;

static crowd_shove *shove_record(const room_making *room, uint32_t index) {
    crowd_state *crowd = room->world->crowd;
    crowd_shove *record = &crowd->shoves.items[index];
    if (record->round != crowd->shove_round) {
        *record = (crowd_shove){.round = crowd->shove_round};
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

static bool is_ticking(const room_making *room, uint32_t index) {
    return room->alone ? index == room->alone->index
                       : character_at(room->world, index)->in_world_step;
}

static crowd_plan plan_of(const room_making *room, uint32_t index) {
    const character *self = character_at(room->world, index);
    crowd_plan plan;
    amble_plan_describe(&plan, room->world, self, &self->state,
                        is_ticking(room, index) ? &self->memo : NULL);
    return plan;
}

/* One that is behind is not yet where its plan says. In a world step, those are all who do not
 * tick. */
static bool can_be_shoved(const room_making *room, uint32_t index, const crowd_plan *plan) {
    return !plan->behind && (room->alone || plan_moves(plan)) &&
           shove_record(room, index)->count < MOST_SHOVES;
}

static void shove(room_making *room, uint32_t index, vec3 normal, double depth) {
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
    }
    state->flags |= STATE_UNSETTLED;
    if (tick.memo->begun) {
        tick.memo->owed = vec3_add(tick.memo->owed, vec3_sub(from, state->stance.foot));
    }
    amble_population_track(room->world, index);
    shove_record(room, index)->count++;
    enqueue(room, index);
}

static void crush(const room_making *room, uint32_t index, uint32_t by) {
    tick_context tick;
    prepare_errand(&tick, room->world, index);
    if (tick.memo->begun) {
        tick.memo->crushing_neighbor = COLLIDER_CHARACTER | by;
    } else if (room->alone && !(tick.state->flags & (STATE_CRUSHED | STATE_BEHIND))) {
        tick.state->flags |= STATE_CRUSHED | STATE_SQUEEZED;
        tick.out = room->alone->out;
        amble_raise_event(&tick, AMBLE_EVENT_CRUSHED,
                          collider_identify(room->world, COLLIDER_CHARACTER | by), NULL);
    }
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
    *other = plan_of(list->room, index);
    /* One whose own tick is still to come gives way then. In a world step, that is no manual one.
     */
    bool comes_later =
        other->behind && (list->room->alone || !character_at(list->room->world, index)->def.manual);
    return index != list->holder && !comes_later &&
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
    crowd_plan own = plan_of(room, holder);
    near_list list = {.room = room, .holder = holder, .plan = &own};
    bounds box = bounds_sweep(capsule_bounds(&own.capsule, room->reach), vec3_negate(own.carry));
    amble_grid_visit(&room->world->grid, &box, note_near, &list);
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t index = list.indices[i];
        crowd_plan other;
        vec3 normal;
        double depth = depth_in_holder(&list, index, &other, &normal);
        if (depth == 0.0) {
            continue;
        }
        if (can_be_shoved(room, index, &other)) {
            shove(room, index, normal, depth);
        } else if (can_be_shoved(room, holder, &own)) {
            shove(room, holder, vec3_negate(normal), depth);
            return;
        } else if (capsule_touch(&own.capsule, &other.capsule).gap <
                   -ALLOWED_OVERLAP - SHOVE_MARGIN) {
            crush(room, holder, index);
            crush(room, index, holder);
        }
    }
}

static void make_room(room_making *room) {
    while (room->count > 0) {
        clear_around(room, dequeue(room));
    }
}

void amble_make_room_in_crowd(amble_world *world) {
    crowd_state *crowd = world->crowd;
    room_making room = {.world = world};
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
                shove_record(&room, members[0])->seed = shove_record(&room, members[1])->seed =
                    true;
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
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        if (crowd->shoves.items[i].count > 0) {
            amble_crowd_enter(world, i);
            crowd->batches.items[i / BATCH_SIZE].carried = true;
        }
    }
}

void amble_make_room_for(tick_context *tick) {
    room_making room = {.world = tick->world, .alone = tick, .reach = tick->state->stance.radius};
    tick->world->crowd->shove_round++;
    enqueue(&room, tick->index);
    make_room(&room);
}
