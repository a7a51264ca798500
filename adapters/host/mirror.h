/* Keeps one Amble body the same as one of the engine's objects. */
#ifndef AMBLE_HOST_MIRROR_H
#define AMBLE_HOST_MIRROR_H

#include "host/pacing.h"
#include "host/state.h"

/* One of the engine's objects that is near a character. */
typedef struct mirror {
    table_entry entry; /* the object and its part */
    amble_host *host;
    uint64_t order, arrival;

    /* The latest rounds in which it was offered, collided with a stand-in, and did not. */
    uint64_t offered, wanted, refused;

    bool built;  /* `shape` is that of state.shape_stamp */
    bool struck; /* since it was last read */
    bool filtered;
    geometry shape;
    amble_body_id body;
    amble_object_state state;
    amble_host_traits traits;
    pacing pace;
} mirror;

/* Brings its body up to date with the engine, which has advanced by dt. */
void amble_mirror_update(mirror *copy, double dt);
void amble_mirror_clear(mirror *copy);

static inline mirror *mirror_at(const amble_host *host, uint32_t index) {
    return ((mirror **)host->mirrors.items)[index];
}

#endif
