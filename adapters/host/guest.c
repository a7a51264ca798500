#include "host/guest.h"

#include "algebra/vector.h"
#include "amble/character.h"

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
    const amble_vec3 center =
        vector_add_scaled(def.center_offset, vector_make(0, state.height, 0), 0.5);
    const amble_vec3 foot = vector_subtract(state.position, host->def.origin);
    capsule->pose.position =
        vector_add_scaled(foot, quaternion_sandwich(state.rotation, center), 1);
    capsule->pose.rotation = state.rotation;
    capsule->radius = state.radius;
    capsule->height = state.height;
    /* One that crouches may stand up. */
    const double body = fmax(def.height, state.height) - state.height / 2;
    const double speed = fmax(def.max_speed, vector_length(state.velocity));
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
    const amble_vec3 position = vector_add_scaled(capsule.pose.position, host->def.origin, 1);
    const amble_bounds center = {position, position};
    const amble_bounds needed = aabb_grow(&center, capsule.range + host->def.reach);
    const amble_bounds too_large = aabb_grow(&needed, 3 * REGION_SLACK);
    if (!aabb_enclose(&visitor->region, needed.min, needed.max) ||
        !aabb_enclose(&too_large, visitor->region.min, visitor->region.max)) {
        visitor->region = aabb_grow(&needed, REGION_SLACK);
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

amble_result amble_guest_add(amble_host *host, amble_character_id character, guest **added) {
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
    *added = visitor;
    return AMBLE_OK;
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

void amble_guest_place_stand_in(const amble_host *host, const guest *visitor) {
    outline capsule;
    if (measure(host, visitor->character, &capsule)) {
        host->adapter.place_stand_in(host->adapter.context, visitor->by_stand_in.key, &capsule.pose,
                                     capsule.radius, capsule.height);
    }
}
