/* Why something failed, and the name of what was at fault. */
#ifndef AMBLE_HOST_FAULT_H
#define AMBLE_HOST_FAULT_H

#include "amble/base.h"

#include <string.h>

typedef struct fault {
    amble_result result;
    char name[64];
} fault;

/* The first fault stands. */
static inline void fault_note(fault *first, amble_result result, const char *name) {
    if (first->result == AMBLE_OK && result != AMBLE_OK) {
        const size_t length = strlen(name), room = sizeof first->name - 1;
        *first = (fault){.result = result};
        memcpy(first->name, name, length < room ? length : room);
    }
}

#endif
