/* A saved state names bodies whose mirrors exist only while a character is near. So a restore runs
 * twice: once to put the characters in their places, and once more when those have been mirrored.
 */
#include "amble/state.h"
#include "host/mirror.h"
#include "host/search.h"

#include <stdlib.h>

static amble_result check_characters(amble_host *host, const void *data, size_t size) {
    uint32_t count = 0;
    amble_result result = amble_world_find_differences(host->world, data, size, NULL, 0, 0, &count);
    amble_difference *found = calloc((size_t)count + 1, sizeof *found);
    if (result == AMBLE_OK) {
        result = found ? amble_world_find_differences(host->world, data, size, found, sizeof *found,
                                                      count, &count)
                       : AMBLE_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; result == AMBLE_OK && i < count; i++) {
        result = AMBLE_IS_NULL(found[i].character) ? AMBLE_OK : AMBLE_ERROR_STATE_MISMATCH;
    }
    free(found);
    return result;
}

static amble_result restore(amble_host *host, amble_character_id character, const void *data,
                            size_t size) {
    const amble_result result = AMBLE_IS_NULL(character)
                                    ? amble_world_restore_matching(host->world, data, size)
                                    : amble_character_restore(host->world, character, data, size);
    amble_host_note(host, result, amble_world_last_error(host->world), 0);
    return result;
}

/* The engine has been restored too, so no mirror may take its change of pose for a move. */
static void drop_mirrors(amble_host *host) {
    for (uint32_t i = 0; i < host->guests.count; i++) {
        amble_search_release(guest_at(host, i), 0);
    }
    amble_search_finish(host, host->mirrors.count, 0, false);
}

static void mirror_surroundings(amble_host *host, amble_character_id only) {
    host->is_restoring = true;
    for (uint32_t i = 0; i < host->guests.count; i++) {
        guest *visitor = guest_at(host, i);
        if (AMBLE_IS_NULL(only) || AMBLE_SAME(only, visitor->character)) {
            amble_guest_place_stand_in(host, visitor);
            amble_search_whole_reach(host, visitor);
        }
    }
    host->is_restoring = false;
}

static void restore_world(amble_host *host, const void *data, size_t size) {
    const amble_character_id all = {0};
    const amble_result result = check_characters(host, data, size);
    amble_host_note(host, result, result == AMBLE_ERROR_STATE_MISMATCH ? "characters" : "data", 0);
    if (result != AMBLE_OK || restore(host, all, data, size) != AMBLE_OK) {
        return;
    }
    drop_mirrors(host);
    mirror_surroundings(host, all);
    restore(host, all, data, size);
    /* The state holds poses of mirrors, and one without a key may have gone to another's. */
    for (uint32_t i = 0; i < host->mirrors.count; i++) {
        amble_mirror_put_back(mirror_at(host, i));
    }
}

amble_result amble_host_restore(amble_host *host, amble_character_id character, const void *data,
                                size_t size) {
    const amble_result entered = amble_host_enter(host);
    if (entered != AMBLE_OK) {
        return entered;
    }
    if (AMBLE_IS_NULL(character)) {
        restore_world(host, data, size);
    } else if (restore(host, character, data, size) == AMBLE_OK) {
        mirror_surroundings(host, character);
        restore(host, character, data, size);
    }
    return amble_host_leave(host);
}
