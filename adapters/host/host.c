/* Creating, stepping and destroying a host. */
#include "algebra/vector.h"
#include "amble/world.h"
#include "host/defs.h"
#include "host/guest.h"
#include "host/mirror.h"
#include "host/search.h"
#include "host/state.h"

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
    amble_host fresh = {.world = world,
                        .builder = {.world = world, .store.world = world},
                        .dt = FIRST_TICK,
                        .tick_round = 1};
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
    *host = created;
    return AMBLE_OK;
}

amble_result amble_host_destroy(amble_host *host) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return host ? entered : AMBLE_OK;
    }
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
    amble_list_free(&host->guests);
    amble_builder_free(&host->builder);
    amble_table_free(&host->mirrors_by_object);
    amble_table_free(&host->guests_by_character);
    amble_table_free(&host->guests_by_stand_in);
    free(host);
    return AMBLE_OK;
}

amble_result amble_host_begin_tick(amble_host *host, double dt) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    amble_host_note(host, check_range(dt, AMBLE_MAX_TICK), "dt", 0);
    if (host->pending.result == AMBLE_OK) {
        host->dt = dt > 0 ? dt : host->dt;
        amble_search_all(host, dt);
    }
    return amble_host_leave(host);
}

amble_result amble_host_step(amble_host *host, double dt) {
    const amble_result mirrored = amble_host_begin_tick(host, dt);
    if (!host || mirrored == AMBLE_ERROR_BUSY || check_range(dt, AMBLE_MAX_TICK) != AMBLE_OK) {
        return mirrored;
    }
    const amble_result stepped = amble_world_step(host->world, dt);
    amble_host_finish_tick(host);
    return mirrored != AMBLE_OK ? mirrored : stepped;
}

static amble_result check_bounds(const amble_bounds *bounds) {
    const amble_bounds origin = {{0, 0, 0}, {0, 0, 0}};
    const amble_bounds allowed = aabb_grow(&origin, AMBLE_MAX_COORDINATE);
    if (!bounds) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    const amble_vec3 size = vector_subtract(bounds->max, bounds->min);
    if (!isfinite(size.x) || !isfinite(size.y) || !isfinite(size.z)) {
        return AMBLE_ERROR_NOT_FINITE;
    }
    if (size.x < 0 || size.y < 0 || size.z < 0) {
        return AMBLE_ERROR_NEGATIVE_SIZE;
    }
    return aabb_enclose(&allowed, bounds->min, bounds->max) ? AMBLE_OK : AMBLE_ERROR_LIMIT;
}

amble_result amble_host_include(amble_host *host, amble_character_id character,
                                const amble_bounds *bounds) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    guest *visitor = amble_guest_find(host, character);
    if (!visitor && character.generation) {
        amble_host_note(host, AMBLE_ERROR_STALE_HANDLE, "character", 0);
    }
    amble_host_note(host, check_bounds(bounds), "bounds", 0);
    if (host->pending.result == AMBLE_OK) {
        amble_search_bounds(host, visitor, bounds);
    }
    return amble_host_leave(host);
}

amble_result amble_host_forget(amble_host *host, amble_host_object object) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    for (uint32_t i = 0; i < host->mirrors.count; i++) {
        if (mirror_at(host, i)->entry.key == object) {
            amble_mirror_clear(mirror_at(host, i));
        }
    }
    return amble_host_leave(host);
}

amble_result amble_host_get_object(const amble_host *host, amble_body_id body,
                                   amble_host_object *object) {
    if (!host || !object) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    for (uint32_t i = 0; body.generation && i < host->mirrors.count; i++) {
        const mirror *copy = mirror_at(host, i);
        if (copy->body.index == body.index && copy->body.generation == body.generation) {
            *object = copy->entry.key;
            return AMBLE_OK;
        }
    }
    return AMBLE_ERROR_STALE_HANDLE;
}

amble_body_id amble_host_find_body(const amble_host *host, amble_host_object object) {
    const mirror *copy =
        host ? amble_table_find(&host->mirrors_by_object, object, AMBLE_WHOLE_OBJECT) : NULL;
    return copy ? copy->body : (amble_body_id){0};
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
