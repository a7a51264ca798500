/* Asks the engine what is near, and decides which mirrors come, stay and go. */
#ifndef AMBLE_HOST_SEARCH_H
#define AMBLE_HOST_SEARCH_H

#include "host/guest.h"

/* Mirrors what is in the bounds, beside what is mirrored already. `visitor` may be null. */
void amble_search_bounds(amble_host *host, guest *visitor, const amble_bounds *bounds);

/* Mirrors what is near the characters, and nothing else. */
void amble_search_all(amble_host *host, double dt);

#endif
