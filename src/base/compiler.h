/* The few things that compilers spell differently. */
#ifndef AMBLE_BASE_COMPILER_H
#define AMBLE_BASE_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define ALWAYS_INLINE static __forceinline
#define NEVER_INLINE static __declspec(noinline)

static inline void prefetch(const void *address) {
    (void)address;
}

static inline void prefetch_to_write(const void *address) {
    (void)address;
}

static inline uint32_t lowest_bit(uint32_t bits) {
    unsigned long index;
    _BitScanForward(&index, bits);
    return index;
}

static inline void spin_lock(volatile long *lock) {
    while (_InterlockedExchange(lock, 1) != 0) {
    }
}

static inline void spin_unlock(volatile long *lock) {
    _InterlockedExchange(lock, 0);
}

static inline void raise_flag(volatile long *flag) {
    _InterlockedExchange(flag, 1);
}
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))

ALWAYS_INLINE void prefetch(const void *address) {
    __builtin_prefetch(address);
}

/* It also takes the line from other cores. The builtin needs a compiler flag for that on x86. */
ALWAYS_INLINE void prefetch_to_write(const void *address) {
#if defined(__x86_64__)
    __asm__ volatile("prefetchw %0" : : "m"(*(const char *)address));
#else
    __builtin_prefetch(address, 1);
#endif
}

ALWAYS_INLINE uint32_t lowest_bit(uint32_t bits) {
    return (uint32_t)__builtin_ctz(bits);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it. */
static inline void spin_lock(volatile long *lock) {
    while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE) != 0) {
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it. */
static inline void spin_unlock(volatile long *lock) {
    __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}

/* From any thread. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it. */
static inline void raise_flag(volatile long *flag) {
    if (!__atomic_load_n(flag, __ATOMIC_RELAXED)) {
        __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
    }
}
#endif

ALWAYS_INLINE void prefetch_bytes(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += 64) {
        prefetch((const unsigned char *)start + at);
    }
}

ALWAYS_INLINE void prefetch_bytes_to_write(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += 64) {
        prefetch_to_write((const unsigned char *)start + at);
    }
}

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define NO_INDEX UINT32_MAX

#endif
