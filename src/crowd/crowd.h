/* Characters against characters.
 *
 * Once every character knows how it wants to move, near pairs are found and their wishes are
 * reconciled by mass. Each pair then shares out the room between them as a plane for each, so
 * neither can enter the other whatever the world does to their moves, in any order or at once.
 *
 * This file stores the plans, and which pairs each is in. */
#ifndef AMBLE_CROWD_CROWD_H
#define AMBLE_CROWD_CROWD_H

#include "crowd/plan.h"

typedef struct crowd_pair {
    vec3 normal;          /* from the second to the first */
    double least_parting; /* m that they must move apart along the normal; usually negative */
    double softness;      /* m that they part for a unit of push; 0 if one stays put */
    double push;          /* kg m */
    uint32_t members[2];
    bool pressed;
    bool may_sink;   /* its planes are not sure to keep the two apart */
    float yields[2]; /* the share of its mobility that each has against the other */
    double gap;
    double closing_speed;
    vec3 point;
} crowd_pair;

/* What one batch of characters adds. */
typedef struct crowd_batch {
    _Alignas(64) /* threads fill neighbouring ones */
        LIST_OF(crowd_pair) pairs;
    grid_tally tally;
    vec3 carry_sum;
    float longest_travel; /* m */
    uint32_t strays;      /* a bit for each that has ended the step far from its mark */
    uint32_t recovered;   /* and for each that had to get out of the world after its move */
    bool carried;         /* a body has moved some of them */
    bool forced;          /* some pair has been forced together */
    bool heaped;          /* some character has given up its search for pairs */
    bool may_sink;        /* some of its pairs */
    bool outgrown;        /* some character has left its berth */
    bool overflowed;
} crowd_batch;

typedef enum stuck_state {
    NOT_STUCK,
    MAY_BE_STUCK, /* a move may have ended with it deep in another */
    STUCK         /* it found no room */
} stuck_state;

/* For making room. */
typedef struct crowd_shove {
    uint32_t round;
    float push; /* m; the longest that bodies gave to any from whom it was handed on */
    uint8_t count;
    bool queued, seed;
    uint8_t stuck; /* a stuck_state; it outlasts the round */
} crowd_shove;

typedef struct crowd_state {
    /* By character. The links have one more, for the end. */
    LIST_OF(crowd_plan) plans;
    LIST_OF(uint32_t) first_links;
    LIST_OF(crowd_shove) shoves;
    uint32_t shove_round;
    bool any_stuck;
    uint32_t berth_age;  /* steps that the berths have lasted */
    uint32_t berth_wait; /* steps until they are tried again */

    LIST_OF(crowd_batch) batches;
    LIST_OF(crowd_pair *) links;   /* each character's pairs in turn */
    LIST_OF(crowd_pair *) pressed; /* the pairs that the solver is working on */
    LIST_OF(uint32_t) pushed;      /* their members, or those who are making room */
} crowd_state;

/* In the latest round of making room. */
ALWAYS_INLINE bool was_shoved(const crowd_state *crowd, uint32_t index) {
    return crowd->shoves.items[index].round == crowd->shove_round &&
           crowd->shoves.items[index].count > 0;
}

static inline void mark_stuck(crowd_state *crowd, uint32_t index, stuck_state how) {
    uint8_t *stuck = &crowd->shoves.items[index].stuck;
    *stuck = how > *stuck ? (uint8_t)how : *stuck;
    crowd->any_stuck = true;
}

/* The pairs that one character is in. */
typedef struct crowd_links {
    crowd_pair *const *pairs;
    uint32_t count;
} crowd_links;

ALWAYS_INLINE crowd_links crowd_links_of(const crowd_state *crowd, uint32_t index) {
    uint32_t first = crowd->first_links.items[index];
    return (crowd_links){&crowd->links.items[first], crowd->first_links.items[index + 1] - first};
}

/* Metres by which their plans so far run into each other. */
static inline double crowd_shortfall(const crowd_pair *pair, const crowd_plan *first,
                                     const crowd_plan *second) {
    return pair->least_parting - vec3_dot(pair->normal, vec3_sub(first->solved, second->solved));
}

/* Two that stand one above the other do not count, as they cannot be parted along their ground. */
static inline bool crowd_is_pressing(const crowd_pair *pair, const crowd_plan *first,
                                     const crowd_plan *second) {
    return pair->softness > 0.05 * min_of(first->inverse_mass, second->inverse_mass) + 1e-12 &&
           crowd_shortfall(pair, first, second) > 1e-9;
}

/* How a unit of push along `normal` moves the member on that side. */
static inline vec3 pair_mobility(const crowd_pair *pair, int side, const crowd_plan *plan,
                                 vec3 normal) {
    return vec3_scale(plan_mobility(plan, normal), pair->yields[side]);
}

static inline int crowd_side_of(const crowd_pair *pair, uint32_t index) {
    return pair->members[1] == index;
}

/* Makes room for the indices below `count`. */
bool amble_crowd_reserve(crowd_state *crowd, allocator *memory, uint32_t count);
void amble_crowd_free(crowd_state *crowd, allocator *memory);

ALWAYS_INLINE void clear_batch(crowd_batch *batch) {
    batch->tally = (grid_tally){0};
    batch->carry_sum = VEC3_ZERO;
    batch->longest_travel = 0.0f;
    batch->carried = batch->outgrown = batch->overflowed = false;
}

/* Notes what a solid character means to do in this world step. */
void amble_crowd_enter(amble_world *world, uint32_t index);

/* Files the pairs that were found under their members. False if memory ran out for them. */
bool amble_crowd_link(amble_world *world);

#endif
