/* Of bodies that move differently, which is the world? Their speeds cannot say, since the whole
 * room may be moving. One that stands still is. Failing that, the more there is nearby that moves
 * with a body, the firmer it is. */
#ifndef AMBLE_COLLISION_SCENERY_H
#define AMBLE_COLLISION_SCENERY_H

#include "collision/contact.h"

enum { MAX_RIVALS = 16 };

/* Bodies by index, each once. If there are too many, the lowest are kept. */
typedef struct body_set {
    uint32_t count;
    uint32_t items[MAX_RIVALS];
} body_set;

void amble_body_set_add(body_set *set, uint32_t body);

/* Adds those within `range` of the capsule. */
void amble_body_set_add_touched(body_set *set, const search_scope *search,
                                const capsule_shape *capsule, double range);

/* Two of the bodies that squeeze a capsule: the one to keep out of, and the one to give up on. */
typedef struct squeeze_roles {
    uint32_t firmest;
    uint32_t intruder; /* NO_COLLIDER if all move as one */
} squeeze_roles;

squeeze_roles amble_scenery_judge_squeeze(const amble_world *world, const capsule_shape *capsule,
                                          const body_set *set);

/* The velocity of the firmest of `ground` and the bodies round the capsule. `ground` may be
 * NO_COLLIDER. */
vec3 amble_scenery_velocity(const search_scope *search, const capsule_shape *capsule,
                            uint32_t ground);

#endif
