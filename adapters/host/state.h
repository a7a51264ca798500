/* What a host holds, and how its calls begin, fail and end. */
#ifndef AMBLE_HOST_STATE_H
#define AMBLE_HOST_STATE_H

#include "algebra/vector.h"
#include "amble/adapter.h"
#include "host/builder.h"
#include "host/containers.h"
#include "host/fault.h"

/* A game may still hold the handle of a body that its character has just walked away from. */
typedef struct former_body {
    amble_body_id body;
    amble_host_object object;
    uint64_t shape_stamp;
    uint32_t part;
} former_body;

enum { REMEMBERED_BODIES = 1024 };

struct amble_host {
    amble_world *world;
    amble_adapter_def adapter;
    amble_host_def def;
    amble_builder builder;

    list mirrors; /* mirror *, in the order in which they are updated */
    table mirrors_by_object;
    list due_mirrors; /* mirror *; room for those that a search between ticks must read */
    uint64_t arrival_count;
    former_body *former_bodies; /* a ring, by former_count; null unless it may fetch */
    uint64_t former_count;

    list guests; /* guest *, in the order added */
    table guests_by_character, guests_by_stand_in, guests_by_cell;
    list reachable_boxes; /* amble_bounds in the engine; one for each guest */
    double widest_region; /* m from a guest's centre */
    bool grid_is_current;

    bool owns_fetch;   /* the world's fetch callback is this host's */
    bool fetches;      /* and is relied on */
    bool is_restoring; /* so an object with a new pose has not moved there */
    bool has_faults;   /* something could not be mirrored, so the next tick reads everything */
    uint64_t tick_count;
    uint64_t latest_upset; /* the tick in which an object was last teleported or reshaped */
    double dt;             /* s; of the latest tick */
    amble_host_counters counters;

    bool reading;   /* inside a call that may run the game's callbacks */
    fault pending;  /* of that call */
    fault reported; /* of the latest call that failed */
    amble_host_object pending_object, reported_object;
};

static inline amble_bounds bounds_in_engine(const amble_host *host, const amble_bounds *box) {
    return (amble_bounds){vector_subtract(box->min, host->def.origin),
                          vector_subtract(box->max, host->def.origin)};
}

/* Brackets a call that changes the host. Leaving returns the first fault noted between them. */
amble_result amble_host_enter(amble_host *host);
void amble_host_note(amble_host *host, amble_result result, const char *name,
                     amble_host_object object);
amble_result amble_host_leave(amble_host *host);

#endif
