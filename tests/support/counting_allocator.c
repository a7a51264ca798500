#include "support/counting_allocator.h"

#include <stdlib.h>
#include <string.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate(void *context, size_t size) {
    counting_allocator *allocator = context;
    allocator->requests++;
    if (allocator->requests == allocator->failing_request ||
        (allocator->byte_limit > 0 && allocator->live_bytes + size > allocator->byte_limit)) {
        allocator->failures++;
        return NULL;
    }
    header *block = malloc(sizeof *block + size);
    if (!block) {
        return NULL;
    }
    block->size = size;
    allocator->live_bytes += size;
    /* Different rubbish each time, so that reading memory that was never written shows. */
    return memset(block + 1, (int)(0x80U | (allocator->requests & 0x7fU)), size);
}

static void deallocate(void *context, void *memory, size_t size) {
    counting_allocator *allocator = context;
    if (memory) {
        header *block = (header *)memory - 1;
        allocator->wrong_sizes += block->size != size;
        allocator->live_bytes -= block->size;
        free(block);
    }
}

void counting_allocator_attach(counting_allocator *allocator, amble_world_def *def) {
    def->allocate = allocate;
    def->deallocate = deallocate;
    def->allocator_context = allocator;
}
