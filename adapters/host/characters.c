/* The characters that a host serves: their stand-ins, and the region mirrored for each. */
#include "host/internal.h"

#include <stdlib.h>
#include <string.h>

/* m. A region is this much larger than needed, so that a character pacing to and fro does not
 * build and drop the same shapes in every tick. */
#define REGION_SLACK 0.5

typedef struct outline {
    amble_pose pose; /* of the capsule's centre, in the engine */
    double radius, height;
    double range; /* m from the centre that the next tick may touch */
} outline;

static bool measure(const amble_host *host, amble_character_id character, outline *capsule) {
    amble_character_def def;
    amble_character_state state;
    if (amble_character_get_def(host->world, character, &def, sizeof def) != AMBLE_OK ||
        amble_character_get_state(host->world, character, &state, sizeof state) != AMBLE_OK) {
        return false;
    }
    const amble_vec3 center = plus_scaled(def.center_offset, vector_of(0, state.height, 0), 0.5);
    const amble_vec3 foot = minus(state.position, host->def.origin);
    capsule->pose.position = plus_scaled(foot, rotated(state.rotation, center), 1);
    capsule->pose.rotation = state.rotation;
    capsule->radius = state.radius;
    capsule->height = state.height;
    /* One that crouches may stand up. */
    const double body = fmax(def.height, state.height) - state.height / 2;
    const double speed = fmax(def.max_speed, norm(state.velocity));
    capsule->range = body + def.skin + fmax(def.step_height, def.snap_distance) + speed * host->dt;
    return true;
}

guest *amble_guest_find(const amble_host *host, amble_character_id character) {
    return amble_table_find(&host->guests_by_character, character.index, character.generation);
}

bool amble_guest_update_region(amble_host *host, guest *visitor) {
    outline capsule;
    if (!measure(host, visitor->character, &capsule)) {
        return false;
    }
    const amble_vec3 position = plus_scaled(capsule.pose.position, host->def.origin, 1);
    const amble_bounds center = {position, position};
    const amble_bounds needed = grown(&center, capsule.range + host->def.reach);
    const amble_bounds too_large = grown(&needed, 3 * REGION_SLACK);
    if (!encloses(&visitor->region, needed.min, needed.max) ||
        !encloses(&too_large, visitor->region.min, visitor->region.max)) {
        visitor->region = grown(&needed, REGION_SLACK);
    }
    return true;
}

static bool enrol(amble_host *host, guest *visitor) {
    if (!amble_list_append(&host->guests, &visitor, sizeof(guest *))) {
        return false;
    }
    if (amble_table_insert(&host->guests_by_character, &visitor->by_character)) {
        if (amble_table_insert(&host->guests_by_stand_in, &visitor->by_stand_in)) {
            return true;
        }
        amble_table_remove(&host->guests_by_character, &visitor->by_character);
    }
    host->guests.count--;
    return false;
}

static amble_result add_guest(amble_host *host, amble_character_id character) {
    const amble_adapter_def *adapter = &host->adapter;
    outline capsule;
    if (!measure(host, character, &capsule)) {
        return AMBLE_ERROR_STALE_HANDLE;
    }
    guest *visitor = calloc(1, sizeof *visitor);
    if (!visitor) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    visitor->character = character;
    visitor->by_character = (table_entry){.key = character.index, .part = character.generation};
    amble_result result = adapter->create_stand_in(adapter->context, &capsule.pose, capsule.radius,
                                                   capsule.height, &visitor->by_stand_in.key);
    if (result == AMBLE_OK && !enrol(host, visitor)) {
        adapter->destroy_stand_in(adapter->context, visitor->by_stand_in.key);
        result = AMBLE_ERROR_OUT_OF_MEMORY;
    }
    if (result != AMBLE_OK) {
        free(visitor);
        return result;
    }
    amble_guest_update_region(host, visitor);
    amble_search_bounds(host, visitor, &visitor->region);
    /* The character was added. What could not be mirrored is the next tick's to report. */
    host->pending = (fault){0};
    return AMBLE_OK;
}

amble_result amble_host_add_character(amble_host *host, amble_character_id character) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    if (!amble_guest_find(host, character)) {
        amble_host_note(host, add_guest(host, character), "character", 0);
    }
    return amble_host_leave(host);
}

void amble_guest_remove(amble_host *host, guest *visitor) {
    guest **guests = host->guests.items;
    uint32_t index = --host->guests.count;
    while (guests[index] != visitor) {
        index--;
    }
    memmove(guests + index, guests + index + 1, (host->guests.count - index) * sizeof(guest *));
    amble_table_remove(&host->guests_by_character, &visitor->by_character);
    amble_table_remove(&host->guests_by_stand_in, &visitor->by_stand_in);
    host->adapter.destroy_stand_in(host->adapter.context, visitor->by_stand_in.key);
    amble_list_free(&visitor->refusals);
    free(visitor);
}

amble_result amble_host_remove_character(amble_host *host, amble_character_id character) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    guest *visitor = amble_guest_find(host, character);
    if (visitor) {
        amble_guest_remove(host, visitor);
    }
    amble_host_note(host, visitor ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE, "character", 0);
    return amble_host_leave(host);
}

amble_result amble_host_finish_tick(amble_host *host) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    for (uint32_t i = 0; i < host->guests.count; i++) {
        const guest *visitor = guest_at(host, i);
        outline capsule;
        if (measure(host, visitor->character, &capsule)) {
            host->adapter.place_stand_in(host->adapter.context, visitor->by_stand_in.key,
                                         &capsule.pose, capsule.radius, capsule.height);
        }
    }
    return amble_host_leave(host);
}

amble_result amble_host_get_stand_in(const amble_host *host, amble_character_id character,
                                     amble_host_object *stand_in) {
    if (!host || !stand_in) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    const guest *visitor = amble_guest_find(host, character);
    if (!visitor) {
        return AMBLE_ERROR_STALE_HANDLE;
    }
    *stand_in = visitor->by_stand_in.key;
    return AMBLE_OK;
}

amble_character_id amble_host_find_character(const amble_host *host, amble_host_object object) {
    const char *entry = host ? amble_table_find(&host->guests_by_stand_in, object, 0) : NULL;
    if (!entry) {
        return (amble_character_id){0};
    }
    return ((const guest *)(entry - offsetof(guest, by_stand_in)))->character;
}
