#include "host/state.h"

void amble_host_note(amble_host *host, amble_result result, const char *name,
                     amble_host_object object) {
    if (host->pending.result == AMBLE_OK) {
        fault_note(&host->pending, result, name);
        host->pending_object = object;
    }
}

/* Destroying nothing is refused as busy during a step, before the handle is looked at. */
static bool world_is_busy(amble_world *world) {
    return amble_shape_destroy(world, (amble_shape_id){0}) == AMBLE_ERROR_BUSY;
}

amble_result amble_host_enter(amble_host *host) {
    if (!host) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    if (host->reading || world_is_busy(host->world)) {
        return AMBLE_ERROR_BUSY;
    }
    host->reading = true;
    host->pending = (fault){0};
    return AMBLE_OK;
}

amble_result amble_host_leave(amble_host *host) {
    host->reading = false;
    if (host->pending.result != AMBLE_OK) {
        host->reported = host->pending;
        host->reported_object = host->pending_object;
    }
    return host->pending.result;
}

const char *amble_host_last_error(const amble_host *host, amble_host_object *object) {
    if (object) {
        *object = host ? host->reported_object : 0;
    }
    return host ? host->reported.name : "";
}
