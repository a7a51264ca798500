/* Characters against characters in a world step.
 *
 * Once every character knows how it wants to move, near pairs are found and their wishes are
 * reconciled by mass. Each pair then shares out the room between them as a fence for each, so
 * neither can enter the other whatever the world does to their moves, in any order or at once. */
#ifndef AMBLE_CROWD_CROWD_H
#define AMBLE_CROWD_CROWD_H

#include "crowd/pair_grid.h"
#include "motor/motor.h"

typedef struct crowd_pair {
    vec3 normal;          /* from the second to the first */
    double least_parting; /* m that they must move apart along the normal; usually negative */
    double softness;      /* m that they part for a unit of push */
    double push;          /* kg m */
    uint32_t members[2];
    bool pressed;
    double gap;
    double closing_speed;
    vec3 point;
} crowd_pair;

/* In order of use: a neighbour reads the first cache line, and the solver the second too. */
typedef struct crowd_plan {
    _Alignas(64) vec3 wish;
    vec3 solved; /* both are displacements */
    double inverse_mass;
    uint32_t pressed_count;
    bool solid;
    bool hurled; /* it is not moving by its own legs */

    vec3 ground_normal; /* zero unless it is stable, and so can only be pushed along the ground */
    int64_t correction[3]; /* in fixed point, so that the order of its sum cannot show */
    double travel;         /* m that it is likely to move; negative if it will not give way */
    double skin;

    capsule_shape capsule;

    uint64_t layers, mask, user_data;
    double knockback_speed, restitution;
    uint32_t carrier; /* the character that it stands on, or NO_INDEX */
} crowd_plan;

typedef struct crowd_state {
    crowd_plan *plans;     /* by character */
    uint32_t *first_links; /* by character, and one for the end */
    uint32_t plan_capacity, first_link_capacity;
    pair_grid grid;
    LIST_OF(crowd_pair *) links;   /* each character's pairs in turn */
    LIST_OF(crowd_pair *) pressed; /* the pairs that the solver is working on */
    LIST_OF(uint32_t) pushed;      /* their members */
} crowd_state;

/* The pairs that one character is in. */
typedef struct crowd_links {
    crowd_pair *const *pairs;
    uint32_t count;
} crowd_links;

ALWAYS_INLINE crowd_links crowd_links_of(const crowd_state *crowd, uint32_t index) {
    uint32_t first = crowd->first_links[index];
    return (crowd_links){&crowd->links.items[first], crowd->first_links[index + 1] - first};
}

/* Metres that a pressed pair may overlap. The give lets a packed crowd move as one. */
#define ALLOWED_OVERLAP 0.02

/* Only being put there takes two this many metres into each other. */
#define DEEP_OVERLAP (2.0 * ALLOWED_OVERLAP)

/* Metres beyond their own travel within which two are a pair, since a third may push them. */
#define PAIR_MARGIN 0.03

/* How a push along `normal` moves a character. */
static inline vec3 crowd_mobility(const crowd_plan *plan, vec3 normal) {
    return vec3_scale(vec3_flatten(normal, plan->ground_normal), plan->inverse_mass);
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

static inline int crowd_side_of(const crowd_pair *pair, uint32_t index) {
    return pair->members[1] == index;
}

struct character;
struct tick_output;
struct tick_context;

/* Makes room for the indices below `count`. */
bool amble_crowd_reserve(crowd_state *crowd, allocator *memory, uint32_t count);
void amble_crowd_free(crowd_state *crowd, allocator *memory);

/* Notes what a character means to do in this step. */
void amble_crowd_enter(crowd_state *crowd, uint32_t index, const struct character *self,
                       pair_grid_tally *tally);

/* What a character that is stuck in a crowd tries in place of its wish. */
vec3 amble_crowd_jostle(const stance *at, double jam_time, vec3 wish);

/* Finds the share of the pairs that falls to [first, end) of the pair grid. */
void amble_crowd_find_pairs(amble_world *world, uint32_t first, uint32_t end,
                            struct tick_output *out);

/* Files the pairs that were found under their members. False if memory ran out for them. */
bool amble_crowd_link(amble_world *world);

/* False if memory ran out, and some pairs only block each other. */
bool amble_crowd_solve(amble_world *world);

/* Returns how many it wrote. */
uint32_t amble_crowd_fences(const amble_world *world, uint32_t index, plane fences[MAX_FENCES]);

/* After the move: adds the hits on neighbours, takes their pushes, and lands on a head. */
void amble_crowd_meet(struct tick_context *tick);

bool amble_crowd_is_touching(const amble_world *world, uint32_t index, uint32_t other);

#endif
