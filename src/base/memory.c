#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

/* Kept just before each block. */
typedef struct block_header {
    void *start;
    size_t size;
} block_header;

void *amble_memory_allocate(allocator *memory, size_t count, size_t size) {
    const size_t overhead = ALIGNMENT + sizeof(block_header);
    if (size != 0 && count > (SIZE_MAX - overhead) / size) {
        return NULL;
    }
    block_header header = {NULL, count * size + overhead};
    if (memory->allocate) {
        spin_lock(&memory->lock);
        header.start = memory->allocate(memory->context, header.size);
        spin_unlock(&memory->lock);
    } else {
        header.start = malloc(header.size);
    }
    if (!header.start) {
        return NULL;
    }
    unsigned char *block = (unsigned char *)header.start + sizeof header;
    block += (ALIGNMENT - (uintptr_t)block % ALIGNMENT) % ALIGNMENT;
    memcpy(block - sizeof header, &header, sizeof header);
    memset(block, 0, count * size);
    return block;
}

void amble_memory_free(allocator *memory, void *block) {
    if (!block) {
        return;
    }
    block_header header;
    memcpy(&header, (unsigned char *)block - sizeof header, sizeof header);
    if (memory->deallocate) {
        spin_lock(&memory->lock);
        memory->deallocate(memory->context, header.start, header.size);
        spin_unlock(&memory->lock);
    } else {
        free(header.start);
    }
}

bool amble_memory_reserve(allocator *memory, void *array_address, uint32_t *capacity,
                          uint32_t needed, size_t size) {
    if (needed <= *capacity) {
        return true;
    }
    uint32_t least = *capacity < UINT32_MAX / 2 ? *capacity + *capacity / 4 : UINT32_MAX;
    uint32_t grown = needed > least ? needed : least;
    void *items = amble_memory_allocate(memory, grown, size);
    if (!items) {
        return false;
    }
    void *old;
    memcpy(&old, array_address, sizeof old);
    if (old) {
        memcpy(items, old, *capacity * size);
    }
    amble_memory_free(memory, old);
    memcpy(array_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
