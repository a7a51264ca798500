/* The names of results, events and instruction sets. */
#include "amble/world.h"
#include "base/compiler.h"

#define NAME_OF(name, number, message) [number] = #name,
#define MESSAGE_OF(name, number, message) [number] = (message),
#define TEXT(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *amble_result_name(amble_result result) {
    static const char *const names[] = {AMBLE_RESULTS(NAME_OF)};
    return (uint32_t)result < COUNT_OF(names) ? names[result] : "AMBLE_ERROR_UNKNOWN";
}

const char *amble_result_message(amble_result result) {
    static const char *const messages[] = {AMBLE_RESULTS(MESSAGE_OF)};
    return (uint32_t)result < COUNT_OF(messages) ? messages[result] : "an unknown error";
}

const char *amble_version(void) {
    return VERSION_TEXT(AMBLE_VERSION_MAJOR, AMBLE_VERSION_MINOR, AMBLE_VERSION_PATCH);
}

const char *amble_simd_name(amble_simd simd) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "neon", "wasm"};
    return simd < COUNT_OF(names) ? names[simd] : NULL;
}

const char *amble_event_name(amble_event_type type) {
    static const char *const names[] = {
        "jumped",        "left_ground",  "landed",       "stepped",    "contact_began",
        "contact_ended", "knocked_back", "crushed",      "teleported", "sensor_entered",
        "sensor_exited", NULL,           "mode_changed", "impact"};
    return type < COUNT_OF(names) ? names[type] : NULL;
}
