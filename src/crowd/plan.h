/* What one character means to do in a step, as the others need to know it. */
#ifndef AMBLE_CROWD_PLAN_H
#define AMBLE_CROWD_PLAN_H

#include "character/ride.h"

/* In order of use: a neighbour reads the first cache line, and the solver the second too. */
typedef struct crowd_plan {
    _Alignas(64) vec3 wish;
    vec3 solved;        /* both are displacements */
    float inverse_mass; /* 0 for one that stays put */
    uint32_t carrier;   /* the character that it stands on, or NO_INDEX */
    float restitution;
    uint32_t pressed_count : 26;
    uint32_t is_plain : 1; /* it is an upright capsule */
    uint32_t hurled : 1;   /* it is not moving by its own legs */
    uint32_t crushed : 1;
    uint32_t shoved : 1; /* to make room, so its carry is no measure of its speed */
    uint32_t waits : 1;  /* it stands on another, and ticks once the rest have */
    /* It has yet to follow the step, and its capsule is where it will be then. */
    uint32_t behind : 1;

    vec3 ground_normal; /* zero unless it is stable, and so can only be pushed along the ground */
    int64_t correction[3]; /* in fixed point, so that the order of its sum cannot show */
    float travel;          /* m that it is likely to move */
    float stride;          /* m that a step or a snap may add to its travel, along its axis */
    float firmness, strength;

    capsule_shape capsule;
    vec3 carry; /* how far it has come since the step began */
    uint64_t layers, mask;
    float skin, knockback_speed;
} crowd_plan;

/* Metres that a pressed pair may overlap. The give lets a packed crowd move as one. */
#define ALLOWED_OVERLAP 0.017

/* Two that are forced further into each other than this are crushed. */
#define CRUSHING_OVERLAP 0.02

/* Only being put there takes two this many metres into each other. */
#define DEEP_OVERLAP 0.04

/* Metres beyond their own travel within which two are a pair, since a third may push them. */
#define PAIR_MARGIN 0.03

/* Seconds that a crowd must hold a character up before it jostles. */
#define JOSTLE_DELAY 0.25

ALWAYS_INLINE bool plan_moves(const crowd_plan *plan) {
    return plan->inverse_mass > 0.0;
}

/* How a push along `normal` moves a character. */
static inline vec3 plan_mobility(const crowd_plan *plan, vec3 normal) {
    return vec3_scale(vec3_flatten(normal, plan->ground_normal), plan->inverse_mass);
}

/* Whether each collides with the other. Whoever stands on one that moves is carried along, and is
 * not in its way. */
ALWAYS_INLINE bool plans_collide(const crowd_plan *a, uint32_t a_index, const crowd_plan *b,
                                 uint32_t b_index) {
    return (a->layers & b->mask) && (a->mask & b->layers) &&
           !(a->carrier == b_index && plan_moves(b)) && !(b->carrier == a_index && plan_moves(a));
}

/* Whether two whose axes are `apart` could touch in this step. */
ALWAYS_INLINE bool plans_may_touch(const crowd_plan *a, const crowd_plan *b, vec3 apart) {
    double reach = capsule_girth(&a->capsule) + capsule_girth(&b->capsule) +
                   ((double)a->travel + b->travel) + PAIR_MARGIN;
    double height = fabs(vec3_dot(apart, a->capsule.axis));
    double beyond = max_of(height - max_of(a->stride, b->stride), 0.0);
    return vec3_length_squared(apart) - height * height + beyond * beyond < reach * reach;
}

/* From its axis, for the pair grid. */
ALWAYS_INLINE float reach_of(const crowd_plan *plan, double extra) {
    return (float)(1.000001 *
                   (capsule_girth(&plan->capsule) + plan->travel + extra + 0.5 * PAIR_MARGIN));
}

/* `memo` is null for one that does not tick with the rest, and so stays put. */
void amble_plan_describe(crowd_plan *plan, const amble_world *world, const character *self,
                         const character_state *state, const tick_memo *memo);

/* Only legs jostle, so one that is knocked back does not. */
ALWAYS_INLINE bool is_jostling(const character_state *state) {
    return state->jam_time >= JOSTLE_DELAY && is_standing(state) && state->control == 1.0;
}

/* Its wish, turned aside. */
vec3 amble_jostle(const amble_world *world, const character_state *state, vec3 wish);

/* The part of a plan that says how much room it needs: its wish, capsule, travel, stride and carry.
 */
ALWAYS_INLINE void outline_plan(crowd_plan *plan, const amble_world *world, const character *self,
                                const character_state *state, const tick_memo *memo) {
    bool standing = is_standing(state);
    vec3 wish = memo ? vec3_add(memo->displacement, memo->owed) : VEC3_ZERO;
    if (memo && is_jostling(state)) {
        wish = vec3_add(amble_jostle(world, state, memo->displacement), memo->owed);
    }
    plan->wish = wish;
    plan->travel =
        memo ? (float)sqrt(max_of(vec3_length_squared(wish), memo->last_travel_squared)) : 0.0f;
    plan->capsule = stance_capsule(&state->stance);
    plan->carry = vec3_sub(state->stance.foot, state->previous_foot);
    if (state->flags & STATE_BEHIND) {
        plan->carry = amble_expected_carry(world, self);
        plan->capsule.center = vec3_add(plan->capsule.center, plan->carry);
    }
    plan->stride =
        memo && standing ? (float)max_of(self->def.step_height, self->def.snap_distance) : 0.0f;
    if (state->stance.form == STANCE_LYING) {
        /* Its axis is not the way that it steps. */
        plan->travel += plan->stride;
        plan->stride = 0.0f;
    }
}

/* Metres that an overlap of `depth` eases in one tick. */
double amble_plan_parting(double depth, double dt);

#endif
