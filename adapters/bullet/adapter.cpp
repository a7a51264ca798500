/* Bullet's bodies, filters and stand-ins. */
#include "amble/bullet.h"

#include "algebra/vector.h"
#include "bullet/convert.hpp"
#include "bullet/shapes.hpp"
#include "host/binding.hpp"
#include "host/defs.h"

#include <btBulletDynamicsCommon.h>

#include <new>

namespace {

btCollisionObject &object_of(amble_host_object object) {
    return *reinterpret_cast<btCollisionObject *>(uintptr_t(object));
}

const btCompoundShape &compound_of(const btCollisionObject &object) {
    return *static_cast<const btCompoundShape *>(object.getCollisionShape());
}

const btRigidBody *dynamic_body(const btCollisionObject &object) {
    const btRigidBody *body = btRigidBody::upcast(&object);
    return body && !body->isStaticOrKinematicObject() && body->getInvMass() > 0 ? body : nullptr;
}

bool is_offered_in_parts(const btCollisionObject &object) {
    return object.isStaticObject() && !object.isKinematicObject() && object.hasContactResponse() &&
           object.getCollisionShape()->isCompound() &&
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

struct part_finder final : btDbvt::ICollide {
    amble_finder *finder = nullptr;
    amble_host_object object = 0;
    uint64_t order = 0;
    bool collides = true;

    void Process(const btDbvtNode *leaf) override {
        amble_finder_add(finder, object, uint32_t(leaf->dataAsInt), order, collides);
    }
};

struct object_finder final : btBroadphaseAabbCallback {
    btCollisionWorld *world = nullptr;
    btCollisionObject *stand_in = nullptr;
    amble_finder *finder = nullptr;
    btVector3 low, high;

    bool collides(btCollisionObject &object) const {
        btBroadphaseProxy *ours = stand_in ? stand_in->getBroadphaseHandle() : nullptr;
        return !ours || (world->getPairCache()->needsBroadphaseCollision(
                             ours, object.getBroadphaseHandle()) &&
                         stand_in->checkCollideWith(&object) && object.checkCollideWith(stand_in));
    }

    bool process(const btBroadphaseProxy *proxy) override {
        auto &object = *static_cast<btCollisionObject *>(proxy->m_clientObject);
        part_finder parts;
        parts.finder = finder;
        parts.object = uintptr_t(&object);
        parts.order = uint64_t(proxy->getUid());
        parts.collides = collides(object);
        if (is_offered_in_parts(object)) {
            btVector3 local_low, local_high;
            btTransformAabb(low, high, 0, object.getWorldTransform().inverse(), local_low,
                            local_high);
            const btDbvt &tree = *compound_of(object).getDynamicAabbTree();
            tree.collideTV(tree.m_root, btDbvtVolume::FromMM(local_low, local_high), parts);
        } else {
            amble_finder_add(finder, parts.object, AMBLE_WHOLE_OBJECT, parts.order, parts.collides);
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
    }
};

/* Bullet keeps a body's centre of mass at its origin, and its inertia along its axes. */
void read_mass(const btRigidBody &body, amble_object_state *state) {
    state->dynamic = true;
    state->mass = body.getLinearFactor().isZero() ? 0 : 1 / double(body.getInvMass());
    state->turn_freedom = from_bullet(body.getAngularFactor());
    for (int i = 0; i < 3; i++) {
        state->inverse_inertia[4 * i] = body.getInvInertiaDiagLocal()[i];
    }
}

struct bullet_adapter {
    amble_bullet_def def;

    void find(const amble_host_object *stand_in, const amble_bounds *bounds,
              amble_finder *finder) const {
        object_finder objects;
        objects.world = def.collision_world;
        objects.stand_in = stand_in ? &object_of(*stand_in) : nullptr;
        objects.finder = finder;
        objects.low = to_bullet(bounds->min);
        objects.high = to_bullet(bounds->max);
        def.collision_world->getBroadphase()->aabbTest(objects.low, objects.high, objects);
    }

    static void read(amble_host_object handle, uint32_t part, amble_object_state *state) {
        const btCollisionObject &object = object_of(handle);
        const amble_pose pose = from_bullet(object.getWorldTransform());
        state->motion.position = pose.position;
        state->motion.rotation = pose.rotation;
        state->sensor = !object.hasContactResponse();
        const btRigidBody *body = btRigidBody::upcast(&object);
        if (body && body->isActive() && (dynamic_body(object) || body->isKinematicObject())) {
            state->motion.linear_velocity = from_bullet(body->getLinearVelocity());
            state->motion.angular_velocity = from_bullet(body->getAngularVelocity());
        }
        if (const btRigidBody *simulated = dynamic_body(object)) {
            read_mass(*simulated, state);
        }
        const placed_shape piece = shape_of(object, part);
        const auto identity = uint64_t(object.getBroadphaseHandle()->getUid());
        state->shape_stamp = amble_bullet::stamp_shape(identity, piece.shape, piece.transform);
    }

    static void build(amble_host_object handle, uint32_t part, amble_builder *builder) {
        const placed_shape piece = shape_of(object_of(handle), part);
        amble_bullet::build_shape(builder, piece.shape, piece.transform);
    }

    static void push(amble_host_object handle, const amble_impulse *impulse) {
        btRigidBody &body = *btRigidBody::upcast(&object_of(handle));
        const amble_vec3 arm =
            vector_subtract(impulse->point, from_bullet(body.getCenterOfMassPosition()));
        body.activate();
        body.applyImpulse(to_bullet(impulse->impulse), to_bullet(arm));
        body.translate(to_bullet(impulse->shift) * body.getLinearFactor());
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
    return amble_binding::create_host(world, new (std::nothrow) bullet_adapter{ours}, host_def,
                                      host);
}
