#include "geometry/kernels.h"

#if AMBLE_HAS_X86
/* Only this file may use AVX2, and only after the processor has been asked. */
#include <immintrin.h>
#if defined(__clang__) && defined(_MSC_VER)
/* clang-cl's header leaves these out unless the whole file targets them. Each needs the last. */
#include <smmintrin.h>

#include <avxintrin.h>

#include <avx2intrin.h>
#endif
#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#include "base/lanes_avx2.h"

#include "geometry/kernels_body.h"

const kernels amble_kernels_avx2 = KERNELS_FOR(AMBLE_SIMD_AVX2);

#if defined(__clang__)
#pragma clang attribute pop
#elif defined(__GNUC__)
#pragma GCC pop_options
#endif
#endif
