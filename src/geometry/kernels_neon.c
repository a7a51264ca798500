#include "geometry/kernels.h"

#if AMBLE_HAS_NEON
#include "base/lanes_neon.h"

#include "geometry/kernels_body.h"

const kernels amble_kernels_neon = KERNELS_FOR(AMBLE_SIMD_NEON);
#endif
