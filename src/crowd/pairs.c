#include "crowd/pairs.h"

#include "base/trig.h"
#include "character/strength.h"
#include "crowd/forced.h"

/* Within this sine of head-on, rounding does not get to choose a side to pass on. */
#define HEAD_ON_SINE 1e-4

/* Plans are fetched from memory this long before they are read. */
enum { COUPLES_AHEAD = 4 };

/* One that is inside this many others is in a heap, which only being put there can cause. It looks
 * no further, so that a heap's pairs do not grow with the square of its size. */
enum { MOST_DEEP_OVERLAPS = 16 };

typedef struct pair_search {
    amble_world *world;
    crowd_batch *found;
    uint32_t finder, deep_overlaps; /* the latest finder, and how many it is inside */
} pair_search;

/* For axes that meet: level, and away from how they are moving if they are. */
static vec3 any_parting_direction(const crowd_plan *first, const crowd_plan *second,
                                  uint32_t seed) {
    vec3 up = first->capsule.axis;
    vec3 side = vec3_perpendicular(up);
    vec3 scattered = vec3_add_scaled(vec3_scale(side, amble_cos(2.4 * seed)), vec3_cross(up, side),
                                     amble_sin(2.4 * seed));
    return vec3_normalize_or(vec3_flatten(vec3_sub(first->wish, second->wish), up), scattered);
}

static void describe_pair(crowd_pair *pair, const amble_world *world, vec3 apart, double along) {
    const crowd_plan *first = &world->crowd->plans.items[pair->members[0]];
    const crowd_plan *second = &world->crowd->plans.items[pair->members[1]];
    vec3 closing = vec3_sub(second->wish, first->wish);
    bool coincide = vec3_length_squared(apart) < 1e-12;
    vec3 normal = coincide
                      ? any_parting_direction(first, second, pair->members[0] + pair->members[1])
                      : vec3_normalize_or(apart, apart);
    double approach = vec3_dot(closing, normal);
    if (approach > 0.0 && vec3_length_squared(vec3_flatten(closing, normal)) <
                              HEAD_ON_SINE * HEAD_ON_SINE * approach * approach) {
        normal = vec3_normalize_or(closing, normal);
    }
    double missing = max_of(first->skin, second->skin) - pair->gap;
    pair->normal = normal;
    pair->point =
        vec3_add_scaled(vec3_add_scaled(second->capsule.center, second->capsule.axis, along),
                        normal, second->capsule.radius + 0.5 * pair->gap);
    pair->least_parting = missing <= 0.0 ? missing : amble_plan_parting(missing, world->dt);
    pair->yields[0] = yielding_share(first->firmness, second->strength);
    pair->yields[1] = yielding_share(second->firmness, first->strength);
    pair->softness = plan_moves(first) && plan_moves(second)
                         ? vec3_dot(pair_mobility(pair, 0, first, normal), normal) +
                               vec3_dot(pair_mobility(pair, 1, second, normal), normal)
                         : 0.0;
    pair->closing_speed = max_of(approach, 0.0) / world->dt;
    pair->push = 0.0;
    pair->pressed = crowd_is_pressing(pair, first, second);
}

static void consider_couple(pair_search *finding, uint32_t one, uint32_t other) {
    finding->deep_overlaps = finding->finder == one ? finding->deep_overlaps : 0;
    finding->finder = one;
    if (finding->deep_overlaps == MOST_DEEP_OVERLAPS) {
        return;
    }
    const crowd_plan *plans = finding->world->crowd->plans.items;
    bool in_order =
        vec3_precedes(plans[one].capsule.center, plans[other].capsule.center) ||
        (vec3_equal(plans[one].capsule.center, plans[other].capsule.center) && one < other);
    const uint32_t members[2] = {in_order ? one : other, in_order ? other : one};
    const crowd_plan *first = &plans[members[0]];
    const crowd_plan *second = &plans[members[1]];
    if (!(plan_moves(first) || plan_moves(second)) ||
        !plans_collide(first, members[0], second, members[1])) {
        return;
    }
    double along;
    vec3 apart = capsule_axes_apart(&first->capsule, &second->capsule, &along);
    vec3 normal;
    bool forced = may_be_forced(first, second) && amble_forced_depth(first, second, &normal) > 0.0;
    if (!forced && !plans_may_touch(first, second, apart)) {
        return;
    }
    finding->found->forced |= forced;
    double gap = vec3_length(apart) - (first->capsule.radius + second->capsule.radius);
    bool flat = is_flat(&first->capsule) || is_flat(&second->capsule);
    capsule_contact nearest;
    if (flat) {
        nearest = amble_flat_touch_shape(&first->capsule, &second->capsule);
        apart = vec3_length_squared(apart) < 1e-12 ? apart : nearest.normal;
        gap = nearest.gap;
    }
    finding->deep_overlaps += gap < -DEEP_OVERLAP;
    finding->found->heaped |= finding->deep_overlaps == MOST_DEEP_OVERLAPS;
    crowd_pair *pair = LIST_APPEND(world_memory(finding->world), finding->found->pairs);
    if (!pair) {
        finding->found->overflowed = true;
        return;
    }
    pair->gap = gap;
    pair->members[0] = members[0];
    pair->members[1] = members[1];
    pair->may_sink = !(first->is_plain && second->is_plain);
    finding->found->may_sink |= pair->may_sink;
    describe_pair(pair, finding->world, apart, along);
    if (flat) {
        pair->point = nearest.point;
    }
}

