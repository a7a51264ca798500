/* Asks the engine what is in a box, and decides which mirrors come, stay and go. */
#ifndef AMBLE_HOST_SEARCH_H
#define AMBLE_HOST_SEARCH_H

#include "host/guest.h"

struct amble_finder {
    amble_host *host;
    guest *visitor;
    enum { FINDER_REPLACES, FINDER_ADDS, FINDER_ADDS_AND_READS, FINDER_HEARS_OF_MOVERS } job;
    uint32_t count; /* of the offers so far */
};

/* ---- As a tick begins ---- */

/* Returns how many mirrors there are already. */
uint32_t amble_search_begin(amble_host *host);

/* Replaces the guest's sightings by what is in its mirrored box. */
void amble_search_region(amble_host *host, guest *visitor);

/* Drops the mirrors that no guest has sighted, and updates the rest. If `all_searched`, every
 * guest has just been searched for, so any of them may be read. */
void amble_search_finish(amble_host *host, uint32_t first_new, double dt, bool all_searched);

/* ---- At any other time. What these add lasts until the next tick. ---- */

/* Mirrors what is in the bounds, and reads again what was mirrored. `visitor` may be null. */
void amble_search_bounds(amble_host *host, guest *visitor, const amble_bounds *bounds);

/* The same round a guest that is in a new place. What cannot be mirrored is the next tick's to
 * report. */
void amble_search_whole_reach(amble_host *host, guest *visitor);

/* Grows the guest's mirrored box to hold `lack`. `dt` is how long ago the new bodies start. */
void amble_search_further(amble_host *host, guest *visitor, const amble_bounds *lack, double dt);

/* Lets go of its sightings from `first` on. */
void amble_search_release(guest *visitor, uint32_t first);

#endif
