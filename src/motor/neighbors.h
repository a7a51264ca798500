/* Other characters, as one capsule's move meets them. Each is a separation plane, which says how
 * much of the room between the two is this one's. */
#ifndef AMBLE_MOTOR_NEIGHBORS_H
#define AMBLE_MOTOR_NEIGHBORS_H

#include "collision/contact.h"
#include "motor/planes.h"

enum { MAX_NEIGHBORS = 12 };

typedef struct neighbor {
    plane separation; /* limits the way of the capsule's centre from the list's origin */
    union {
        vec3 point; /* between the two */
        /* One that stays put leaves this capsule all the room, so its plane turns to follow each
         * sweep round it. */
        capsule_shape capsule;
    };
    uint32_t collider;
    bool stays_put;
    bool touching;
} neighbor;

typedef struct neighbor_list {
    uint32_t count;
    bool any_stay_put;
    vec3 origin;
    neighbor items[MAX_NEIGHBORS]; /* the tightest first */
} neighbor_list;

/* Keeps the tightest, in an order that depends on geometry alone. */
void amble_neighbors_add(neighbor_list *list, const neighbor *added);

/* Replaces the sweep's hit if a neighbour comes sooner. */
void amble_neighbors_sweep(const neighbor_list *list, const capsule_shape *capsule, sweep *cast);

#endif
