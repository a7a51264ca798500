/* Chooses the kernels that the processor can run. */
#include "geometry/kernels.h"

#if AMBLE_HAS_X86
#if defined(_MSC_VER)
#include <intrin.h>

static void ask_processor(int leaf, uint32_t registers[4]) {
    __cpuidex((int *)registers, leaf, 0);
}
#else
#include <cpuid.h>

static void ask_processor(int leaf, uint32_t registers[4]) {
    __cpuid_count(leaf, 0, registers[0], registers[1], registers[2], registers[3]);
}
#endif

static uint32_t registers_saved_by_system(void) {
#if defined(_MSC_VER) && !defined(__clang__)
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low;
    uint32_t high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static bool has_avx2(void) {
    const uint32_t xsave_and_avx = (1u << 27) | (1u << 28);
    const uint32_t xmm_and_ymm = 6;
    uint32_t registers[4];
    ask_processor(0, registers);
    if (registers[0] < 7) {
        return false;
    }
    ask_processor(1, registers);
    if ((registers[2] & xsave_and_avx) != xsave_and_avx ||
        (registers_saved_by_system() & xmm_and_ymm) != xmm_and_ymm) {
        return false;
    }
    ask_processor(7, registers);
    return (registers[1] & (1u << 5)) != 0;
}
#endif

const kernels *amble_kernels_choose(amble_simd simd) {
    const kernels *const fastest_first[] = {
#if AMBLE_HAS_X86
        has_avx2() ? &amble_kernels_avx2 : NULL,
        &amble_kernels_sse2,
#elif AMBLE_HAS_NEON
        &amble_kernels_neon,
#elif AMBLE_HAS_WASM
        &amble_kernels_wasm,
#endif
        &amble_kernels_scalar
    };
    for (size_t i = 0; i < COUNT_OF(fastest_first); i++) {
        if (fastest_first[i] && (simd == AMBLE_SIMD_BEST || fastest_first[i]->simd == simd)) {
            return fastest_first[i];
        }
    }
    return NULL;
}
