/* What making room and judging crushes share: who is round a character, and its way out. */
#ifndef AMBLE_CROWD_ROOM_H
#define AMBLE_CROWD_ROOM_H

#include "character/tick.h"
#include "crowd/crowd.h"

/* m. A shove goes this much further than it must, so that a pack settles in a few rounds. */
#define SHOVE_MARGIN 0.002

typedef struct room_making {
    amble_world *world;
    tick_context *alone;   /* null in a world step */
    double reach;          /* m; no two that are forced together have come further than this */
    uint32_t first, count; /* of the queue, which is a ring in the crowd's `pushed` */
    bool all_have_moved;
} room_making;

static inline bool is_ticking(const room_making *room, uint32_t index) {
    return !room->all_have_moved && (room->alone ? index == room->alone->index
                                                 : character_at(room->world, index)->in_world_step);
}

crowd_plan amble_plan_of(const room_making *room, uint32_t index);

/* One whose own tick is still to come gives way then. In a world step, that is no manual one. */
static inline bool comes_later(const room_making *room, const crowd_plan *plan) {
    return room->alone ? plan->behind : plan->waits;
}

/* The grid has some where they were before the step. */
static inline bounds search_box(const room_making *room, const crowd_plan *plan) {
    return bounds_sweep(capsule_bounds(&plan->capsule, room->reach), vec3_negate(plan->carry));
}

void amble_note_displaced(const tick_context *tick, vec3 from);

/* Gives its motor those around it, the deepest first. */
void amble_find_enclosing(const room_making *room, tick_context *tick);

#define TOO_DEEP (ALLOWED_OVERLAP + SHOVE_MARGIN)

/* How many it is too deep in. Its motor is given all who are round it. */
uint32_t amble_count_crushers(const room_making *room, tick_context *tick, uint32_t index);

static inline uint32_t crusher_of(const tick_context *tick, uint32_t rank) {
    return collider_index(tick->motor.neighbors.items[rank].collider);
}

/* Takes the shortest way, in any direction, out of the world and of those at once. */
bool amble_slip_out(tick_context *tick);

#endif
