/* The host's calls about characters. */
#include "host/guest.h"
#include "host/search.h"

static amble_result add_character(amble_host *host, amble_character_id character) {
    guest *visitor;
    const amble_result result = amble_guest_add(host, character, &visitor);
    if (result == AMBLE_OK) {
        amble_search_whole_reach(host, visitor);
    }
    return result;
}

amble_result amble_host_add_character(amble_host *host, amble_character_id character) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    if (!amble_guest_find(host, character)) {
        amble_host_note(host, add_character(host, character), "character", 0);
    }
    return amble_host_leave(host);
}

amble_result amble_host_remove_character(amble_host *host, amble_character_id character) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    guest *visitor = amble_guest_find(host, character);
    if (visitor) {
        amble_search_release(visitor, 0);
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
        amble_guest_place_stand_in(host, guest_at(host, i));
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
