/* Allocation through the game's callbacks. Safe to call from several threads. */
#ifndef AMBLE_BASE_MEMORY_H
#define AMBLE_BASE_MEMORY_H

#include "amble/world.h"
#include "base/compiler.h"

typedef struct allocator {
    amble_allocate_fn allocate; /* null: malloc */
    amble_free_fn deallocate;
    void *context;
    volatile long lock;
} allocator;

/* Zeroed and aligned to a cache line. Null on failure, which includes a size that overflows. */
void *amble_memory_allocate(allocator *memory, size_t count, size_t size);

/* Null is allowed. */
void amble_memory_free(allocator *memory, void *block);

/* Grows an array to hold `needed` items, and by a quarter at least, keeping its contents.
 * `array_address` is the address of the array's pointer. On failure nothing changes. */
bool amble_memory_reserve(allocator *memory, void *array_address, uint32_t *capacity,
                          uint32_t needed, size_t size);

#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

#define LIST_RESERVE(memory, list, needed)                                                         \
    ((needed) <= (list).capacity ||                                                                \
     amble_memory_reserve(memory, &(list).items, &(list).capacity, needed, sizeof *(list).items))

/* The new last item, or null if the list could not grow. A full list doubles, since ticks append
 * and should seldom allocate. */
#define LIST_APPEND(memory, list)                                                                  \
    ((list).count < (list).capacity ||                                                             \
             ((list).count < UINT32_MAX / 2 && LIST_RESERVE(memory, list, 2 * (list).count + 1))   \
         ? &(list).items[(list).count++]                                                           \
         : NULL)

#endif
