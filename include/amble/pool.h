/* A small thread pool, for a game without a job system. It is a library of its own (amble::pool),
 * so that the core needs no threads.
 *
 *     amble_pool_create(0, &pool);
 *     def.parallel_for = amble_pool_parallel_for;
 *     def.parallel_for_context = pool;
 *
 * Idle workers keep looking for work for some tenths of a millisecond before they sleep, so the
 * phases of a step pay for one wake-up between them. */
#ifndef AMBLE_POOL_H
#define AMBLE_POOL_H

#include "amble/base.h"
#include "amble/world.h"

#define AMBLE_MAX_POOL_THREADS 1024

typedef struct amble_pool amble_pool;

/* `thread_count` includes the calling thread, so 1 starts none; 0 means one for each processor.
 * A thread that the system refuses gives AMBLE_ERROR_OUT_OF_MEMORY. */
AMBLE_API amble_result amble_pool_create(uint32_t thread_count, amble_pool **pool);

/* Stops the threads. No world may be stepping on it. Null is allowed. */
AMBLE_API void amble_pool_destroy(amble_pool *pool);

/* The calling thread included; 0 for null. */
AMBLE_API uint32_t amble_pool_get_thread_count(const amble_pool *pool);

/* An amble_parallel_for_fn whose context is the pool. The caller takes part in the work. A call
 * that finds the pool busy, from a task or from another thread, runs on its own thread alone. */
AMBLE_API void amble_pool_parallel_for(void *pool, uint32_t count, amble_task_fn task,
                                       void *task_context);

#endif
