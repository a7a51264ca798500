/* A character that a host serves: its stand-in, and what the engine offered for it. */
#ifndef AMBLE_HOST_GUEST_H
#define AMBLE_HOST_GUEST_H

#include "amble/world.h"
#include "host/region.h"
#include "host/state.h"

/* One offer of an object. It keeps the mirror alive. */
typedef struct sighting {
    amble_host_object object;
    uint64_t stamp; /* odd for a fixed object; else one of the two below */
    struct mirror *copy;
    uint32_t part;
    bool collides;
} sighting;

enum { STAMP_MAY_MOVE = 0, STAMP_IN_DOUBT = 2 };

typedef struct guest {
    table_entry by_character; /* the handle's index and generation */
    table_entry by_stand_in;
    amble_character_id character;
    amble_character_shape shape; /* of its stand-in */
    list sightings;              /* in the order offered, which seldom changes from tick to tick */
    bool must_search;            /* in the next tick, even if the game announces its changes */
    bool sees_movers;            /* some of its sightings are not of fixed objects */
    bool has_news;               /* in this tick, one of them has come or changed */
    region around;
    table_entry by_cell; /* see guest_grid.h */
    bool is_in_grid;
} guest;

amble_result amble_guest_add(amble_host *host, amble_character_id character, guest **added);

/* Its sightings must have been released, or their mirrors freed. */
void amble_guest_remove(amble_host *host, guest *visitor);
guest *amble_guest_find(const amble_host *host, amble_character_id character);

/* False if its character was destroyed. */
bool amble_guest_measure(const amble_host *host, amble_character_id character,
                         amble_outlook *outlook);
void amble_guest_place_stand_in(amble_host *host, guest *visitor);

static inline guest *guest_at(const amble_host *host, uint32_t index) {
    return ((guest **)host->guests.items)[index];
}

static inline sighting *sighting_at(const guest *visitor, uint32_t index) {
    return (sighting *)visitor->sightings.items + index;
}

#endif
