/* How much of the engine is mirrored for one character. All boxes are in Amble's world. */
#ifndef AMBLE_HOST_REGION_H
#define AMBLE_HOST_REGION_H

#include "amble/world.h"

#include <stdbool.h>

/* m/s. Whatever a character meets is taken to come at it this fast, and to push it as fast, with no
 * warning. The adapter tells of objects that are faster. */
#define ORDINARY_SPEED 50.0

/* m. The most by which a mirrored box stands out of the reachable one. */
#define MAX_OVERHANG 3.0

typedef struct region {
    amble_bounds reachable; /* at its max_speed, with `reach`: what queries must see */
    amble_bounds needed;    /* by its next step; a part of that */
    amble_bounds mirrored;  /* holds `needed`, and is kept while it does, so that mirrors last */
    amble_vec3 center;      /* of the capsule, as the tick began */
    amble_vec3 fitted_at;   /* the same, when `mirrored` last changed */
    amble_bounds asked;     /* from the centre; where calls have lately looked */
    uint32_t asked_ticks;   /* for which that is still mirrored */
} region;

/* m by which a mirrored box is larger than needed: all round, and the way that it is going. */
typedef struct region_slack {
    double around, ahead;
} region_slack;

/* Begins a tick. `margin` is how far in metres others may come or push it. */
void amble_region_plan(region *around, const amble_outlook *outlook, double reach, double margin);

/* Adds what is reachable of the box to what is needed, now and for a while. */
void amble_region_ask(region *around, const amble_bounds *box);

/* True if `mirrored` had to change. */
bool amble_region_fit(region *around, region_slack slack);

/* What a moving box passes of the reachable one. False if that is nothing, or mirrored already. */
bool amble_region_find_lack(const region *around, const amble_fetch *way, amble_bounds *lack);

#endif
