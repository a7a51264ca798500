/* Between Bullet's vectors and Amble's. */
#ifndef AMBLE_BULLET_CONVERT_HPP
#define AMBLE_BULLET_CONVERT_HPP

#include "amble/base.h"

#include <LinearMath/btTransform.h>

static inline amble_vec3 from_bullet(const btVector3 &vector) {
    return {vector.x(), vector.y(), vector.z()};
}

static inline amble_pose from_bullet(const btTransform &transform) {
    const btQuaternion turn = transform.getRotation();
    return {from_bullet(transform.getOrigin()), {turn.x(), turn.y(), turn.z(), turn.w()}};
}

static inline btVector3 to_bullet(amble_vec3 vector) {
    return {btScalar(vector.x), btScalar(vector.y), btScalar(vector.z)};
}

static inline btTransform to_bullet(const amble_pose &pose) {
    const amble_quat turn = pose.rotation;
    return btTransform(btQuaternion(turn.x, turn.y, turn.z, turn.w), to_bullet(pose.position));
}

#endif
