/* One job at a time. Threads claim its indices by counting `unclaimed` down, and read the job only
 * once they hold a claim, so the caller never waits for a worker that has yet to wake. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for sched_getaffinity */
#endif

#include "amble/pool.h"

#include <stdlib.h>

#ifdef _WIN32
#include "threads_windows.h"
#else
#include "threads_posix.h"
#endif

enum {
    /* A waiting thread pauses, then yields, which lets a peer on the same processor finish. */
    PAUSES_BEFORE_YIELD = 64,
    LOOKS_BEFORE_SLEEP = 2000,
    /* A claim is this share of one thread's part of what is left: few claims, and an even end. */
    CLAIMS_PER_THREAD = 4
};

struct amble_pool {
    amble_task_fn task;
    void *task_context;
    uint32_t task_count;
    uint32_t thread_count;
    counter unclaimed, finished;
    counter busy, sleepers, stopping;
    alarm_clock alarm;
    thread_handle workers[];
};

static void wait_briefly(uint32_t looks) {
    if (looks < PAUSES_BEFORE_YIELD)
        processor_pause();
    else
        thread_yield();
}

static void run_unclaimed_tasks(amble_pool *pool) {
    for (uint32_t left; (left = counter_load(&pool->unclaimed)) > 0;) {
        uint32_t claim = 1 + (left - 1) / (CLAIMS_PER_THREAD * pool->thread_count);
        if (!counter_replace(&pool->unclaimed, left, left - claim))
            continue;
        uint32_t first = pool->task_count - left;
        for (uint32_t i = 0; i < claim; i++)
            pool->task(pool->task_context, first + i);
        counter_add(&pool->finished, claim);
    }
}

static bool is_wanted(amble_pool *pool) {
    return counter_load(&pool->unclaimed) > 0 || counter_load(&pool->stopping);
}

static void wait_until_wanted(amble_pool *pool) {
    for (uint32_t looks = 0; looks < LOOKS_BEFORE_SLEEP; looks++) {
        if (is_wanted(pool))
            return;
        wait_briefly(looks);
    }
    /* Counted before the last look: either that sees the job, or its caller sees the sleeper. */
    alarm_lock(&pool->alarm);
    counter_add(&pool->sleepers, 1);
    if (!is_wanted(pool))
        alarm_wait(&pool->alarm);
    counter_add(&pool->sleepers, UINT32_MAX);
    alarm_unlock(&pool->alarm);
}

static void wake_sleepers(amble_pool *pool) {
    if (counter_load(&pool->sleepers) == 0)
        return;
    alarm_lock(&pool->alarm);
    alarm_ring(&pool->alarm);
    alarm_unlock(&pool->alarm);
}

static thread_result THREAD_CALL run_worker(void *data) {
    amble_pool *pool = data;
    while (!counter_load(&pool->stopping)) {
        run_unclaimed_tasks(pool);
        wait_until_wanted(pool);
    }
    return 0;
}

static void stop_and_free(amble_pool *pool, uint32_t worker_count) {
    counter_store(&pool->stopping, 1);
    wake_sleepers(pool);
    for (uint32_t i = 0; i < worker_count; i++)
        thread_join(pool->workers[i]);
    alarm_free(&pool->alarm);
    free(pool);
}

amble_result amble_pool_create(uint32_t thread_count, amble_pool **pool) {
    if (!pool)
        return AMBLE_ERROR_NULL_ARGUMENT;
    if (thread_count > AMBLE_MAX_POOL_THREADS)
        return AMBLE_ERROR_LIMIT;
    if (thread_count == 0)
        thread_count = processor_count();

    amble_pool *made = calloc(1, sizeof *made + thread_count * sizeof(thread_handle));
    if (!made || !alarm_init(&made->alarm)) {
        free(made);
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    made->thread_count = thread_count;
    for (uint32_t i = 0; i + 1 < thread_count; i++) {
        if (!thread_start(&made->workers[i], run_worker, made)) {
            stop_and_free(made, i);
            return AMBLE_ERROR_OUT_OF_MEMORY;
        }
    }
    *pool = made;
    return AMBLE_OK;
}

void amble_pool_destroy(amble_pool *pool) {
    if (pool)
        stop_and_free(pool, pool->thread_count - 1);
}

uint32_t amble_pool_get_thread_count(const amble_pool *pool) {
    return pool ? pool->thread_count : 0;
}

static void share_job(amble_pool *pool, uint32_t count, amble_task_fn task, void *task_context) {
    pool->task = task;
    pool->task_context = task_context;
    pool->task_count = count;
    counter_store(&pool->finished, 0);
    counter_store(&pool->unclaimed, count);
    wake_sleepers(pool);

    run_unclaimed_tasks(pool);
    for (uint32_t looks = 0; counter_load(&pool->finished) != count; looks++)
        wait_briefly(looks);
}

void amble_pool_parallel_for(void *pool, uint32_t count, amble_task_fn task, void *task_context) {
    amble_pool *self = pool;
    if (!task)
        return;
    if (count > 1 && amble_pool_get_thread_count(self) > 1 && counter_replace(&self->busy, 0, 1)) {
        share_job(self, count, task, task_context);
        counter_store(&self->busy, 0);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        task(task_context, i);
}
