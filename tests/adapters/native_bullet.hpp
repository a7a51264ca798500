/* What the files of the Bullet tests share. */
#ifndef AMBLE_TESTS_NATIVE_BULLET_HPP
#define AMBLE_TESTS_NATIVE_BULLET_HPP

#include "bullet/convert.hpp"
#include "native.h"

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

/* What was made since native()->clear, which deletes the last first. */
extern std::vector<std::shared_ptr<void>> made;

template <typename Thing> Thing *keep(Thing *thing) {
    made.emplace_back(std::unique_ptr<Thing>(thing));
    return thing;
}

/* It stays in the world until native()->clear. */
amble_host_object add(void *world, btCollisionObject *object, btCollisionShape *shape,
                      const btTransform &transform);

#endif
