#include "geometry/kernels.h"

#include "base/lanes_scalar.h"

#include "geometry/kernels_body.h"

const kernels amble_kernels_scalar = KERNELS_FOR(AMBLE_SIMD_SCALAR);
