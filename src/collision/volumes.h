/* Whether a capsule is in water or at a ladder. A volume may be solids, or a closed mesh. */
#ifndef AMBLE_COLLISION_VOLUMES_H
#define AMBLE_COLLISION_VOLUMES_H

#include "collision/contact.h"

typedef struct immersion {
    double depth;  /* m from the capsule's lowest point up to the surface; 0 outside */
    uint32_t body; /* the deepest water, or NO_COLLIDER */
    bool at_ladder;
} immersion;

immersion amble_measure_immersion(const search_scope *search, const capsule_shape *capsule);

#endif
