/* Passing structs that grow at the end between a game and a library of another version. The
 * rule is the core's: a struct may be larger than ours, and what we do not know of it is ignored.
 */
#ifndef AMBLE_HOST_DEFS_H
#define AMBLE_HOST_DEFS_H

#include "amble/base.h"

#include <string.h>

/* No struct of any version comes near this, so a larger size is garbage. */
#define MAX_STRUCT_SIZE 65536u

/* Fills the caller's `size` bytes from ours. Fields that we do not know become zero. */
static inline void copy_out(void *theirs, size_t size, const void *ours, size_t our_size) {
    memset(theirs, 0, size);
    memcpy(theirs, ours, size < our_size ? size : our_size);
}

static inline void init_def(void *def, size_t size, const void *defaults, size_t our_size) {
    const uint32_t struct_size = (uint32_t)size;
    if (def && size >= sizeof struct_size && size <= MAX_STRUCT_SIZE) {
        copy_out(def, size, defaults, our_size);
        memcpy(def, &struct_size, sizeof struct_size);
    }
}

/* The size that a def had in its first release: up to the end of what was then its last field. */
#define SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(void *))

/* Lays the caller's def over `ours`, which holds the defaults. */
static inline amble_result accept_def(void *ours, size_t our_size, size_t first_size,
                                      const void *theirs) {
    uint32_t size;
    if (!theirs) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    memcpy(&size, theirs, sizeof size);
    if (size < first_size || size > MAX_STRUCT_SIZE) {
        return AMBLE_ERROR_STRUCT_SIZE;
    }
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return AMBLE_OK;
}

#endif
