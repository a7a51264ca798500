/* Bullet's objects, filters and stand-ins. */
#include "amble/bullet.h"

#include "algebra/vector.h"
#include "bullet/convert.hpp"
#include "bullet/multibody.hpp"
#include "bullet/rigid_body.hpp"
#include "bullet/shapes.hpp"
#include "host/binding.hpp"
#include "host/defs.h"
#include "host/pieces.h"

#include <btBulletDynamicsCommon.h>

#include <new>

namespace {

btCollisionObject &object_of(amble_host_object object) {
    return *reinterpret_cast<btCollisionObject *>(uintptr_t(object));
}

const btCompoundShape &compound_of(const btCollisionObject &object) {
    return *static_cast<const btCompoundShape *>(object.getCollisionShape());
}

bool is_fixed_solid(const btCollisionObject &object) {
    return object.isStaticObject() && !object.isKinematicObject() && object.hasContactResponse();
}

bool is_offered_in_parts(const btCollisionObject &object) {
    return is_fixed_solid(object) && object.getCollisionShape()->isCompound() &&
           compound_of(object).getNumChildShapes() > AMBLE_MAX_WHOLE_CHILDREN &&
           compound_of(object).getDynamicAabbTree();
}

struct placed_shape {
    const btCollisionShape &shape;
    const btTransform &transform;
};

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
    return amble_bullet::stamp_shape(identity, piece.shape, piece.transform);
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

class resizable_capsule final : public btCapsuleShape {
public:
    resizable_capsule() : btCapsuleShape(1, 1) {}

    void resize(double radius, double height) {
        m_implicitShapeDimensions.setValue(radius, btMax(height / 2 - radius, 0.0), radius);
        m_collisionMargin = radius;
    }
};

struct capsule_object final : btCollisionObject {
    resizable_capsule capsule;

    void place(const amble_pose &pose, double radius, double height) {
        capsule.resize(radius, height);
        setWorldTransform(to_bullet(pose));
        setInterpolationWorldTransform(getWorldTransform());
        m_checkCollideWith = true; /* setIgnoreCollisionCheck may have cleared it */
    }

    /* Nothing responds to contacts with the level, and they cost more than the character does. */
    bool checkCollideWithOverride(const btCollisionObject *other) const override {
        const bool is_level = is_fixed_solid(*other) && other->getInternalType() != CO_GHOST_OBJECT;
        return !is_level && btCollisionObject::checkCollideWithOverride(other);
    }
};

struct bullet_adapter {
    amble_bullet_def def;
    amble_bullet::multibody_solver multibodies;

    void find(const amble_host_object *stand_in, const amble_bounds *bounds,
              amble_finder *finder) const {
        object_finder objects;
        objects.world = def.collision_world;
        objects.stand_in = stand_in ? &object_of(*stand_in) : nullptr;
        objects.finder = finder;
        objects.bounds = *bounds;
        def.collision_world->getBroadphase()->aabbTest(to_bullet(bounds->min),
                                                       to_bullet(bounds->max), objects);
    }

    void find_moving(const amble_bounds *boxes, uint32_t box_count, amble_finder *finder) const {
        mover_finder movers;
        movers.finder = finder;
        const btCollisionObjectArray &all = def.collision_world->getCollisionObjectArray();
        if (uint32_t(all.size()) / LOOKS_A_SEARCH > box_count) {
            for (uint32_t i = 0; i < box_count; i++) {
                def.collision_world->getBroadphase()->aabbTest(to_bullet(boxes[i].min),
                                                               to_bullet(boxes[i].max), movers);
            }
            return;
        }
        for (int i = 0; i < all.size(); i++) {
            movers.offer(*all[i]);
        }
    }

    void read(amble_host_object handle, uint32_t part, amble_object_state *state) {
        btCollisionObject &object = object_of(handle);
        const amble_pose pose = from_bullet(object.getWorldTransform());
        state->motion.position = pose.position;
        state->motion.rotation = pose.rotation;
        state->sensor = !object.hasContactResponse();
        if (const btRigidBody *body = btRigidBody::upcast(&object)) {
            amble_bullet::read_rigid_body(*body, state);
        } else if (auto *link = btMultiBodyLinkCollider::upcast(&object)) {
            multibodies.read(*link, state);
        }
        state->shape_stamp = stamp_shape_of(object, part);
    }

    void build(amble_host_object handle, uint32_t part, amble_builder *builder) const {
        const placed_shape piece = shape_of(object_of(handle), part);
        amble_bullet::build_shape(builder, &def, piece.shape, piece.transform);
    }

    void push(amble_host_object handle, const amble_impulse *impulse) {
        if (btRigidBody *body = btRigidBody::upcast(&object_of(handle))) {
            amble_bullet::push_rigid_body(*body, *impulse);
        } else {
            multibodies.push(*btMultiBodyLinkCollider::upcast(&object_of(handle)), *impulse);
        }
    }

    amble_result create_stand_in(const amble_pose *pose, double radius, double height,
                                 amble_host_object *stand_in) const {
        auto *object = new capsule_object;
        object->place(*pose, radius, height);
        object->setCollisionShape(&object->capsule);
        object->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT |
                                  btCollisionObject::CF_NO_CONTACT_RESPONSE |
                                  btCollisionObject::CF_CHARACTER_OBJECT);
        object->setActivationState(DISABLE_DEACTIVATION);
        def.collision_world->addCollisionObject(object, def.character_group, def.character_mask);
        *stand_in = uintptr_t(static_cast<btCollisionObject *>(object));
        return AMBLE_OK;
    }

    void place_stand_in(amble_host_object stand_in, const amble_pose *pose, double radius,
                        double height) const {
        auto &object = static_cast<capsule_object &>(object_of(stand_in));
        object.place(*pose, radius, height);
        if (object.getBroadphaseHandle()) {
            def.collision_world->updateSingleAabb(&object);
        }
    }

    void destroy_stand_in(amble_host_object stand_in) const {
        auto *object = static_cast<capsule_object *>(&object_of(stand_in));
        def.collision_world->removeCollisionObject(object);
        delete object;
    }
};

} // namespace

void amble_bullet_def_init(amble_bullet_def *def, size_t size) {
    amble_bullet_def defaults = {};
    defaults.character_group = btBroadphaseProxy::CharacterFilter;
    defaults.character_mask = btBroadphaseProxy::AllFilter;
    init_def(def, size, &defaults, sizeof defaults);
}

amble_result amble_bullet_create(amble_world *world, const amble_bullet_def *def,
                                 const amble_host_def *host_def, amble_host **host) {
    amble_bullet_def ours;
    amble_bullet_def_init(&ours, sizeof ours);
    const amble_result accepted =
        accept_def(&ours, sizeof ours, SIZE_THROUGH(amble_bullet_def, collision_world), def);
    if (accepted != AMBLE_OK || !ours.collision_world) {
        return accepted != AMBLE_OK ? accepted : AMBLE_ERROR_NULL_ARGUMENT;
    }
    return amble_binding::create_host(world, new (std::nothrow) bullet_adapter{ours, {}}, host_def,
                                      host);
}
