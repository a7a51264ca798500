/* The one piece of maths that the API offers. */
#include "base/input.h"
#include "base/trig.h"

amble_quat amble_quat_from_axis_angle(amble_vec3 axis, double degrees) {
    if (check_direction(axis) != AMBLE_OK || check_number(degrees, 1e12) != AMBLE_OK) {
        return QUAT_IDENTITY;
    }
    return amble_quat_from_rotation_vector(
        vec3_scale(vec3_normalize_or(axis, axis), degrees * RADIANS_PER_DEGREE));
}
