#include "geometry/kernels.h"

#if AMBLE_HAS_X86
#include "base/lanes_sse2.h"

#include "geometry/kernels_body.h"

const kernels amble_kernels_sse2 = KERNELS_FOR(AMBLE_SIMD_SSE2);
#endif
