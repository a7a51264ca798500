#include "host/guest.h"

#include "algebra/vector.h"

#include <stdlib.h>
#include <string.h>

bool amble_guest_measure(const amble_host *host, amble_character_id character,
                         amble_outlook *outlook) {
    return amble_character_get_outlook(host->world, character, host->dt, outlook,
                                       sizeof *outlook) == AMBLE_OK;
}

static bool measure_stand_in(const amble_host *host, amble_character_id character,
                             amble_outlook *capsule) {
    if (amble_character_get_outlook(host->world, character, 0, capsule, sizeof *capsule) !=
        AMBLE_OK) {
        return false;
    }
    capsule->pose.position = vector_subtract(capsule->pose.position, host->def.origin);
    if (capsule->length > 0) {
        const amble_quat y_to_z = {sqrt(0.5), 0, 0, sqrt(0.5)};
        capsule->pose.rotation = quaternion_product(capsule->pose.rotation, y_to_z);
        capsule->height = capsule->length;
    }
    return true;
}

guest *amble_guest_find(const amble_host *host, amble_character_id character) {
    return amble_table_find(&host->guests_by_character, character.index, character.generation);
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
    amble_outlook capsule;
    if (!measure_stand_in(host, character, &capsule)) {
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
    if (capsule.shape != visitor->shape) {
        amble_guest_place_stand_in(host, visitor);
    }
    host->grid_is_current = false;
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
    if (visitor->is_in_grid) {
        amble_table_remove(&host->guests_by_cell, &visitor->by_cell);
    }
    host->adapter.destroy_stand_in(host->adapter.context, visitor->by_stand_in.key);
    amble_list_free(&visitor->sightings);
    free(visitor);
}

static void reshape_stand_in(amble_host *host, guest *visitor, amble_character_shape shape) {
    amble_table_remove(&host->guests_by_stand_in, &visitor->by_stand_in);
    visitor->by_stand_in.key =
        host->adapter.reshape_stand_in(host->adapter.context, visitor->by_stand_in.key, shape);
    /* It cannot fail, since the entry's own room is still there. */
    (void)amble_table_insert(&host->guests_by_stand_in, &visitor->by_stand_in);
    visitor->shape = shape;
}

void amble_guest_place_stand_in(amble_host *host, guest *visitor) {
    amble_outlook capsule;
    if (!measure_stand_in(host, visitor->character, &capsule)) {
        return;
    }
    if (capsule.shape != visitor->shape && host->adapter.reshape_stand_in) {
        reshape_stand_in(host, visitor, capsule.shape);
    }
    host->adapter.place_stand_in(host->adapter.context, visitor->by_stand_in.key, &capsule.pose,
                                 capsule.radius, capsule.height);
}
