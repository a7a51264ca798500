#include "motor/neighbors.h"

static bool is_tighter(const neighbor *one, const neighbor *other) {
    const plane *a = &one->separation, *b = &other->separation;
    if (a->offset != b->offset) {
        return a->offset > b->offset;
    }
    return vec3_equal(a->normal, b->normal) ? one->collider < other->collider
                                            : vec3_precedes(a->normal, b->normal);
}

void amble_neighbors_add(neighbor_list *list, const neighbor *added) {
    uint32_t at = list->count - (list->count == MAX_NEIGHBORS);
    if (list->count == MAX_NEIGHBORS && !is_tighter(added, &list->items[at])) {
        return;
    }
    for (; at > 0 && is_tighter(added, &list->items[at - 1]); at--) {
        list->items[at] = list->items[at - 1];
    }
    list->items[at] = *added;
    list->any_stay_put |= added->stays_put;
    list->count += list->count < MAX_NEIGHBORS;
}

static bool sweep_plane(const neighbor *other, vec3 moved, const probe *query,
                        capsule_contact *hit) {
    const plane *limit = &other->separation;
    double room = max_of(vec3_dot(limit->normal, moved) - limit->offset, 0.0);
    double approach = -vec3_dot(limit->normal, query->motion);
    if (approach <= room + query->limits.tolerance) {
        return false;
    }
    *hit = (capsule_contact){limit->normal, other->point, query->limits.skin, room / approach};
    return true;
}

void amble_neighbors_sweep(const neighbor_list *list, const capsule_shape *capsule, sweep *cast) {
    const probe *query = &cast->query;
    /* The world wins a tie, so that a floor is ground before a neighbour's foot is. */
    double lead = query->limits.tolerance / max_of(vec3_length(query->motion), 1e-12);
    double soonest = cast->found ? cast->hit.time - lead : 1.0;
    for (uint32_t i = 0; i < list->count; i++) {
        const neighbor *other = &list->items[i];
        capsule_contact hit;
        bool met = other->stays_put
                       ? capsule_sweep(capsule, &other->capsule, query->motion, query->limits.skin,
                                       query->limits.tolerance, &hit)
                       : sweep_plane(other, vec3_sub(capsule->center, list->origin), query, &hit);
        if (met && hit.time < soonest) {
            soonest = hit.time;
            cast->found = true;
            cast->hit = (contact){.point = hit.point,
                                  .normal = hit.normal,
                                  .face_normal = hit.normal,
                                  .time = hit.time,
                                  .gap = hit.gap,
                                  .collider = other->collider,
                                  .on_face = true,
                                  .tall = true};
        }
    }
}
