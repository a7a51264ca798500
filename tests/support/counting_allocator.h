/* An allocator that counts, checks the sizes it is given back, and fails on request. */
#ifndef AMBLE_TESTS_COUNTING_ALLOCATOR_H
#define AMBLE_TESTS_COUNTING_ALLOCATOR_H

#include "amble/world.h"

typedef struct counting_allocator {
    size_t requests;
    size_t live_bytes;
    size_t wrong_sizes;     /* frees whose size was not the one allocated */
    size_t failing_request; /* counted from 1; 0 fails none */
    size_t byte_limit;      /* on live_bytes; 0 is none */
    size_t failures;
} counting_allocator;

void counting_allocator_attach(counting_allocator *allocator, amble_world_def *def);

#endif
