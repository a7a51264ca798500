#include "bullet/search.hpp"

#include "algebra/vector.h"
#include "bullet/convert.hpp"
#include "bullet/shapes.hpp"
#include "host/binding.hpp"
#include "host/pieces.h"

#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>
#include <btBulletDynamicsCommon.h>

namespace amble_bullet {

namespace {

const btCompoundShape &compound_of(const btCollisionObject &object) {
    return *static_cast<const btCompoundShape *>(object.getCollisionShape());
}

bool is_offered_in_parts(const btCollisionObject &object) {
    return is_fixed_solid(object) && object.getCollisionShape()->isCompound() &&
           compound_of(object).getNumChildShapes() > AMBLE_MAX_WHOLE_CHILDREN &&
           compound_of(object).getDynamicAabbTree();
}

/* A multibody's link may be flagged as static, and still be moved by its joints. */
bool is_fixed(const btCollisionObject &object) {
    return object.isStaticObject() && !object.isKinematicObject() &&
           !btMultiBodyLinkCollider::upcast(&object);
}

struct part_finder final : btDbvt::ICollide {
    amble_finder *finder = nullptr;
    const btCollisionObject *object = nullptr;
    bool collides = true;

    void offer(uint32_t part) const {
        const auto order = uint64_t(object->getBroadphaseHandle()->getUid());
        if (!is_fixed(*object)) {
            amble_finder_add(finder, uintptr_t(object), part, order, collides);
            return;
        }
        const btTransform &pose = object->getWorldTransform();
        const uint64_t stamp =
            amble_binding::stamp(stamp_shape_of(*object, part), from_bullet(pose.getOrigin()),
                                 from_bullet(pose.getBasis()[0]), from_bullet(pose.getBasis()[1]),
                                 object->getCollisionFlags());
        amble_finder_add_fixed(finder, uintptr_t(object), part, order, collides, stamp);
    }

    void Process(const btDbvtNode *leaf) override {
        offer(uint32_t(leaf->dataAsInt));
    }
};

/* m/s. A kinematic body may be several ticks ahead of its mirror, and a link's speed is dear to
 * work out, so both count as fast. An object that is no body is moved by hand. */
double top_speed(const btCollisionObject &object, const amble_bounds &bounds) {
    const btRigidBody *body = btRigidBody::upcast(&object);
    if (!body) {
        return btMultiBodyLinkCollider::upcast(&object) ? HUGE_VAL : 0;
    }
    const double arm =
        vector_distance(bounds.min, bounds.max) / 2 +
        vector_distance(aabb_center(&bounds), from_bullet(body->getCenterOfMassPosition()));
    const double speed =
        body->getLinearVelocity().length() + body->getAngularVelocity().length() * arm;
    return body->isKinematicObject() && speed > 0 ? HUGE_VAL : speed;
}

struct mover_finder final : btBroadphaseAabbCallback {
    amble_finder *finder = nullptr;

    void offer(const btCollisionObject &object) const {
        if (is_fixed(object) || !object.isActive() || !object.getBroadphaseHandle()) {
            return;
        }
        const btBroadphaseProxy &proxy = *object.getBroadphaseHandle();
        const amble_bounds bounds = {from_bullet(proxy.m_aabbMin), from_bullet(proxy.m_aabbMax)};
        amble_finder_add_moving(finder, uintptr_t(&object), &bounds, top_speed(object, bounds));
    }

    bool process(const btBroadphaseProxy *proxy) override {
        offer(*static_cast<const btCollisionObject *>(proxy->m_clientObject));
        return true;
    }
};

struct object_finder final : btBroadphaseAabbCallback {
    btCollisionWorld *world = nullptr;
    btCollisionObject *stand_in = nullptr;
    amble_finder *finder = nullptr;
    amble_bounds bounds = {};

    bool collides(btCollisionObject &object) const {
        btBroadphaseProxy *ours = stand_in ? stand_in->getBroadphaseHandle() : nullptr;
        return !ours || (world->getPairCache()->needsBroadphaseCollision(
                             ours, object.getBroadphaseHandle()) &&
                         stand_in->btCollisionObject::checkCollideWithOverride(&object) &&
                         object.checkCollideWith(stand_in));
    }

    bool process(const btBroadphaseProxy *proxy) override {
        auto &object = *static_cast<btCollisionObject *>(proxy->m_clientObject);
        part_finder parts;
        parts.finder = finder;
        parts.object = &object;
        parts.collides = collides(object);
        if (is_offered_in_parts(object)) {
            /* Far from the origin, floats would be too coarse before they reached its frame. */
            const amble_pose pose = from_bullet(object.getWorldTransform());
            const amble_bounds local = aabb_into_frame(&bounds, &pose);
            const amble_bounds box = widen_for_floats(&local, 0);
            const btDbvt &tree = *compound_of(object).getDynamicAabbTree();
            tree.collideTV(tree.m_root,
                           btDbvtVolume::FromMM(to_bullet(box.min), to_bullet(box.max)), parts);
        } else {
            parts.offer(AMBLE_WHOLE_OBJECT);
        }
        return true;
    }
};

} // namespace

placed_shape shape_of(const btCollisionObject &object, uint32_t part) {
    if (part == AMBLE_WHOLE_OBJECT) {
        return {*object.getCollisionShape(), btTransform::getIdentity()};
    }
    const btCompoundShape &compound = compound_of(object);
    return {*compound.getChildShape(int(part)), compound.getChildTransform(int(part))};
}

uint64_t stamp_shape_of(const btCollisionObject &object, uint32_t part) {
    const placed_shape piece = shape_of(object, part);
    const auto identity = uint64_t(object.getBroadphaseHandle()->getUid());
    return stamp_shape(identity, piece.shape, piece.transform);
}

void find_objects(btCollisionWorld &world, btCollisionObject *stand_in, const amble_bounds &bounds,
                  amble_finder *finder) {
    object_finder objects;
    objects.world = &world;
    objects.stand_in = stand_in;
    objects.finder = finder;
    objects.bounds = bounds;
    world.getBroadphase()->aabbTest(to_bullet(bounds.min), to_bullet(bounds.max), objects);
}

void find_movers(btCollisionWorld &world, const amble_bounds *boxes, uint32_t box_count,
                 amble_finder *finder) {
    mover_finder movers;
    movers.finder = finder;
    const btCollisionObjectArray &all = world.getCollisionObjectArray();
    if (uint32_t(all.size()) / LOOKS_A_SEARCH > box_count) {
        for (uint32_t i = 0; i < box_count; i++) {
            world.getBroadphase()->aabbTest(to_bullet(boxes[i].min), to_bullet(boxes[i].max),
                                            movers);
        }
        return;
    }
    for (int i = 0; i < all.size(); i++) {
        movers.offer(*all[i]);
    }
}

} // namespace amble_bullet
