/* One job at a time. Each thread starts on its own share of the indices, so that job after job it
 * meets the memory that it already has in cache, and then helps with the others. Threads claim
 * indices by counting a share's `unclaimed` down, and read the job only once they hold a claim, so
 * the caller never waits for a worker that has yet to wake. */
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
    /* A claim is this part of what is left of a share: few claims, and an even end. */
    CLAIMS_PER_SHARE = 4
};

/* The first is the caller's. */
typedef struct share {
    amble_pool *pool;
    thread_handle worker;
    uint32_t end;
    counter unclaimed;
    char cache_line_gap[64];
} share;

struct amble_pool {
    amble_task_fn task;
    void *task_context;
    uint32_t thread_count;
    counter jobs_posted, finished;
    counter busy, sleepers, stopping;
    alarm_clock alarm;
    share shares[];
};

static void wait_briefly(uint32_t looks) {
    if (looks < PAUSES_BEFORE_YIELD)
        processor_pause();
    else
        thread_yield();
}

static void work_off(amble_pool *pool, share *part) {
    for (uint32_t left; (left = counter_load(&part->unclaimed)) > 0;) {
        uint32_t claim = 1 + (left - 1) / CLAIMS_PER_SHARE;
        if (!counter_replace(&part->unclaimed, left, left - claim))
            continue;
        uint32_t first = part->end - left;
        for (uint32_t i = 0; i < claim; i++)
            pool->task(pool->task_context, first + i);
        counter_add(&pool->finished, claim);
    }
}

static void run_unclaimed_tasks(amble_pool *pool, uint32_t own_share) {
    for (uint32_t i = 0; i < pool->thread_count; i++)
        work_off(pool, &pool->shares[(own_share + i) % pool->thread_count]);
}

static bool is_wanted(amble_pool *pool, uint32_t jobs_seen) {
    return counter_load(&pool->jobs_posted) != jobs_seen || counter_load(&pool->stopping);
}

static void wait_until_wanted(amble_pool *pool, uint32_t jobs_seen) {
    for (uint32_t looks = 0; looks < LOOKS_BEFORE_SLEEP; looks++) {
        if (is_wanted(pool, jobs_seen))
            return;
        wait_briefly(looks);
    }
    /* Counted before the last look: either that sees the job, or its caller sees the sleeper. */
    alarm_lock(&pool->alarm);
    counter_add(&pool->sleepers, 1);
    if (!is_wanted(pool, jobs_seen))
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
    const share *own = data;
    amble_pool *pool = own->pool;
    while (!counter_load(&pool->stopping)) {
        uint32_t jobs_seen = counter_load(&pool->jobs_posted);
        run_unclaimed_tasks(pool, (uint32_t)(own - pool->shares));
        wait_until_wanted(pool, jobs_seen);
    }
    return 0;
}

static void stop_and_free(amble_pool *pool, uint32_t worker_count) {
    counter_store(&pool->stopping, 1);
    wake_sleepers(pool);
    for (uint32_t i = 1; i <= worker_count; i++)
        thread_join(pool->shares[i].worker);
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

    amble_pool *made = calloc(1, sizeof *made + thread_count * sizeof(share));
    if (!made || !alarm_init(&made->alarm)) {
        free(made);
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    made->thread_count = thread_count;
    for (uint32_t i = 1; i < thread_count; i++) {
        made->shares[i].pool = made;
        if (!thread_start(&made->shares[i].worker, run_worker, &made->shares[i])) {
            stop_and_free(made, i - 1);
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
    counter_store(&pool->finished, 0);
    for (uint32_t i = 0, first = 0; i < pool->thread_count; i++) {
        uint32_t end = (uint32_t)((uint64_t)count * (i + 1) / pool->thread_count);
        pool->shares[i].end = end;
        counter_store(&pool->shares[i].unclaimed, end - first);
        first = end;
    }
    counter_add(&pool->jobs_posted, 1);
    wake_sleepers(pool);

    run_unclaimed_tasks(pool, 0);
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
