/* The pool's threads and atomics on POSIX. Every atomic is sequentially consistent. */
#ifndef AMBLE_POOL_THREADS_POSIX_H
#define AMBLE_POOL_THREADS_POSIX_H

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

typedef _Atomic uint32_t counter;

static inline uint32_t counter_load(counter *value) {
    return atomic_load(value);
}

static inline void counter_store(counter *value, uint32_t next) {
    atomic_store(value, next);
}

static inline void counter_add(counter *value, uint32_t amount) {
    atomic_fetch_add(value, amount);
}

static inline bool counter_replace(counter *value, uint32_t expected, uint32_t next) {
    return atomic_compare_exchange_strong(value, &expected, next);
}

/* A lock and the condition that sleepers wait on. */
typedef struct alarm_clock {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} alarm_clock;

static inline bool alarm_init(alarm_clock *clock) {
    if (pthread_mutex_init(&clock->mutex, NULL) != 0)
        return false;
    if (pthread_cond_init(&clock->condition, NULL) == 0)
        return true;
    pthread_mutex_destroy(&clock->mutex);
    return false;
}

static inline void alarm_free(alarm_clock *clock) {
    pthread_cond_destroy(&clock->condition);
    pthread_mutex_destroy(&clock->mutex);
}

static inline void alarm_lock(alarm_clock *clock) {
    pthread_mutex_lock(&clock->mutex);
}

static inline void alarm_unlock(alarm_clock *clock) {
    pthread_mutex_unlock(&clock->mutex);
}

static inline void alarm_wait(alarm_clock *clock) {
    pthread_cond_wait(&clock->condition, &clock->mutex);
}

static inline void alarm_ring(alarm_clock *clock) {
    pthread_cond_broadcast(&clock->condition);
}

typedef pthread_t thread_handle;
typedef void *thread_result;
#define THREAD_CALL

static inline bool thread_start(thread_handle *thread, thread_result (*run)(void *), void *data) {
    return pthread_create(thread, NULL, run, data) == 0;
}

static inline void thread_join(thread_handle thread) {
    pthread_join(thread, NULL);
}

static inline void thread_yield(void) {
    sched_yield();
}

static inline void processor_pause(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static inline uint32_t processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    /* A container or taskset may allow fewer processors than the machine has. */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return count > 0 ? (uint32_t)count : 1;
}

#endif
