#include "base/rotation.h"

#include "base/trig.h"

quat amble_quat_from_rotation_vector(vec3 rotation) {
    double angle = vec3_length(rotation);
    if (angle == 0.0) {
        return QUAT_IDENTITY;
    }
    vec3 v = vec3_scale(rotation, amble_sin(0.5 * angle) / angle);
    return (quat){v.x, v.y, v.z, amble_cos(0.5 * angle)};
}

vec3 amble_quat_to_rotation_vector(quat q) {
    vec3 v = q.w < 0.0 ? vec3_negate(quat_vector(q)) : quat_vector(q);
    double sine = vec3_length(v);
    return sine == 0.0 ? VEC3_ZERO : vec3_scale(v, 2.0 * amble_atan2(sine, fabs(q.w)) / sine);
}

quat amble_quat_from_frame(vec3 up, vec3 facing) {
    vec3 x = vec3_cross(up, facing);
    vec3 y = up;
    vec3 z = facing;
    /* Each form is the quaternion times one of its own components; take one that is not small. */
    quat q;
    if (x.x + y.y + z.z > 0.0) {
        q = (quat){y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z};
    } else if (x.x > y.y && x.x > z.z) {
        q = (quat){1.0 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y};
    } else if (y.y > z.z) {
        q = (quat){y.x + x.y, 1.0 - x.x + y.y - z.z, z.y + y.z, z.x - x.z};
    } else {
        q = (quat){z.x + x.z, z.y + y.z, 1.0 - x.x - y.y + z.z, x.y - y.x};
    }
    return quat_normalize(q);
}

quat amble_quat_between(vec3 from, vec3 to, vec3 axis_if_opposite) {
    double w = 1.0 + vec3_dot(from, to);
    if (w < 1e-10) {
        return (quat){axis_if_opposite.x, axis_if_opposite.y, axis_if_opposite.z, 0.0};
    }
    vec3 axis = vec3_cross(from, to);
    return quat_normalize((quat){axis.x, axis.y, axis.z, w});
}
