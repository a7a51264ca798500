#include "geometry/kernels.h"

#if AMBLE_HAS_X86
/* Only this file may use AVX2, and only after the processor has been asked. */
#include <immintrin.h>
#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2")
#endif

#include "base/lanes_avx2.h"

#include "geometry/kernels_body.h"

const kernels amble_kernels_avx2 = KERNELS_FOR(AMBLE_SIMD_AVX2);

#if defined(__clang__)
#pragma clang attribute pop
#endif
#endif
