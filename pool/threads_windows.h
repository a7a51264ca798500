/* The pool's threads and atomics on Windows. Every atomic is sequentially consistent. */
#ifndef AMBLE_POOL_THREADS_WINDOWS_H
#define AMBLE_POOL_THREADS_WINDOWS_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <process.h>
#include <stdbool.h>
#include <stdint.h>

typedef volatile LONG counter;

static inline uint32_t counter_load(counter *value) {
    return (uint32_t)InterlockedCompareExchange(value, 0, 0);
}

static inline void counter_store(counter *value, uint32_t next) {
    InterlockedExchange(value, (LONG)next);
}

static inline void counter_add(counter *value, uint32_t amount) {
    InterlockedExchangeAdd(value, (LONG)amount);
}

static inline bool counter_replace(counter *value, uint32_t expected, uint32_t next) {
    return InterlockedCompareExchange(value, (LONG)next, (LONG)expected) == (LONG)expected;
}

/* A lock and the condition that sleepers wait on. */
typedef struct alarm_clock {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
} alarm_clock;

static inline bool alarm_init(alarm_clock *clock) {
    InitializeSRWLock(&clock->lock);
    InitializeConditionVariable(&clock->condition);
    return true;
}

static inline void alarm_free(alarm_clock *clock) {
    (void)clock;
}

static inline void alarm_lock(alarm_clock *clock) {
    AcquireSRWLockExclusive(&clock->lock);
}

static inline void alarm_unlock(alarm_clock *clock) {
    ReleaseSRWLockExclusive(&clock->lock);
}

static inline void alarm_wait(alarm_clock *clock) {
    SleepConditionVariableSRW(&clock->condition, &clock->lock, INFINITE, 0);
}

static inline void alarm_ring(alarm_clock *clock) {
    WakeAllConditionVariable(&clock->condition);
}

typedef HANDLE thread_handle;
typedef unsigned thread_result;
#define THREAD_CALL __stdcall

static inline bool thread_start(thread_handle *thread, thread_result(THREAD_CALL *run)(void *),
                                void *data) {
    *thread = (HANDLE)_beginthreadex(NULL, 0, run, data, 0, NULL);
    return *thread != NULL;
}

static inline void thread_join(thread_handle thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static inline void thread_yield(void) {
    SwitchToThread();
}

static inline void processor_pause(void) {
    YieldProcessor();
}

static inline uint32_t processor_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

#endif
