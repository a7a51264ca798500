#include "geometry/kernels.h"

#if AMBLE_HAS_WASM
#include "base/lanes_wasm.h"

#include "geometry/kernels_body.h"

const kernels amble_kernels_wasm = KERNELS_FOR(AMBLE_SIMD_WASM);
#endif
