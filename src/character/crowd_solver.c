/* Reconciles the wishes of near pairs by mass. */
#include "character/tick.h"

enum { SOLVER_ROUNDS = 6 };

#define FIXED_POINT_UNIT 1099511627776.0

static double shortfall(const crowd_pair *pair, const crowd_plan *plans) {
    return pair->least_parting - vec3_dot(pair->normal, vec3_sub(plans[pair->members[0]].solved,
                                                                 plans[pair->members[1]].solved));
}

/* Takes a pair up for the solver if their plans run into each other. */
static bool press(amble_world *world, crowd_pair *pair) {
    population *all = world->population;
    /* Two that stand one above the other cannot be parted along their ground. */
    double stiffest = min_of(all->plans[pair->members[0]].inverse_mass,
                             all->plans[pair->members[1]].inverse_mass);
    if (pair->pressed || pair->softness <= 0.05 * stiffest + 1e-12 ||
        shortfall(pair, all->plans) <= 1e-9) {
        return true;
    }
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    crowd_pair **place = LIST_APPEND(world_memory(world), all->pressed);
    if (place) {
        *place = pair;
        pair->pressed = true;
        all->plans[pair->members[0]].pressed_count++;
        all->plans[pair->members[1]].pressed_count++;
    }
    return place != NULL;
}

static void add_correction(crowd_plan *plan, vec3 normal, double push) {
    vec3 change = vec3_scale(vec3_limit(vec3_scale(crowd_mobility(plan, normal), push), 1000.0),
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
static double solve_round(population *all) {
    double largest = 0.0;
    for (uint32_t i = 0; i < all->pressed.count; i++) {
        crowd_pair *pair = all->pressed.items[i];
        crowd_plan *first = &all->plans[pair->members[0]];
        crowd_plan *second = &all->plans[pair->members[1]];
        uint32_t sharers = first->pressed_count > second->pressed_count ? first->pressed_count
                                                                        : second->pressed_count;
        double change = max_of(shortfall(pair, all->plans) / (pair->softness * 0.5 * (sharers + 1)),
                               -pair->push);
        if (fabs(change) * pair->softness < 1e-7) {
            continue;
        }
        pair->push += change;
        add_correction(first, pair->normal, change);
        add_correction(second, pair->normal, -change);
        largest = max_of(largest, fabs(change) * pair->softness);
    }
    for (uint32_t i = 0; i < all->pressed.count; i++) {
        apply_corrections(&all->plans[all->pressed.items[i]->members[0]]);
        apply_corrections(&all->plans[all->pressed.items[i]->members[1]]);
    }
    return largest;
}

/* A push may have sent the members of pressed pairs into their other neighbours. */
static bool press_neighbors(amble_world *world) {
    population *all = world->population;
    bool complete = true;
    for (uint32_t i = 0, count = all->pressed.count; i < 2 * count; i++) {
        uint32_t member = all->pressed.items[i / 2]->members[i % 2];
        for (crowd_pair *pair = all->plans[member].pairs; pair;
             pair = pair->next[crowd_side_of(pair, member)]) {
            complete &= press(world, pair);
        }
    }
    return complete;
}

bool amble_crowd_solve(amble_world *world) {
    population *all = world->population;
    bool complete = true;
    all->pressed.count = 0;
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        const outbox *out = &all->batches.items[batch];
        for (uint32_t i = 0; i < out->pairs.count; i++) {
            crowd_pair *pair = &out->pairs.items[i];
            for (int side = 0; side < 2; side++) {
                pair->next[side] = all->plans[pair->members[side]].pairs;
                all->plans[pair->members[side]].pairs = pair;
            }
            complete &= press(world, pair);
        }
    }
    for (int round = 0; round < SOLVER_ROUNDS && solve_round(all) > 1e-6; round++) {
        if (round == 1) {
            complete &= press_neighbors(world);
        }
    }
    /* A push must not take anyone further than its pairs were looked for. The speed is kept. */
    for (uint32_t i = 0; i < 2 * all->pressed.count; i++) {
        crowd_plan *plan = &all->plans[all->pressed.items[i / 2]->members[i % 2]];
        double most = max_of(plan->travel, 0.0) + 0.5 * (PAIR_MARGIN + ALLOWED_OVERLAP);
        if (vec3_length(plan->solved) > 1.000001 * most) {
            plan->solved = vec3_limit(plan->solved, most);
        }
    }
    return complete;
}
