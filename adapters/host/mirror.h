/* Keeps one Amble body the same as one of the engine's objects. */
#ifndef AMBLE_HOST_MIRROR_H
#define AMBLE_HOST_MIRROR_H

#include "host/pacing.h"
#include "host/state.h"

/* One of the engine's objects that is near a character. */
typedef struct mirror {
    table_entry entry;              /* the object and its part */
    uint32_t wanted_by, refused_by; /* sightings that collide with a stand-in, and that do not */
    uint64_t stamp;                 /* of the sighting for which it was last read */
    bool due;                       /* it was just offered, and must be read */
    bool built;                     /* `shape` is that of state.shape_stamp */
    bool filtered;

    bool struck;       /* since it was last read */
    bool skipped_move; /* its body was made between ticks, while it was moving */
    amble_host *host;
    uint64_t order, arrival;
    uint64_t appeared; /* the tick in which it was last built or teleported */
    geometry shape;
    amble_body_id body;
    amble_object_state state;
    amble_host_traits traits;
    pacing pace;
} mirror;

/* Brings its body up to date with the engine, which has advanced by dt. */
void amble_mirror_update(mirror *copy, double dt);
void amble_mirror_clear(mirror *copy);
/* Gives its body the pose that was last read, after something else has changed that. */
void amble_mirror_put_back(const mirror *copy);
bool amble_mirror_has_new_traits(const mirror *copy);

static inline bool same_body(amble_body_id one, amble_body_id other) {
    return one.generation && one.index == other.index && one.generation == other.generation;
}

static inline mirror *mirror_at(const amble_host *host, uint32_t index) {
    return ((mirror **)host->mirrors.items)[index];
}

#endif
