/* Bullet's objects and stand-ins. */
#include "amble/bullet.h"

#include "bullet/convert.hpp"
#include "bullet/multibody.hpp"
#include "bullet/rigid_body.hpp"
#include "bullet/search.hpp"
#include "bullet/shapes.hpp"
#include "host/binding.hpp"
#include "host/defs.h"

#include <btBulletDynamicsCommon.h>

#include <new>

namespace {

btCollisionObject &object_of(amble_host_object object) {
    return *reinterpret_cast<btCollisionObject *>(uintptr_t(object));
}

class resizable_capsule final : public btCapsuleShape {
public:
    resizable_capsule() : btCapsuleShape(1, 1) {}

    void resize(double radius, double height) {
        m_implicitShapeDimensions.setValue(radius, btMax(height / 2 - radius, 0.0), radius);
        m_collisionMargin = radius;
    }
};

/* A box or a cylinder, whose margin lies inside it and rounds its edges. */
void resize_flat(btConvexInternalShape &shape, double radius, double height) {
    const auto margin = btScalar(radius / 200);
    shape.setMargin(margin);
    shape.setImplicitShapeDimensions(to_bullet(amble_vec3{radius, height / 2, radius}) -
                                     btVector3(margin, margin, margin));
}

struct stand_in_object final : btCollisionObject {
    resizable_capsule capsule;
    btCylinderShape cylinder{btVector3(1, 1, 1)};
    btBoxShape box{btVector3(1, 1, 1)};

    stand_in_object() {
        reshape(AMBLE_CHARACTER_CAPSULE);
    }

    void reshape(amble_character_shape shape) {
        btCollisionShape *const shapes[] = {&capsule, &cylinder, &box};
        setCollisionShape(shapes[shape]);
    }

    void place(const amble_pose &pose, double radius, double height) {
        if (getCollisionShape() == &capsule) {
            capsule.resize(radius, height);
        } else {
            resize_flat(*static_cast<btConvexInternalShape *>(getCollisionShape()), radius, height);
        }
        setWorldTransform(to_bullet(pose));
        setInterpolationWorldTransform(getWorldTransform());
        m_checkCollideWith = true; /* setIgnoreCollisionCheck may have cleared it */
    }

    /* Nothing responds to contacts with the level, and they cost more than the character does. */
    bool checkCollideWithOverride(const btCollisionObject *other) const override {
        const bool is_level =
            amble_bullet::is_fixed_solid(*other) && other->getInternalType() != CO_GHOST_OBJECT;
        return !is_level && btCollisionObject::checkCollideWithOverride(other);
    }
};

struct bullet_adapter {
    amble_bullet_def def;
    amble_bullet::multibody_solver multibodies;

    void find(const amble_host_object *stand_in, const amble_bounds *bounds,
              amble_finder *finder) const {
        amble_bullet::find_objects(*def.collision_world, stand_in ? &object_of(*stand_in) : nullptr,
                                   *bounds, finder);
    }

    void find_moving(const amble_bounds *boxes, uint32_t box_count, amble_finder *finder) const {
        amble_bullet::find_movers(*def.collision_world, boxes, box_count, finder);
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
        state->shape_stamp = amble_bullet::stamp_shape_of(object, part);
    }

    void build(amble_host_object handle, uint32_t part, amble_builder *builder) const {
        const auto piece = amble_bullet::shape_of(object_of(handle), part);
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
        auto *object = new stand_in_object;
        object->place(*pose, radius, height);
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
        auto &object = static_cast<stand_in_object &>(object_of(stand_in));
        object.place(*pose, radius, height);
        if (object.getBroadphaseHandle()) {
            def.collision_world->updateSingleAabb(&object);
        }
    }

    /* Bullet keeps an algorithm for each pair, which it chose by their shapes. */
    amble_host_object reshape_stand_in(amble_host_object stand_in,
                                       amble_character_shape shape) const {
        auto &object = static_cast<stand_in_object &>(object_of(stand_in));
        object.reshape(shape);
        if (object.getBroadphaseHandle()) {
            def.collision_world->getPairCache()->cleanProxyFromPairs(
                object.getBroadphaseHandle(), def.collision_world->getDispatcher());
        }
        return stand_in;
    }

    void destroy_stand_in(amble_host_object stand_in) const {
        auto *object = static_cast<stand_in_object *>(&object_of(stand_in));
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
