/* Unit quaternions and poses. */
#ifndef AMBLE_BASE_ROTATION_H
#define AMBLE_BASE_ROTATION_H

#include "base/vector.h"

typedef amble_quat quat;

#define QUAT_IDENTITY ((quat){0.0, 0.0, 0.0, 1.0})

ALWAYS_INLINE vec3 quat_vector(quat q) {
    return (vec3){q.x, q.y, q.z};
}
ALWAYS_INLINE quat quat_inverse(quat q) {
    return (quat){-q.x, -q.y, -q.z, q.w};
}
ALWAYS_INLINE bool quat_is_identity(quat q) {
    return vec3_is_zero(quat_vector(q));
}
ALWAYS_INLINE bool quat_equal(quat a, quat b) {
    return vec3_equal(quat_vector(a), quat_vector(b)) && a.w == b.w;
}
ALWAYS_INLINE double quat_length_squared(quat q) {
    return vec3_length_squared(quat_vector(q)) + q.w * q.w;
}

/* b, then a. */
static inline quat quat_multiply(quat a, quat b) {
    vec3 u = quat_vector(a);
    vec3 v = quat_vector(b);
    vec3 r = vec3_add(vec3_add_scaled(vec3_scale(v, a.w), u, b.w), vec3_cross(u, v));
    return (quat){r.x, r.y, r.z, a.w * b.w - vec3_dot(u, v)};
}

/* Leaves a unit quaternion's bits alone, so that reading a pose and setting it again is no move. */
static inline quat quat_normalize(quat q) {
    double squared = quat_length_squared(q);
    if (fabs(squared - 1.0) < 1e-15) {
        return q;
    }
    double length = sqrt(squared);
    return (quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

ALWAYS_INLINE vec3 quat_rotate(quat q, vec3 v) {
    vec3 twice = vec3_scale(vec3_cross(quat_vector(q), v), 2.0);
    return vec3_add(vec3_add_scaled(v, twice, q.w), vec3_cross(quat_vector(q), twice));
}

ALWAYS_INLINE vec3 quat_unrotate(quat q, vec3 v) {
    return quat_rotate(quat_inverse(q), v);
}

/* The same rotation, in a form that is quicker to apply. */
typedef struct rotation_matrix {
    vec3 rows[3];
} rotation_matrix;

ALWAYS_INLINE rotation_matrix matrix_of(quat q) {
    return (rotation_matrix){{{1.0 - 2.0 * (q.y * q.y + q.z * q.z), 2.0 * (q.x * q.y - q.z * q.w),
                               2.0 * (q.x * q.z + q.y * q.w)},
                              {2.0 * (q.x * q.y + q.z * q.w), 1.0 - 2.0 * (q.x * q.x + q.z * q.z),
                               2.0 * (q.y * q.z - q.x * q.w)},
                              {2.0 * (q.x * q.z - q.y * q.w), 2.0 * (q.y * q.z + q.x * q.w),
                               1.0 - 2.0 * (q.x * q.x + q.y * q.y)}}};
}

ALWAYS_INLINE vec3 matrix_rotate(const rotation_matrix *m, vec3 v) {
    return (vec3){vec3_dot(m->rows[0], v), vec3_dot(m->rows[1], v), vec3_dot(m->rows[2], v)};
}

ALWAYS_INLINE vec3 matrix_unrotate(const rotation_matrix *m, vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(m->rows[0], v.x), m->rows[1], v.y),
                           m->rows[2], v.z);
}

static inline vec3 pose_to_world(const amble_pose *pose, vec3 local) {
    return vec3_add(pose->position, quat_rotate(pose->rotation, local));
}
static inline vec3 pose_to_local(const amble_pose *pose, vec3 world) {
    return quat_unrotate(pose->rotation, vec3_sub(world, pose->position));
}
static inline bool pose_equal(const amble_pose *a, const amble_pose *b) {
    return vec3_equal(a->position, b->position) && quat_equal(a->rotation, b->rotation);
}

/* To and from a vector along the axis, as long as the angle in radians. */
quat amble_quat_from_rotation_vector(vec3 rotation);
vec3 amble_quat_to_rotation_vector(quat q);

/* The rotation that takes +Y to `up` and +Z to `facing`, which are unit and square to each other.
 */
quat amble_quat_from_frame(vec3 up, vec3 facing);

/* The shortest rotation between unit vectors; about `axis_if_opposite` when there is no shortest.
 */
quat amble_quat_between(vec3 from, vec3 to, vec3 axis_if_opposite);

#endif
