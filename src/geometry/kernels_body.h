/* The kernels, written once over a lane type. Each kernels_*.c includes one, then this. */
#ifndef AMBLE_GEOMETRY_KERNELS_BODY_H
#define AMBLE_GEOMETRY_KERNELS_BODY_H

#include "geometry/kernels_flat.h"
#include "geometry/kernels_gather.h"
#include "geometry/kernels_room.h"
#include "geometry/kernels_sweep.h"
#include "geometry/kernels_touch.h"

#define KERNELS_FOR(simd)                                                                          \
    { simd, find_children, sweep_blocks, touch_blocks, gather_blocks, measure_room, cull_flat }

#endif