static bool consider_couples(void *context, const grid_couple *couples, uint32_t count) {
    pair_search *finding = context;
    const crowd_plan *plans = finding->world->crowd->plans.items;
    for (uint32_t i = 0; i < count + COUPLES_AHEAD; i++) {
        if (i < count) {
            prefetch_bytes(&plans[couples[i].finder], sizeof *plans);
            prefetch_bytes(&plans[couples[i].found], sizeof *plans);
        }
        if (i >= COUPLES_AHEAD) {
            consider_couple(finding, couples[i - COUPLES_AHEAD].finder,
                            couples[i - COUPLES_AHEAD].found);
        }
    }
    return finding->deep_overlaps < MOST_DEEP_OVERLAPS;
}

/* Two may have passed through each other, so each must reach as much further as it has come. What
 * all have in common, such as the way of the ship that they are on, does not count. */
static void lengthen_reaches(amble_world *world, vec3 common, double leeway) {
    pair_grid *grid = &world->grid;
    for (uint32_t i = 0; i < grid->entries.count; i++) {
        if (grid->spots.items[i].reach > 0.0f) {
            const crowd_plan *plan = &world->crowd->plans.items[i];
            grid->spots.items[i].reach =
                reach_of(plan, vec3_length(vec3_sub(plan->carry, common)) + leeway);
        }
    }
}

void amble_pairs_prepare(amble_world *world, double leeway) {
    grid_tally total = {0};
    vec3 carry_sum = VEC3_ZERO;
    bool carried = false;
    for (uint32_t i = 0; i < world->population->batches.count; i++) {
        const crowd_batch *batch = &world->crowd->batches.items[i];
        total = (grid_tally){
            vec3_max(total.spread, batch->tally.spread), total.reach_sum + batch->tally.reach_sum,
            max_of(total.widest, batch->tally.widest), max_of(total.lag, batch->tally.lag)};
        carry_sum = vec3_add(carry_sum, batch->carry_sum);
        carried |= batch->carried;
    }
    if (carried || leeway > 0.0) {
        lengthen_reaches(world, vec3_scale(carry_sum, 1.0 / world->population->solid_count),
                         leeway);
        total.reach_sum += leeway * world->population->solid_count;
    }
    amble_grid_sort(&world->grid, world->population->solid_count, &total);
}

void amble_pairs_find(amble_world *world, uint32_t batch) {
    crowd_batch *found = &world->crowd->batches.items[batch];
    found->pairs.count = 0;
    found->forced = found->heaped = found->may_sink = false;
    amble_grid_visit_couples(&world->grid, batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE,
                             consider_couples, &(pair_search){.world = world, .found = found});
}

static void consider_near_shoved(void *context, uint32_t other) {
    pair_search *finding = context;
    if (other > finding->finder || !was_shoved(finding->world->crowd, other)) {
        consider_couple(finding, finding->finder, other);
    }
}

void amble_pairs_revise(amble_world *world, double furthest) {
    crowd_state *crowd = world->crowd;
    for (uint32_t batch = 0; batch < world->population->batches.count; batch++) {
        crowd_batch *found = &crowd->batches.items[batch];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < found->pairs.count; i++) {
            const uint32_t *members = found->pairs.items[i].members;
            if (!was_shoved(crowd, members[0]) && !was_shoved(crowd, members[1])) {
                found->pairs.items[kept++] = found->pairs.items[i];
            }
        }
        found->pairs.count = kept;
    }
    /* The grid has them where the step began, and a shove adds to one's way both out and back. */
    double range = 2.0 * (world->grid.longest_reach + 2.0 * furthest);
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        if (was_shoved(crowd, i)) {
            bounds box = capsule_bounds(&world->grid.entries.items[i].capsule,
                                        range + crowd->plans.items[i].stride);
            amble_grid_visit(&world->grid, &box, consider_near_shoved,
                             &(pair_search){world, &crowd->batches.items[i / BATCH_SIZE], i, 0});
        }
    }
}
