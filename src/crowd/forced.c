#include "crowd/forced.h"

#include "base/sorting.h"
#include "character/events.h"
#include "character/frame.h"
#include "character/place.h"
#include "motor/recover.h"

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

typedef struct room_making {
    amble_world *world;
    tick_context *alone;   /* null in a world step */
    double reach;          /* m; no two that are forced together have come further than this */
    uint32_t first, count; /* of the queue, which is a ring in the crowd's `pushed` */
    bool all_have_moved;
} room_making;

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

static bool is_ticking(const room_making *room, uint32_t index) {
    return !room->all_have_moved && (room->alone ? index == room->alone->index
                                                 : character_at(room->world, index)->in_world_step);
}

static crowd_plan plan_of(const room_making *room, uint32_t index) {
    const character *self = character_at(room->world, index);
    crowd_plan plan;
    amble_plan_describe(&plan, room->world, self, &self->state,
                        is_ticking(room, index) ? &self->memo : NULL);
    return plan;
}

/* One whose own tick is still to come gives way then. In a world step, that is no manual one. */
static bool comes_later(const room_making *room, const crowd_plan *plan) {
    return room->alone ? plan->behind : plan->waits;
}

static bool is_movable(const room_making *room, const crowd_plan *plan) {
    return !plan->behind && (room->alone || plan_moves(plan));
}

static bool can_be_shoved(const room_making *room, uint32_t index, const crowd_plan *plan) {
    return is_movable(room, plan) && shove_record(room, index)->count < MOST_SHOVES;
}

/* The grid has some where they were before the step. */
static bounds search_box(const room_making *room, const crowd_plan *plan) {
    return bounds_sweep(capsule_bounds(&plan->capsule, room->reach), vec3_negate(plan->carry));
}

static void note_displaced(const tick_context *tick, vec3 from) {
    tick->state->flags |= STATE_UNSETTLED;
    tick->memo->checked_revision = 0;
    wake(tick->self);
    if (tick->memo->begun) {
        tick->memo->owed = vec3_add(tick->memo->owed, vec3_sub(from, tick->state->stance.foot));
    }
    amble_population_track(tick->world, tick->index);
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
        amble_follow_ground_change(&tick);
    }
    note_displaced(&tick, from);
    shove_record(room, index)->count++;
    enqueue(room, index);
}

typedef struct enclosure {
    const room_making *room;
    tick_context *tick;
    crowd_plan own;
} enclosure;

static void note_enclosing(void *context, uint32_t index) {
    enclosure *around = context;
    crowd_plan other = plan_of(around->room, index);
    if (index != around->tick->index && !comes_later(around->room, &other) &&
        plans_collide(&around->own, around->tick->index, &other, index)) {
        capsule_contact nearest = capsule_touch(&around->own.capsule, &other.capsule);
        neighbor added = {.separation = {nearest.normal, -nearest.gap},
                          .capsule = other.capsule,
                          .collider = COLLIDER_CHARACTER | index,
                          .stays_put = true};
        amble_neighbors_add(&around->tick->motor.neighbors, &added);
    }
}

/* Gives its motor those around it, the deepest first. */
static void find_enclosing(const room_making *room, tick_context *tick) {
    enclosure around = {room, tick, plan_of(room, tick->index)};
    bounds box = search_box(room, &around.own);
    amble_grid_visit(&room->world->grid, &box, note_enclosing, &around);
}

/* The shortest way, in any direction, out of the world and its motor's neighbours at once. */
static bool slip_out(tick_context *tick) {
    vec3 from = tick->state->stance.foot;
    if (!amble_motor_squeeze_out(&tick->motor, SHOVE_MARGIN - ALLOWED_OVERLAP)) {
        return false;
    }
    note_displaced(tick, from);
    return true;
}

/* The last resort. */
static bool squeeze_out(room_making *room, uint32_t index, const crowd_plan *plan) {
    if (!is_movable(room, plan) || shove_record(room, index)->count > MOST_SHOVES) {
        return false;
    }
    shove_record(room, index)->count++;
    tick_context tick;
    prepare_errand(&tick, room->world, index);
    find_enclosing(room, &tick);
    return slip_out(&tick);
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
    crowd_plan own = plan_of(room, holder);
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
        if (!yields && can_be_shoved(room, index, &other)) {
            shove(room, index, normal, depth);
        } else if (can_be_shoved(room, holder, &own)) {
            shove(room, holder, vec3_negate(normal), depth);
            return;
        } else if (squeeze_out(room, holder, &own)) {
            return;
        } else if (!squeeze_out(room, index, &other)) {
            shove_record(room, holder)->stuck = shove_record(room, index)->stuck = true;
            room->world->crowd->any_stuck = true;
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
    double furthest = 0.0;
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        if (was_shoved(crowd, i)) {
            vec3 from = crowd->plans.items[i].capsule.center;
            amble_crowd_enter(world, i);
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

/* The one that it is deepest in, if that is too deep. Its motor is given all who are round it. */
static const neighbor *find_crusher(const room_making *room, tick_context *tick, uint32_t index) {
    if (!shove_record(room, index)->stuck ||
        (character_at(room->world, index)->state.flags & STATE_BEHIND)) {
        return NULL;
    }
    prepare_errand(tick, room->world, index);
    find_enclosing(room, tick);
    const neighbor_list *around = &tick->motor.neighbors;
    return around->count > 0 && around->items[0].separation.offset > ALLOWED_OVERLAP + SHOVE_MARGIN
               ? &around->items[0]
               : NULL;
}

/* The moves may have opened a way out, and each that takes one may open another. */
static void free_the_stuck(const room_making *room) {
    for (bool any_freed = true; any_freed;) {
        any_freed = false;
        for (uint32_t i = 0; i < character_slot_count(room->world); i++) {
            tick_context tick;
            if (find_crusher(room, &tick, i) && !(tick.state->flags & STATE_CRUSHED) &&
                slip_out(&tick)) {
                shove_record(room, i)->stuck = false;
                any_freed = true;
            }
        }
    }
}

void amble_crush_the_stuck(amble_world *world, tick_context *alone) {
    room_making room = {.world = world, .alone = alone, .all_have_moved = true};
    free_the_stuck(&room);
    world->crowd->any_stuck = false;
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        tick_context tick;
        const neighbor *crusher = find_crusher(&room, &tick, i);
        shove_record(&room, i)->stuck = false;
        if (!crusher) {
            continue;
        }
        tick.out = alone ? alone->out : &world->population->batches.items[i / BATCH_SIZE];
        if (!(tick.state->flags & (STATE_CRUSHED | STATE_WAS_CRUSHED))) {
            amble_raise_event(&tick, AMBLE_EVENT_CRUSHED,
                              collider_identify(world, crusher->collider), NULL);
        }
        wake(tick.self);
        tick.state->flags |= STATE_CRUSHED | STATE_WAS_CRUSHED | STATE_SQUEEZED;
    }
}
