/* What the files of the Jolt tests share. */
#ifndef AMBLE_TESTS_NATIVE_JOLT_HPP
#define AMBLE_TESTS_NATIVE_JOLT_HPP

#include "jolt/convert.hpp"
#include "native.h"

#include <Jolt/Physics/Collision/Shape/Shape.h>

/* A fixed body, which lasts until native()->clear. */
amble_host_object add(void *world, const JPH::Ref<JPH::ShapeSettings> &shape,
                      const amble_pose &pose, bool sensor);

#endif
