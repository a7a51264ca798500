/* Some threads ask the processor to trap on overflow and the like, as Jolt's do under MSVC. The
 * kernels work on whole vectors, whose unused lanes may overflow, so they run with traps off. Only
 * x86 has traps that games use. */
#ifndef AMBLE_BASE_TRAPS_H
#define AMBLE_BASE_TRAPS_H

#include "base/compiler.h"

#if defined(__SSE2__) && !defined(__wasm__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#include <xmmintrin.h>

/* Returns what restore_traps needs. */
ALWAYS_INLINE uint32_t suspend_traps(void) {
    uint32_t mode = _mm_getcsr();
    if ((mode & _MM_MASK_MASK) != _MM_MASK_MASK) {
        _mm_setcsr(mode | _MM_MASK_MASK);
    }
    return mode;
}

ALWAYS_INLINE void restore_traps(uint32_t mode) {
    if ((mode & _MM_MASK_MASK) != _MM_MASK_MASK) {
        _mm_setcsr(mode);
    }
}
#else
ALWAYS_INLINE uint32_t suspend_traps(void) {
    return 0;
}

ALWAYS_INLINE void restore_traps(uint32_t mode) {
    (void)mode;
}
#endif

#endif
