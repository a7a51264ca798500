/* A character that a host serves: its stand-in, and the region mirrored for it. */
#ifndef AMBLE_HOST_GUEST_H
#define AMBLE_HOST_GUEST_H

#include "host/state.h"

typedef struct guest {
    table_entry by_character; /* the handle's index and generation */
    table_entry by_stand_in;
    amble_character_id character;
    amble_bounds region; /* what is mirrored for it; kept while it has room, so mirrors last */
    list refusals;       /* mirror *; nearby ones that its filter keeps it from */
} guest;

amble_result amble_guest_add(amble_host *host, amble_character_id character, guest **added);
void amble_guest_remove(amble_host *host, guest *visitor);
guest *amble_guest_find(const amble_host *host, amble_character_id character);

/* False if its character was destroyed. */
bool amble_guest_update_region(amble_host *host, guest *visitor);
void amble_guest_place_stand_in(const amble_host *host, const guest *visitor);

static inline guest *guest_at(const amble_host *host, uint32_t index) {
    return ((guest **)host->guests.items)[index];
}

#endif
