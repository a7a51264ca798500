#include "collision/scenery.h"

#include "base/sorting.h"
#include "collision/movers.h"

/* Firmness is judged by the bodies within this many of the capsule's heights. */
#define SURROUNDING_HEIGHTS 2.0

/* m/s. Scenery that is slower is as good as still. */
#define CREEPING_SPEED 0.1

void amble_body_set_add(body_set *set, uint32_t body) {
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->items[i] == body) {
            return;
        }
    }
    set->count = insert_sorted(set->items, set->count, MAX_RIVALS, body);
}

static void note_touched(void *context, const contact *found) {
    amble_body_set_add(context, found->collider);
}

void amble_body_set_add_touched(body_set *set, const search_scope *search,
                                const capsule_shape *capsule, double range) {
    amble_touch(search, capsule, range, note_touched, set);
}

/* In whole millimetres, so that the order of the sum cannot show. */
static uint64_t measure_firmness(const amble_world *world, const capsule_shape *capsule,
                                 const body_object *body) {
    if (!body->travelled) {
        return UINT64_MAX;
    }
    vec3 motion = amble_body_motion_of(body, capsule->center, 0.0, 1.0);
    bounds box = capsule_bounds(capsule, SURROUNDING_HEIGHTS * 2.0 *
                                             (capsule->half_length + capsule->radius));
    uint64_t firmness = 0;
    box_walk walk;
    box_walk_start(&walk, world->mover_root, 0);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, &box)) != NO_INDEX;) {
        const body_object *other = &world->bodies[index];
        if (other->travelled && !other->sensor && bounds_overlap(&other->box, &box) &&
            is_same_motion(motion, amble_body_motion_of(other, capsule->center, 0.0, 1.0))) {
            firmness += (uint64_t)(1000.0 * vec3_length(bounds_size(other->shape->box)));
        }
    }
    return firmness;
}

squeeze_roles amble_scenery_judge_squeeze(const amble_world *world, const capsule_shape *capsule,
                                          const body_set *set) {
    const uint32_t *bodies = set->items;
    uint32_t count = set->count;
    ASSERT(count > 0);
    uint64_t firmness[MAX_RIVALS];
    uint32_t firmest = 0;
    for (uint32_t i = 0; i < count; i++) {
        firmness[i] = measure_firmness(world, capsule, &world->bodies[bodies[i]]);
        firmest = firmness[i] > firmness[firmest] ? i : firmest;
    }
    vec3 rest = amble_body_motion_of(&world->bodies[bodies[firmest]], capsule->center, 0.0, 1.0);
    uint32_t intruder = NO_INDEX;
    for (uint32_t i = 0; i < count; i++) {
        vec3 motion = amble_body_motion_of(&world->bodies[bodies[i]], capsule->center, 0.0, 1.0);
        if (!is_same_motion(motion, rest) &&
            (intruder == NO_INDEX || firmness[i] < firmness[intruder])) {
            intruder = i;
        }
    }
    return (squeeze_roles){bodies[firmest], intruder == NO_INDEX ? NO_COLLIDER : bodies[intruder]};
}

vec3 amble_scenery_velocity(const search_scope *search, const capsule_shape *capsule,
                            uint32_t ground) {
    const amble_world *world = search->world;
    body_set around = {0};
    search_scope uncached = *search;
    uncached.cache = NULL;
    amble_body_set_add_touched(&around, &uncached, capsule,
                               2.0 * (capsule->half_length + capsule->radius));
    if (ground != NO_COLLIDER) {
        amble_body_set_add(&around, ground);
    }
    uint64_t most = 0;
    vec3 scenery = VEC3_ZERO;
    for (uint32_t i = 0; i < around.count; i++) {
        const body_object *body = &world->bodies[around.items[i]];
        vec3 velocity = body_velocity_at(body, capsule->center);
        uint64_t firmness = vec3_length(velocity) < CREEPING_SPEED
                                ? UINT64_MAX
                                : measure_firmness(world, capsule, body);
        if (firmness > most && (body->kind != AMBLE_BODY_DYNAMIC || around.items[i] == ground)) {
            most = firmness;
            scenery = velocity;
        }
    }
    return scenery;
}
