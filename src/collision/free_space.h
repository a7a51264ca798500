/* Most moves cross open floor or air. A free space is a ball of places within which a capsule's
 * sweep is known to meet nothing and to end on one face, so that it need not be run. Like every
 * cache, it gives exactly what the sweep would have. */
#ifndef AMBLE_COLLISION_FREE_SPACE_H
#define AMBLE_COLLISION_FREE_SPACE_H

#include "collision/contact.h"

/* Measures the free space at the end of a sweep that met nothing. */
void amble_free_space_measure(const search_scope *search, const sweep *cast);

ALWAYS_INLINE bool free_space_holds(const free_space *open, vec3 center) {
    vec3 offset = vec3_sub(center, open->capsule.center);
    return vec3_length_squared(offset) < open->room_squared &&
           fabs(vec3_dot(offset, open->normal) + open->gap_error) < open->most_gap_error &&
           bounds_overlap(&open->centers, &(bounds){center, center});
}

/* amble_sweep, for the sweeps by which a capsule really travels. */
ALWAYS_INLINE bool sweep_travel(const search_scope *search, sweep *cast) {
    if (!search_is_lone(search)) {
        return amble_sweep(search, cast);
    }
    free_space *open = &search->cache->lone.open;
    const capsule_shape *capsule = &cast->query.capsule;
    if (open->room_squared > 0.0 &&
        free_space_holds(open, vec3_add(capsule->center, cast->query.motion)) &&
        free_space_holds(open, capsule->center) && vec3_equal(capsule->axis, open->capsule.axis) &&
        capsule->half_length == open->capsule.half_length &&
        capsule->radius == open->capsule.radius && cast->query.limits.skin == open->skin &&
        (!cast->walks || !open->rests || cast->rest_cosine == open->rest_cosine)) {
        COUNT_WORK(search, spared_sweeps);
        cast->found = cast->worn = cast->came_through = false;
        cast->rests = cast->walks && open->rests;
        cast->rest.normal = open->normal;
        cast->rest.collider = search->cache->lone.at.collider;
        cast->rest.piece = open->piece;
        cast->rest.material = open->material;
        return false;
    }
    if (amble_sweep(search, cast)) {
        return true;
    }
    if (search->cache->free_space_pause > 0) {
        search->cache->free_space_pause--;
    } else {
        amble_free_space_measure(search, cast);
    }
    return false;
}

#endif
