#include "net/endpoint/ray.h"

#include "geometry/segment.h"

#define HIT_TOLERANCE 1e-7 /* m */

void amble_ray_cast_at_shape(const capsule_shape *outline, uint32_t id, vec3 origin, vec3 way,
                             amble_net_hit *nearest) {
    capsule_shape tip = round_capsule(origin, outline->axis, 0.0, 0.0);
    capsule_contact met = capsule_touch(&tip, outline);
    if (met.gap <= 0.0 ? nearest->distance > 0.0
                       : capsule_sweep(&tip, outline, vec3_scale(way, nearest->distance), 0.0,
                                       HIT_TOLERANCE, &met)) {
        double distance = met.time * nearest->distance;
        *nearest =
            (amble_net_hit){vec3_add_scaled(origin, way, distance),
                            vec3_normalize_or(met.normal, vec3_negate(way)), distance, id, 0};
    }
}
