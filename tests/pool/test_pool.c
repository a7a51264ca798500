#include "amble/pool.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <time.h>

#include <cmocka.h>

enum { MOST_TASKS = 1000 };

typedef struct tally {
    amble_pool *pool;
    uint32_t runs[MOST_TASKS];
} tally;

static void count_run(void *context, uint32_t index) {
    ((tally *)context)->runs[index]++;
}

static void assert_runs(const tally *counts, uint32_t count, uint32_t runs) {
    for (uint32_t i = 0; i < MOST_TASKS; i++)
        assert_int_equal(counts->runs[i], i < count ? runs : 0);
}

static amble_pool *make_pool(uint32_t thread_count) {
    amble_pool *pool = NULL;
    assert_int_equal(amble_pool_create(thread_count, &pool), AMBLE_OK);
    return pool;
}

static void sleep_milliseconds(long milliseconds) {
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void every_index_runs_once(void **state) {
    (void)state;
    for (uint32_t threads = 0; threads <= 4; threads++) {
        amble_pool *pool = make_pool(threads);
        for (uint32_t count = 0; count <= MOST_TASKS; count += 1 + count / 8) {
            tally counts = {0};
            amble_pool_parallel_for(pool, count, count_run, &counts);
            assert_runs(&counts, count, 1);
        }
        amble_pool_destroy(pool);
    }
}

/* Returns only once three threads are inside it together. */
static void meet_the_others(void *context, uint32_t index) {
    (void)index;
    atomic_uint *arrived = context;
    atomic_fetch_add(arrived, 1);
    while (atomic_load(arrived) < 3)
        sleep_milliseconds(1);
}

static void sleeping_workers_wake(void **state) {
    (void)state;
    amble_pool *pool = make_pool(3);
    assert_int_equal(amble_pool_get_thread_count(pool), 3);
    for (int round = 0; round < 3; round++) {
        sleep_milliseconds(30);
        atomic_uint arrived = 0;
        amble_pool_parallel_for(pool, 3, meet_the_others, &arrived);
        assert_int_equal(atomic_load(&arrived), 3);
    }
    amble_pool_destroy(pool);
}

static void count_through_pool(void *context, uint32_t index) {
    tally *counts = (tally *)context + index;
    amble_pool_parallel_for(counts->pool, MOST_TASKS, count_run, counts);
}

static void a_task_may_use_the_pool(void **state) {
    (void)state;
    amble_pool *pool = make_pool(2);
    tally counts[2] = {{.pool = pool}, {.pool = pool}};
    amble_pool_parallel_for(pool, 2, count_through_pool, counts);
    assert_runs(&counts[0], MOST_TASKS, 1);
    assert_runs(&counts[1], MOST_TASKS, 1);
    amble_pool_destroy(pool);
}

static void *count_many_times(void *counts) {
    for (int i = 0; i < 200; i++)
        count_through_pool(counts, 0);
    return NULL;
}

static void two_threads_may_share_a_pool(void **state) {
    (void)state;
    amble_pool *pool = make_pool(3);
    tally counts[2] = {{.pool = pool}, {.pool = pool}};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, count_many_times, &counts[0]), 0);
    count_many_times(&counts[1]);
    pthread_join(other, NULL);
    assert_runs(&counts[0], MOST_TASKS, 200);
    assert_runs(&counts[1], MOST_TASKS, 200);
    amble_pool_destroy(pool);
}

static void bad_input_is_refused(void **state) {
    (void)state;
    amble_pool *pool = NULL;
    assert_int_equal(amble_pool_create(2, NULL), AMBLE_ERROR_NULL_ARGUMENT);
    assert_int_equal(amble_pool_create(AMBLE_MAX_POOL_THREADS + 1, &pool), AMBLE_ERROR_LIMIT);
    assert_null(pool);
    amble_pool_destroy(NULL);

    tally counts = {0};
    amble_pool_parallel_for(NULL, 10, count_run, &counts);
    assert_runs(&counts, 10, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_runs_once),   cmocka_unit_test(sleeping_workers_wake),
        cmocka_unit_test(a_task_may_use_the_pool), cmocka_unit_test(two_threads_may_share_a_pool),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
