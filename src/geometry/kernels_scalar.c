#include "geometry/kernels.h"

#include "base/lanes_scalar.h"

#include "geometry/kernels_body.h"

const kernels amble_kernels_scalar = {AMBLE_SIMD_SCALAR, find_children, sweep_blocks, touch_blocks,
                                      gather_blocks};
