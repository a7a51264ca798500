/* Finds the characters that may meet in this step. */
#include "character/tick.h"

/* An overlap closes at this rate in 1/s, and no faster than this in m/s. */
#define PARTING_RATE 15.0
#define FASTEST_PARTING 2.0

/* Within this sine of head-on, rounding does not get to choose a side to pass on. */
#define HEAD_ON_SINE 1e-4

typedef struct pair_search {
    amble_world *world;
    outbox *out;
    uint32_t index;
    const grid_entry *own;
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
    const crowd_plan *first = &world->population->plans[pair->members[0]];
    const crowd_plan *second = &world->population->plans[pair->members[1]];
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
    pair->least_parting = missing <= 0.0 ? missing
                                         : min_of(missing * min_of(PARTING_RATE * world->dt, 1.0),
                                                  FASTEST_PARTING * world->dt);
    pair->softness = vec3_dot(crowd_mobility(first, normal), normal) +
                     vec3_dot(crowd_mobility(second, normal), normal);
    pair->closing_speed = max_of(approach, 0.0) / world->dt;
}

static void consider_pair(void *context, uint32_t other, const grid_entry *entry) {
    const pair_search *finding = context;
    const grid_entry *own = finding->own;
    /* The faster of the two searches further, so the pair is its to find. */
    if (entry->travel > own->travel || (entry->travel == own->travel && other <= finding->index)) {
        return;
    }
    bool own_first =
        vec3_precedes(own->capsule.center, entry->capsule.center) ||
        (vec3_equal(own->capsule.center, entry->capsule.center) && finding->index < other);
    double along;
    vec3 apart = own_first ? capsule_axes_apart(&own->capsule, &entry->capsule, &along)
                           : capsule_axes_apart(&entry->capsule, &own->capsule, &along);
    double gap = vec3_length(apart) - (own->capsule.radius + entry->capsule.radius);
    if (gap >= own->travel + max_of(entry->travel, 0.0) + PAIR_MARGIN) {
        return;
    }
    const crowd_plan *plans = finding->world->population->plans;
    const crowd_plan *mine = &plans[finding->index];
    if (!(mine->layers & plans[other].mask) || !(mine->mask & plans[other].layers) ||
        plans[other].carrier == finding->index) {
        return;
    }
    crowd_pair *pair = LIST_APPEND(world_memory(finding->world), finding->out->pairs);
    if (!pair) {
        finding->out->overflowed = true;
        return;
    }
    *pair = (crowd_pair){
        .gap = gap,
        .members = {own_first ? finding->index : other, own_first ? other : finding->index}};
    describe_pair(pair, finding->world, apart, along);
}

void amble_crowd_find_pairs(amble_world *world, uint32_t index, outbox *out) {
    const character_grid *grid = &world->population->grid;
    const grid_entry *own = &grid->entries[index];
    if (own->present && own->travel >= 0.0) {
        const capsule_shape *capsule = &own->capsule;
        bounds box = bounds_of_capsule(capsule->center, capsule->axis, capsule->half_length,
                                       capsule->radius + 2.0 * own->travel + PAIR_MARGIN);
        amble_grid_visit(grid, &box, consider_pair, &(pair_search){world, out, index, own});
    }
}
