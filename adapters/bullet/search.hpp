/* Searches Bullet's broad phase for the host, which gets whole objects or parts of them. */
#ifndef AMBLE_BULLET_SEARCH_HPP
#define AMBLE_BULLET_SEARCH_HPP

#include "amble/adapter.h"

#include <btBulletCollisionCommon.h>

namespace amble_bullet {

inline bool is_fixed_solid(const btCollisionObject &object) {
    return object.isStaticObject() && !object.isKinematicObject() && object.hasContactResponse();
}

struct placed_shape {
    const btCollisionShape &shape;
    const btTransform &transform;
};

placed_shape shape_of(const btCollisionObject &object, uint32_t part);
uint64_t stamp_shape_of(const btCollisionObject &object, uint32_t part);

/* `stand_in` may be null. */
void find_objects(btCollisionWorld &world, btCollisionObject *stand_in, const amble_bounds &bounds,
                  amble_finder *finder);
void find_movers(btCollisionWorld &world, const amble_bounds *boxes, uint32_t box_count,
                 amble_finder *finder);

} // namespace amble_bullet

#endif
