/* A shot's ray against one character's shape, which both ends must judge alike. */
#ifndef AMBLE_NET_ENDPOINT_RAY_H
#define AMBLE_NET_ENDPOINT_RAY_H

#include "amble/net.h"
#include "geometry/capsule.h"

#define FIRST_MOMENT_SIZE SIZE_THROUGH(amble_net_moment, reserved)

/* `way` is a unit vector. Replaces `nearest` if the ray meets the shape within its distance. */
void amble_ray_cast_at_shape(const capsule_shape *outline, uint32_t id, vec3 origin, vec3 way,
                             amble_net_hit *nearest);

#endif
