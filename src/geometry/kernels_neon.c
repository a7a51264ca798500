#include "geometry/kernels.h"

#if AMBLE_HAS_NEON
#include "base/lanes_neon.h"

#include "geometry/kernels_body.h"

const kernels amble_kernels_neon = {AMBLE_SIMD_NEON, find_children, sweep_blocks, touch_blocks,
                                    gather_blocks};
#endif
