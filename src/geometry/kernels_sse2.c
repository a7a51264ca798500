#include "geometry/kernels.h"

#if AMBLE_HAS_X86
#include "base/lanes_sse2.h"

#include "geometry/kernels_body.h"

const kernels amble_kernels_sse2 = {AMBLE_SIMD_SSE2, find_children, sweep_blocks, touch_blocks,
                                    gather_blocks};
#endif
