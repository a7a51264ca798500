/* Finds the guests near a box, so that a query or a moving object need not look at them all. */
#ifndef AMBLE_HOST_GUEST_GRID_H
#define AMBLE_HOST_GUEST_GRID_H

#include "host/guest.h"

typedef void (*guest_fn)(amble_host *host, guest *visitor, void *context);

/* Visits at least those whose reachable or mirrored box touches `box`, in the same order in every
 * run. */
void amble_grid_visit_guests(amble_host *host, const amble_bounds *box, guest_fn visit,
                             void *context);

#endif
