/* What the host's files share. */
#ifndef AMBLE_HOST_INTERNAL_H
#define AMBLE_HOST_INTERNAL_H

#include "amble/adapter.h"
#include "amble/amble.h"
#include "host/algebra.h"
#include "host/containers.h"

typedef struct fault {
    amble_result result;
    char name[64];
} fault;

/* The first fault stands. */
void amble_fault_note(fault *first, amble_result result, const char *name);

/* ---- builder.c ---- */

typedef struct geometry {
    amble_shape_id shape; /* null if it has no pieces */
    list sources;         /* what the adapter lent, to be released with the shape */
    fault refusal;
} geometry;

/* The lists are kept from one object to the next. */
struct amble_builder {
    amble_world *world;
    geometry *output;
    list shapes, poses, points;
};

geometry amble_geometry_build(amble_host *host, amble_host_object object, uint32_t part);

/* No body may use it any more. */
void amble_geometry_free(amble_world *world, geometry *built);

/* ---- mirror.c ---- */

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
} mirror;

/* Brings its body up to date with the engine, which has advanced by dt. */
void amble_mirror_update(mirror *copy, double dt);
void amble_mirror_clear(mirror *copy);

/* ---- characters.c ---- */

typedef struct guest {
    table_entry by_character; /* the handle's index and generation */
    table_entry by_stand_in;
    amble_character_id character;
    amble_bounds region; /* what is mirrored for it; kept while it has room, so mirrors last */
    list refusals;       /* mirror *; nearby ones that its filter keeps it from */
} guest;

guest *amble_guest_find(const amble_host *host, amble_character_id character);

/* False if its character was destroyed. */
bool amble_guest_update_region(amble_host *host, guest *visitor);
void amble_guest_remove(amble_host *host, guest *visitor);

/* ---- search.c ---- */

/* Mirrors what is in the bounds, beside what is mirrored already. `visitor` may be null. */
void amble_search_bounds(amble_host *host, guest *visitor, const amble_bounds *bounds);

/* Mirrors what is near the characters, and nothing else. */
void amble_search_all(amble_host *host, double dt);

/* ---- host.c ---- */

struct amble_host {
    amble_world *world;
    amble_adapter_def adapter;
    amble_host_def def;
    amble_builder builder;

    list mirrors; /* mirror *, in the order in which they are updated */
    table mirrors_by_object;
    list guests; /* guest *, in the order added */
    table guests_by_character, guests_by_stand_in;

    uint64_t round;      /* of searches */
    uint64_t tick_round; /* the one with which the latest tick began */
    double dt;           /* s; of the latest tick */
    amble_host_counters counters;

    bool reading;   /* inside a call that may run the game's callbacks */
    fault pending;  /* of that call */
    fault reported; /* of the latest call that failed */
    amble_host_object pending_object, reported_object;
};

/* Brackets a call that changes the host. Leaving returns the first fault noted between them. */
amble_result amble_host_enter(amble_host *host);
void amble_host_note(amble_host *host, amble_result result, const char *name,
                     amble_host_object object);
amble_result amble_host_leave(amble_host *host);

static inline mirror *mirror_at(const amble_host *host, uint32_t index) {
    return ((mirror **)host->mirrors.items)[index];
}

static inline guest *guest_at(const amble_host *host, uint32_t index) {
    return ((guest **)host->guests.items)[index];
}

#endif
