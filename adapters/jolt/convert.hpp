/* Between Jolt's vectors and Amble's. It brings in Jolt.h, which must precede Jolt's others. */
#ifndef AMBLE_JOLT_CONVERT_HPP
#define AMBLE_JOLT_CONVERT_HPP

#include "amble/base.h"

#include <Jolt/Jolt.h>

#include <Jolt/Geometry/AABox.h>

/* Takes both Vec3 and RVec3, which are one type unless Jolt has double precision. */
template <typename Vector> static inline amble_vec3 from_jolt(const Vector &vector) {
    return {vector.GetX(), vector.GetY(), vector.GetZ()};
}

static inline amble_quat from_jolt(const JPH::Quat &turn) {
    return {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()};
}

static inline JPH::Vec3 to_jolt(amble_vec3 vector) {
    return {float(vector.x), float(vector.y), float(vector.z)};
}

static inline JPH::AABox to_jolt(const amble_bounds &box) {
    return {to_jolt(box.min), to_jolt(box.max)};
}

static inline JPH::RVec3 to_jolt_position(amble_vec3 point) {
    return {JPH::Real(point.x), JPH::Real(point.y), JPH::Real(point.z)};
}

static inline JPH::Quat to_jolt(amble_quat turn) {
    return JPH::Quat(float(turn.x), float(turn.y), float(turn.z), float(turn.w)).Normalized();
}

#endif
