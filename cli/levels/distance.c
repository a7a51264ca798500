#include "levels/distance.h"

#include "algebra/vector.h"

static double clamp_share(double share) {
    return share > 0 ? fmin(share, 1) : 0;
}

static double point_segment_distance(amble_vec3 point, amble_vec3 a, amble_vec3 b) {
    const amble_vec3 along = vector_subtract(b, a);
    const double squared = vector_dot(along, along);
    const double share = squared > 0 ? vector_dot(vector_subtract(point, a), along) / squared : 0;
    return vector_distance(point, vector_add_scaled(a, along, clamp_share(share)));
}

/* The nearest points are at an end of either segment, or where the two lines come closest. Every
 * candidate is a distance between real points, so a poor one cannot give too small an answer. */
static double segment_segment_distance(amble_vec3 a, amble_vec3 b, amble_vec3 c, amble_vec3 d) {
    double nearest = fmin(fmin(point_segment_distance(a, c, d), point_segment_distance(b, c, d)),
                          fmin(point_segment_distance(c, a, b), point_segment_distance(d, a, b)));
    const amble_vec3 other = vector_subtract(d, c);
    const amble_vec3 across = vector_cross(vector_subtract(b, a), other);
    const double squared = vector_dot(across, across);
    if (squared > 0) {
        const double share =
            vector_dot(vector_cross(vector_subtract(c, a), other), across) / squared;
        nearest = fmin(nearest, point_segment_distance(vector_mix(a, b, clamp_share(share)), c, d));
    }
    return nearest;
}

/* Whether the line through the point meets the triangle. Two triangles that share an edge work out
 * the same number for it, so no line slips between them. */
static bool line_meets(amble_vec3 point, amble_vec3 direction, const amble_vec3 corners[3]) {
    bool left = false;
    bool right = false;
    for (size_t i = 0; i < 3; i++) {
        const double side = vector_dot(vector_cross(vector_subtract(corners[i], point),
                                                    vector_subtract(corners[(i + 1) % 3], point)),
                                       direction);
        left = left || side > 0;
        right = right || side < 0;
    }
    return left != right;
}

bool segment_crosses_triangle(amble_vec3 from, amble_vec3 to, const amble_vec3 corners[3],
                              double *share) {
    const amble_vec3 normal = triangle_normal(corners);
    const double before = vector_dot(vector_subtract(from, corners[0]), normal);
    const double after = vector_dot(vector_subtract(to, corners[0]), normal);
    if ((before > 0) == (after > 0) || !line_meets(from, vector_subtract(to, from), corners)) {
        return false;
    }
    *share = before / (before - after);
    return true;
}

static double point_face_distance(amble_vec3 point, const amble_vec3 corners[3]) {
    const amble_vec3 normal = vector_unit(triangle_normal(corners));
    return line_meets(point, normal, corners)
               ? fabs(vector_dot(vector_subtract(point, corners[0]), normal))
               : HUGE_VAL;
}

double segment_triangle_distance(amble_vec3 a, amble_vec3 b, const amble_vec3 corners[3]) {
    double share = 0;
    if (segment_crosses_triangle(a, b, corners, &share)) {
        return 0;
    }
    double nearest = fmin(point_face_distance(a, corners), point_face_distance(b, corners));
    for (size_t i = 0; i < 3; i++) {
        nearest = fmin(nearest, segment_segment_distance(a, b, corners[i], corners[(i + 1) % 3]));
    }
    return nearest;
}
