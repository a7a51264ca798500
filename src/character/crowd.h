/* Characters against characters in a world step.
 *
 * Once every character knows how it wants to move, near pairs are found and their wishes are
 * reconciled by mass. Each pair then shares out the room between them as a fence for each, so
 * neither can enter the other whatever the world does to their moves, in any order or at once. */
#ifndef AMBLE_CHARACTER_CROWD_H
#define AMBLE_CHARACTER_CROWD_H

#include "motor/motor.h"

typedef struct crowd_pair {
    vec3 normal; /* from the second to the first */
    vec3 point;
    double gap;
    double least_parting; /* m that they must move apart along the normal; usually negative */
    double softness;      /* m that they part for a unit of push */
    double push;          /* kg m */
    double closing_speed;
    uint32_t members[2];
    struct crowd_pair *next[2]; /* in each member's list */
    bool pressed;
} crowd_pair;

typedef struct crowd_plan {
    capsule_shape capsule;
    vec3 wish, solved;  /* displacements */
    vec3 ground_normal; /* zero unless it is stable, and so can only be pushed along the ground */
    int64_t correction[3]; /* in fixed point, so that the order of its sum cannot show */
    double inverse_mass;
    double travel; /* m that it is likely to move */
    double knockback_speed, restitution;
    double skin;
    uint64_t layers, mask;
    crowd_pair *pairs;
    uint32_t pressed_count;
    uint32_t carrier; /* the character that it stands on, or NO_INDEX */
    bool solid;
    bool hurled; /* it is not moving by its own legs */
} crowd_plan;

/* Metres that a pressed pair may overlap. The give lets a packed crowd move as one. */
#define ALLOWED_OVERLAP 0.02

/* Metres beyond their own travel within which two are a pair, since a third may push them. */
#define PAIR_MARGIN 0.03

/* How a push along `normal` moves a character. */
static inline vec3 crowd_mobility(const crowd_plan *plan, vec3 normal) {
    return vec3_scale(vec3_flatten(normal, plan->ground_normal), plan->inverse_mass);
}

static inline int crowd_side_of(const crowd_pair *pair, uint32_t index) {
    return pair->members[1] == index;
}

struct outbox;
struct tick;

/* What a character that is stuck in a crowd tries in place of its wish. */
vec3 amble_crowd_jostle(const stance *at, double jam_time, vec3 wish);

void amble_crowd_find_pairs(amble_world *world, uint32_t index, struct outbox *out);

/* False if memory ran out, and some pairs only block each other. */
bool amble_crowd_solve(amble_world *world);

/* Returns how many it wrote. */
uint32_t amble_crowd_fences(const amble_world *world, uint32_t index, plane fences[MAX_FENCES]);

/* After the move: adds the hits on neighbours, takes their pushes, and lands on a head. */
void amble_crowd_meet(struct tick *now);

bool amble_crowd_is_touching(const amble_world *world, uint32_t index, uint32_t other);

#endif
