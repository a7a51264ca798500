/* Most moves cross open floor or air. A free space is a ball of places within which a capsule's
 * sweep is known to meet none of a cached group and to end on one face, so that it need not be
 * run. Like every cache, it gives exactly what the sweep would have. */
#ifndef AMBLE_COLLISION_FREE_SPACE_H
#define AMBLE_COLLISION_FREE_SPACE_H

#include "collision/probe.h"

/* Measures the view's free space at the end of a sweep that met nothing, and that ended on `floor`
 * unless that is NO_INDEX. */
void amble_free_space_measure(const probe *query, const frame_view *view, uint32_t floor);

ALWAYS_INLINE bool free_space_holds(const free_space *open, vec3 center, double tolerance) {
    vec3 offset = vec3_sub(center, open->capsule.center);
    return vec3_length_squared(offset) < open->room_squared &&
           fabs(vec3_dot(offset, open->normal) + open->gap_error) < 0.5 * tolerance;
}

ALWAYS_INLINE bool free_space_spares(const probe *query, const frame_view *view) {
    const free_space *open = view->open;
    const capsule_shape *capsule = &view->capsule;
    return open->blocks == view->set->blocks && !is_flat(capsule) &&
           free_space_holds(open, vec3_add(capsule->center, view->motion),
                            query->limits.tolerance) &&
           free_space_holds(open, capsule->center, query->limits.tolerance) &&
           vec3_equal(capsule->axis, open->capsule.axis) &&
           capsule->half_length == open->capsule.half_length &&
           capsule->radius == open->capsule.radius && query->limits.skin == open->skin &&
           (query->rest_cosine == open->rest_cosine || query->rest_cosine == 0.0f ||
            open->floor == NO_INDEX);
}

#endif
