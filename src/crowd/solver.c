#include "crowd/solver.h"

enum { SOLVER_ROUNDS = 6, PAIRS_AHEAD = 6 };

#define FIXED_POINT_UNIT 1099511627776.0

/* Takes a pair up for the solver. */
static bool press(amble_world *world, crowd_pair *pair) {
    crowd_state *crowd = world->crowd;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    crowd_pair **place = LIST_APPEND(world_memory(world), crowd->pressed);
    pair->pressed = place != NULL;
    if (!place) {
        return false;
    }
    *place = pair;
    for (int side = 0; side < 2; side++) {
        if (crowd->plans.items[pair->members[side]].pressed_count++ == 0) {
            crowd->pushed.items[crowd->pushed.count++] = pair->members[side];
        }
    }
    return true;
}

ALWAYS_INLINE void add_correction(crowd_plan *plan, vec3 normal, double push) {
    vec3 change = vec3_scale(vec3_limit(vec3_scale(plan_mobility(plan, normal), push), 1000.0),
                             FIXED_POINT_UNIT);
    plan->correction[0] += (int64_t)change.x;
    plan->correction[1] += (int64_t)change.y;
    plan->correction[2] += (int64_t)change.z;
}

static void apply_corrections(crowd_plan *plan) {
    vec3 sum = {(double)plan->correction[0], (double)plan->correction[1],
                (double)plan->correction[2]};
    plan->solved = vec3_add_scaled(plan->wish, sum, 1.0 / FIXED_POINT_UNIT);
}

/* Every pair works from the plans as the round began, so their order does not matter. */
static double solve_round(crowd_state *crowd) {
    double largest = 0.0;
    for (uint32_t i = 0; i < crowd->pressed.count; i++) {
        if (i + 2 * PAIRS_AHEAD < crowd->pressed.count) {
            const uint32_t *coming = crowd->pressed.items[i + PAIRS_AHEAD]->members;
            prefetch_bytes(&crowd->plans.items[coming[0]], offsetof(crowd_plan, capsule));
            prefetch_bytes(&crowd->plans.items[coming[1]], offsetof(crowd_plan, capsule));
            prefetch_bytes(crowd->pressed.items[i + 2 * PAIRS_AHEAD], sizeof(crowd_pair));
        }
        crowd_pair *pair = crowd->pressed.items[i];
        crowd_plan *first = &crowd->plans.items[pair->members[0]];
        crowd_plan *second = &crowd->plans.items[pair->members[1]];
        uint32_t sharers = first->pressed_count > second->pressed_count ? first->pressed_count
                                                                        : second->pressed_count;
        double change =
            max_of(crowd_shortfall(pair, first, second) / (pair->softness * 0.5 * (sharers + 1)),
                   -pair->push);
        if (fabs(change) * pair->softness < 1e-7) {
            continue;
        }
        pair->push += change;
        add_correction(first, pair->normal, change * pair->yields[0]);
        add_correction(second, pair->normal, -change * pair->yields[1]);
        largest = max_of(largest, fabs(change) * pair->softness);
    }
    for (uint32_t i = 0; i < crowd->pushed.count; i++) {
        apply_corrections(&crowd->plans.items[crowd->pushed.items[i]]);
    }
    return largest;
}

/* A push may have sent the members of pressed pairs into their other neighbours. */
static bool press_neighbors(amble_world *world) {
    const crowd_state *crowd = world->crowd;
    bool complete = true;
    for (uint32_t i = 0, count = crowd->pushed.count; i < count; i++) {
        crowd_links links = crowd_links_of(crowd, crowd->pushed.items[i]);
        for (uint32_t j = 0; j < links.count; j++) {
            crowd_pair *pair = links.pairs[j];
            if (!pair->pressed && crowd_is_pressing(pair, &crowd->plans.items[pair->members[0]],
                                                    &crowd->plans.items[pair->members[1]])) {
                complete &= press(world, pair);
            }
        }
    }
    return complete;
}

/* A push must not take anyone further than its pairs were looked for. The speed is kept. */
static void limit_travel(crowd_plan *plan) {
    double most = plan->travel + 0.5 * (PAIR_MARGIN + ALLOWED_OVERLAP);
    if (vec3_length(plan->solved) > 1.000001 * most) {
        plan->solved = vec3_limit(plan->solved, most);
    }
}

/* Two that press on nobody else were solved by the first round. */
static void retire_lone_pairs(crowd_state *crowd) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < crowd->pressed.count; i++) {
        crowd_pair *pair = crowd->pressed.items[i];
        crowd_plan *first = &crowd->plans.items[pair->members[0]];
        crowd_plan *second = &crowd->plans.items[pair->members[1]];
        if (first->pressed_count + second->pressed_count > 2) {
            crowd->pressed.items[kept++] = pair;
        } else {
            first->pressed_count = second->pressed_count = 0;
            limit_travel(first);
            limit_travel(second);
        }
    }
    crowd->pressed.count = kept;
    kept = 0;
    for (uint32_t i = 0; i < crowd->pushed.count; i++) {
        uint32_t member = crowd->pushed.items[i];
        crowd->pushed.items[kept] = member;
        kept += crowd->plans.items[member].pressed_count > 0;
    }
    crowd->pushed.count = kept;
}

bool amble_crowd_solve(amble_world *world) {
    crowd_state *crowd = world->crowd;
    bool complete = true;
    crowd->pressed.count = crowd->pushed.count = 0;
    for (uint32_t batch = 0; batch < world->population->batches.count; batch++) {
        const crowd_batch *found = &crowd->batches.items[batch];
        for (uint32_t i = 0; i < found->pairs.count; i++) {
            if (found->pairs.items[i].pressed) {
                complete &= press(world, &found->pairs.items[i]);
            }
        }
    }
    for (int round = 0; round < SOLVER_ROUNDS && solve_round(crowd) > 1e-6; round++) {
        if (round == 1) {
            complete &= press_neighbors(world);
            retire_lone_pairs(crowd);
        }
    }
    for (uint32_t i = 0; i < crowd->pushed.count; i++) {
        limit_travel(&crowd->plans.items[crowd->pushed.items[i]]);
    }
    return complete;
}
