/* Creating, stepping and destroying a host. */
#include "algebra/vector.h"
#include "amble/world.h"
#include "host/defs.h"
#include "host/fetch.h"
#include "host/guest.h"
#include "host/mirror.h"
#include "host/survey.h"

#include <stdlib.h>

/* s. Sizes the regions until the game gives its own tick. */
#define FIRST_TICK (1.0 / 60)

void amble_host_def_init(amble_host_def *def, size_t size) {
    const amble_host_def defaults = {.reach = 1, .teleport_speed = 50};
    init_def(def, size, &defaults, sizeof defaults);
}

void amble_adapter_def_init(amble_adapter_def *def, size_t size) {
    const amble_adapter_def defaults = {0};
    init_def(def, size, &defaults, sizeof defaults);
}

static amble_result check_range(double value, double limit) {
    if (!isfinite(value)) {
        return AMBLE_ERROR_NOT_FINITE;
    }
    if (value < 0) {
        return AMBLE_ERROR_VALUE_OUT_OF_RANGE;
    }
    return value > limit ? AMBLE_ERROR_LIMIT : AMBLE_OK;
}

static amble_result accept_adapter(amble_adapter_def *ours, const amble_adapter_def *theirs) {
    const amble_result result =
        accept_def(ours, sizeof *ours, SIZE_THROUGH(amble_adapter_def, release), theirs);
    const bool complete = ours->find && ours->read && ours->build && ours->push &&
                          ours->create_stand_in && ours->place_stand_in && ours->destroy_stand_in;
    return result == AMBLE_OK && !complete ? AMBLE_ERROR_NULL_ARGUMENT : result;
}

static amble_result accept_settings(amble_host_def *ours, const amble_host_def *theirs) {
    amble_host_def_init(ours, sizeof *ours);
    amble_result result =
        theirs ? accept_def(ours, sizeof *ours, SIZE_THROUGH(amble_host_def, context), theirs)
               : AMBLE_OK;
    result = result == AMBLE_OK ? check_range(vector_length(ours->origin), AMBLE_MAX_COORDINATE)
                                : result;
    result = result == AMBLE_OK ? check_range(ours->reach, AMBLE_MAX_DISTANCE) : result;
    return result == AMBLE_OK ? check_range(ours->teleport_speed, AMBLE_MAX_SPEED) : result;
}

amble_result amble_host_create(amble_world *world, const amble_adapter_def *adapter,
                               const amble_host_def *def, amble_host **host) {
    amble_host fresh = {
        .world = world, .builder = {.world = world, .store.world = world}, .dt = FIRST_TICK};
    amble_result result = world && host ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT;
    result = result == AMBLE_OK ? accept_adapter(&fresh.adapter, adapter) : result;
    result = result == AMBLE_OK ? accept_settings(&fresh.def, def) : result;
    if (result != AMBLE_OK) {
        return result;
    }
    amble_host *created = malloc(sizeof *created);
    if (!created) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    *created = fresh;
    amble_fetch_start(created);
    *host = created;
    return AMBLE_OK;
}

amble_result amble_host_destroy(amble_host *host) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return host ? entered : AMBLE_OK;
    }
    amble_fetch_stop(host);
    for (uint32_t i = 0; i < host->mirrors.count; i++) {
        amble_mirror_clear(mirror_at(host, i));
        free(mirror_at(host, i));
    }
    while (host->guests.count > 0) {
        amble_guest_remove(host, guest_at(host, host->guests.count - 1));
    }
    if (host->adapter.release) {
        host->adapter.release(host->adapter.context);
    }
    amble_list_free(&host->mirrors);
    amble_list_free(&host->due_mirrors);
    amble_list_free(&host->guests);
    amble_list_free(&host->reachable_boxes);
    amble_builder_free(&host->builder);
    amble_table_free(&host->mirrors_by_object);
    amble_table_free(&host->guests_by_character);
    amble_table_free(&host->guests_by_stand_in);
    amble_table_free(&host->guests_by_cell);
    free(host);
    return AMBLE_OK;
}

static amble_result begin_tick(amble_host *host, double dt, bool steps_at_once) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    amble_host_note(host, check_range(dt, AMBLE_MAX_TICK), "dt", 0);
    if (host->pending.result == AMBLE_OK) {
        host->dt = dt > 0 ? dt : host->dt;
        amble_survey(host, dt, steps_at_once);
    }
    return amble_host_leave(host);
}

amble_result amble_host_begin_tick(amble_host *host, double dt) {
    return begin_tick(host, dt, false);
}

amble_result amble_host_step(amble_host *host, double dt) {
    const amble_result mirrored = begin_tick(host, dt, true);
    if (!host || mirrored == AMBLE_ERROR_BUSY || check_range(dt, AMBLE_MAX_TICK) != AMBLE_OK) {
        return mirrored;
    }
    const amble_result stepped = amble_world_step(host->world, dt);
    amble_host_finish_tick(host);
    return mirrored != AMBLE_OK ? mirrored : stepped;
}

amble_result amble_host_get_counters(const amble_host *host, amble_host_counters *counters,
                                     size_t size) {
    if (!host || !counters) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    if (size > MAX_STRUCT_SIZE) {
        return AMBLE_ERROR_STRUCT_SIZE;
    }
    copy_out(counters, size, &host->counters, sizeof host->counters);
    return AMBLE_OK;
}
