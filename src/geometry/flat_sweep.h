/* The sweep and the touch of kernels.h, for a cylinder or a box. `flat` is in the set's frame. */
#ifndef AMBLE_GEOMETRY_FLAT_SWEEP_H
#define AMBLE_GEOMETRY_FLAT_SWEEP_H

#include "geometry/flat.h"
#include "geometry/kernels.h"

void amble_flat_sweep(const kernels *lanes, const capsule_shape *flat, vec3 motion,
                      const local_capsule *local, const gathered_set *set, local_contact *best);
void amble_flat_touch(const kernels *lanes, const capsule_shape *flat, const local_capsule *local,
                      const gathered_set *set, touch_fn found, void *context);

#endif
