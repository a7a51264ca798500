/* Describes Bullet's shapes, and notices when they change. */
#ifndef AMBLE_BULLET_SHAPES_HPP
#define AMBLE_BULLET_SHAPES_HPP

#include "amble/adapter.h"
#include "amble/bullet.h"

class btTransform;

namespace amble_bullet {

uint64_t stamp_shape(uint64_t stamp, const btCollisionShape &shape, const btTransform &transform);
/* `def` must outlive what is built. */
void build_shape(amble_builder *builder, const amble_bullet_def *def, const btCollisionShape &shape,
                 const btTransform &transform);

} // namespace amble_bullet

#endif
