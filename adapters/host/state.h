/* What a host holds, and how its calls begin, fail and end. */
#ifndef AMBLE_HOST_STATE_H
#define AMBLE_HOST_STATE_H

#include "amble/adapter.h"
#include "host/builder.h"
#include "host/containers.h"
#include "host/fault.h"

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

#endif
