#include "crowd/berths.h"

#include "crowd/pairs.h"

/* Steps: that berths are made to last, that they must last to pay, and between tries that fail. */
enum { PLANNED_AGE = 16, LEAST_AGE = 4, RETRY_WAIT = 120 };

#define LEAST_LEEWAY 0.05 /* m */
#define MOST_LEEWAY 1.5   /* m */

/* Those who have company search further than they would without berths. */
#define LEAST_LONE_SHARE 0.75

ALWAYS_INLINE bool fits_berth(const pair_grid *grid, const grid_spot *spot,
                              const crowd_plan *plan) {
    vec3 strayed =
        vec3_add(vec3_abs(vec3_sub(plan->capsule.center, spot->center)), vec3_abs(plan->carry));
    vec3 excess = vec3_sub(vec3_add_scaled(strayed, vec3_abs(plan->capsule.axis),
                                           plan->capsule.half_length + 0.5 * plan->stride),
                           grid->spread);
    return spot->bucket != NO_INDEX &&
           max_of(max_of(excess.x, excess.y), excess.z) + reach_of(plan, 0.0) <= spot->reach;
}

void amble_berth_check(amble_world *world, uint32_t index) {
    const character *self = character_at(world, index);
    const tick_memo *memo = self->in_world_step ? &self->memo : NULL;
    const grid_spot *spot = &world->grid.spots.items[index];
    bool fits;
    if (spot->is_lone) {
        /* Nobody will read its plan. */
        crowd_plan outline;
        outline_plan(&outline, world, self, &self->state, memo);
        fits = fits_berth(&world->grid, spot, &outline);
    } else {
        crowd_plan *plan = &world->crowd->plans.items[index];
        amble_plan_describe(plan, world, self, &self->state, memo);
        fits = fits_berth(&world->grid, spot, plan);
    }
    if (!fits) {
        world->crowd->batches.items[index / BATCH_SIZE].outgrown = true;
    }
}

bool amble_berths_hold(amble_world *world) {
    crowd_state *crowd = world->crowd;
    bool hold = true;
    for (uint32_t i = 0; i < world->population->batches.count; i++) {
        hold &= !crowd->batches.items[i].outgrown;
    }
    crowd->berth_age += crowd->berth_age < LEAST_AGE;
    if (!hold && crowd->berth_age < LEAST_AGE) {
        amble_berths_give_up(world);
    }
    return hold;
}

void amble_berths_give_up(amble_world *world) {
    world->crowd->berth_wait = RETRY_WAIT;
}

void amble_berths_assign(amble_world *world) {
    crowd_state *crowd = world->crowd;
    if (crowd->berth_wait > 0) {
        crowd->berth_wait--;
        amble_pairs_prepare(world, 0.0);
        return;
    }
    double travel = 0.0;
    for (uint32_t i = 0; i < world->population->batches.count; i++) {
        travel = max_of(travel, crowd->batches.items[i].longest_travel);
    }
    amble_pairs_prepare(world, clamp(PLANNED_AGE * travel, LEAST_LEEWAY, MOST_LEEWAY));
    crowd->berth_age = 0;
    if (amble_grid_find_lone(&world->grid) < LEAST_LONE_SHARE * world->population->solid_count) {
        amble_berths_give_up(world);
    }
}
