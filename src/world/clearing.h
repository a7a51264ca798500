/* Most moves cross open floor or air. A clearing is a ball of places within which a capsule's sweep
 * is known to meet nothing and to end on one face, so that it need not be run. Like every cache, it
 * gives exactly what the sweep would have. */
#ifndef AMBLE_WORLD_CLEARING_H
#define AMBLE_WORLD_CLEARING_H

#include "world/contact.h"

/* Measures the clearing at the end of a sweep that met nothing. */
void amble_clearing_measure(const search *how, const sweep *cast);

ALWAYS_INLINE bool clearing_holds(const clearing *open, vec3 center) {
    vec3 offset = vec3_sub(center, open->capsule.center);
    return vec3_length_squared(offset) < open->room_squared &&
           fabs(vec3_dot(offset, open->normal) + open->gap_error) < open->most_gap_error &&
           bounds_overlap(&open->centers, &(bounds){center, center});
}

/* amble_sweep, for the sweeps by which a capsule really travels. */
ALWAYS_INLINE bool sweep_travel(const search *how, sweep *cast) {
    if (!search_is_lone(how)) {
        return amble_sweep(how, cast);
    }
    clearing *open = &how->near->lone.open;
    const capsule_shape *capsule = &cast->query.capsule;
    if (open->room_squared > 0.0 &&
        clearing_holds(open, vec3_add(capsule->center, cast->query.motion)) &&
        clearing_holds(open, capsule->center) && vec3_equal(capsule->axis, open->capsule.axis) &&
        capsule->half_length == open->capsule.half_length &&
        capsule->radius == open->capsule.radius && cast->query.limits.skin == open->skin &&
        (!cast->walks || !open->rests || cast->rest_cosine == open->rest_cosine)) {
        cast->found = cast->worn = cast->came_through = false;
        cast->rests = cast->walks && open->rests;
        cast->rest.normal = open->normal;
        cast->rest.party = how->near->lone.at.party;
        cast->rest.piece = open->piece;
        cast->rest.material = open->material;
        return false;
    }
    if (amble_sweep(how, cast)) {
        return true;
    }
    if (how->near->clearing_pause > 0) {
        how->near->clearing_pause--;
    } else {
        amble_clearing_measure(how, cast);
    }
    return false;
}

#endif
