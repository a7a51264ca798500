#include "geometry/kernels.h"

#if AMBLE_HAS_WASM
#include "base/lanes_wasm.h"

#include "geometry/kernels_body.h"

const kernels amble_kernels_wasm = {AMBLE_SIMD_WASM, find_children, sweep_blocks, touch_blocks,
                                    gather_blocks};
#endif
