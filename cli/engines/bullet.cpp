#include "amble/bullet.h"

#include "bullet/convert.hpp"
#include "engines/bullet_mesh.hpp"
#include "engines/solver.h"

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

namespace {

constexpr int SOLVER_ITERATIONS = 40;

/* m. Bullet's own 4 cm would fatten every hull and round every box. */
constexpr btScalar MARGIN = 0.002F;

/* m. Resting bodies stay this deep in one another, so that their contacts last from step to step.
 */
constexpr btScalar CONTACT_LAYER = 0.001F;

constexpr btScalar SLIDING_SPEED = 0.2F; /* m/s */

/* Bullet would derive a kinematic body's velocity from poses that the game sets. */
class dynamics_world final : public btDiscreteDynamicsWorld {
public:
    using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

    void advance(btScalar dt) {
        drop_sliding_contacts();
        stepSimulation(dt, 0);
        for (int i = 0; i < m_nonStaticRigidBodies.size(); i++) {
            btRigidBody *body = m_nonStaticRigidBodies[i];
            if (body->isKinematicObject()) {
                btTransform next;
                body->predictIntegratedTransform(dt, next);
                body->setWorldTransform(next);
                body->setInterpolationWorldTransform(next);
            }
        }
    }

protected:
    void saveKinematicState(btScalar) override {}

private:
    /* Bullet keeps four of a pair's old and new contacts, and then drops the old ones that have
     * slid away. A sliding crate would be left on too few, and would rock and veer. */
    void drop_sliding_contacts() {
        const auto is_flat_sided = [](const btCollisionObject *object) {
            const btCollisionShape *shape = object->getCollisionShape();
            return shape->isPolyhedral() || shape->isConcave();
        };
        const auto velocity = [](const btCollisionObject *object) {
            const btRigidBody *body = btRigidBody::upcast(object);
            return body ? body->getLinearVelocity() : btVector3(0, 0, 0);
        };
        for (int i = 0; i < m_dispatcher1->getNumManifolds(); i++) {
            btPersistentManifold *pair = m_dispatcher1->getManifoldByIndexInternal(i);
            if (is_flat_sided(pair->getBody0()) && is_flat_sided(pair->getBody1()) &&
                velocity(pair->getBody0()).distance(velocity(pair->getBody1())) > SLIDING_SPEED) {
                pair->clearManifold();
            }
        }
    }
};

/* Where two hulls lie flat, Bullet may also report the point at which the lines of two of their
 * edges cross, however far off. It would take the place of one of the four true contacts. */
class contact_checker final : public btManifoldResult {
public:
    using btManifoldResult::btManifoldResult;

    void addContactPoint(const btVector3 &normal, const btVector3 &point, btScalar depth) override {
        if (is_near(*getBody0Internal(), point, depth) &&
            is_near(*getBody1Internal(), point, depth)) {
            btManifoldResult::addContactPoint(normal, point, depth);
        }
    }

private:
    static bool is_near(const btCollisionObject &object, const btVector3 &point, btScalar depth) {
        const btBroadphaseProxy &bounds = *object.getBroadphaseHandle();
        const btVector3 slack = btVector3(1, 1, 1) * btFabs(depth);
        return TestPointAgainstAabb2(bounds.m_aabbMin - slack, bounds.m_aabbMax + slack, point);
    }
};

void collide_pair(btBroadphasePair &pair, btCollisionDispatcher &dispatcher,
                  const btDispatcherInfo &settings) {
    const auto wrap = [](const btBroadphaseProxy *proxy) {
        const auto *object = static_cast<const btCollisionObject *>(proxy->m_clientObject);
        return btCollisionObjectWrapper(nullptr, object->getCollisionShape(), object,
                                        object->getWorldTransform(), -1, -1);
    };
    const btCollisionObjectWrapper one = wrap(pair.m_pProxy0), other = wrap(pair.m_pProxy1);
    if (!dispatcher.needsCollision(one.getCollisionObject(), other.getCollisionObject())) {
        return;
    }
    if (!pair.m_algorithm) {
        pair.m_algorithm =
            dispatcher.findAlgorithm(&one, &other, nullptr, BT_CONTACT_POINT_ALGORITHMS);
    }
    contact_checker contacts(&one, &other);
    pair.m_algorithm->processCollision(&one, &other, settings, &contacts);
}

struct bullet_world {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    dynamics_world world{&dispatcher, &broadphase, &solver, &configuration};
};

/* What a body owns; its user pointer. The last shape is the body's. */
struct geometry {
    std::unique_ptr<btTriangleIndexVertexArray> triangles;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::unique_ptr<btHingeConstraint> hinge;

    template <typename Shape> Shape *keep(Shape *shape) {
        shapes.emplace_back(shape);
        return shape;
    }
};

dynamics_world &world_of(void *solver) {
    return static_cast<bullet_world *>(solver)->world;
}

btRigidBody &body_of(amble_host_object object) {
    return *btRigidBody::upcast(reinterpret_cast<btCollisionObject *>(uintptr_t(object)));
}

void *create(uint32_t, amble_vec3 gravity) {
    gCalculateCombinedFrictionCallback = [](const btCollisionObject *one,
                                            const btCollisionObject *other) {
        return btMin(one->getFriction(), other->getFriction());
    };
    gDeactivationTime = 0.5F;
    auto *physics = new bullet_world;
    physics->dispatcher.setNearCallback(collide_pair);
    physics->world.setGravity(to_bullet(gravity));
    physics->world.setForceUpdateAllAabbs(false);
    btContactSolverInfo &settings = physics->world.getSolverInfo();
    settings.m_numIterations = SOLVER_ITERATIONS;
    settings.m_linearSlop = CONTACT_LAYER;
    physics->world.getDispatchInfo().m_enableSatConvex = true; /* whole faces touch, not points */
    settings.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
    settings.m_splitImpulsePenetrationThreshold = 0; /* overlaps never turn into speed */
    return physics;
}

void destroy(void *solver) {
    delete static_cast<bullet_world *>(solver);
}

amble_result create_host(void *solver, amble_world *world, const amble_host_def *host_def,
                         amble_host **host) {
    amble_bullet_def def;
    amble_bullet_def_init(&def, sizeof def);
    def.collision_world = &world_of(solver);
    return amble_bullet_create(world, &def, host_def, host);
}

/* Takes the vertices that `indices` names, or the first `count` if it is null. */
btCollisionShape *create_hull(geometry &owner, const level &surface, const uint32_t *indices,
                              uint32_t count) {
    auto *hull = owner.keep(new btConvexHullShape);
    for (uint32_t i = 0; i < count; i++) {
        hull->addPoint(to_bullet(solid_vertex(&surface, indices ? indices[i] : i)), false);
    }
    hull->setMargin(MARGIN);
    hull->recalcLocalAabb();
    if (!indices) {
        hull->initializePolyhedralFeatures();
    }
    return hull;
}

/* Bullet's meshes cannot be dynamic, so one with a mass is a compound of its triangles. */
btCollisionShape *create_mesh(geometry &owner, const level &surface, bool dynamic) {
    if (dynamic) {
        auto *compound = new btCompoundShape;
        for (uint32_t i = 0; i < surface.triangle_count; i++) {
            compound->addChildShape(btTransform::getIdentity(),
                                    create_hull(owner, surface, surface.indices + 3 * i, 3));
        }
        return owner.keep(compound);
    }
    owner.triangles = std::make_unique<btTriangleIndexVertexArray>();
    owner.triangles->addIndexedMesh(to_bullet(surface));
    return owner.keep(new btBvhTriangleMeshShape(owner.triangles.get(), false));
}

btCollisionShape *create_shape(geometry &owner, const solid &shape, bool dynamic) {
    const auto radius = btScalar(shape.radius), height = btScalar(shape.height);
    switch (shape.kind) {
    case SCENE_BOX: {
        auto *box = owner.keep(new btBoxShape(to_bullet(shape.size) / 2));
        box->setMargin(MARGIN);
        box->initializePolyhedralFeatures();
        return box;
    }
    case SCENE_SPHERE:
        return owner.keep(new btSphereShape(radius));
    case SCENE_CAPSULE:
        return owner.keep(new btCapsuleShape(radius, height - 2 * radius));
    case SCENE_CYLINDER:
        owner.keep(new btCylinderShape({radius, height / 2, radius}))->setMargin(MARGIN);
        return owner.shapes.back().get();
    case SCENE_HULL:
        return create_hull(owner, *shape.surface, nullptr, shape.surface->vertex_count);
    default:
        return create_mesh(owner, *shape.surface, dynamic);
    }
}

void set_velocity(void *, amble_host_object object, amble_vec3 linear, amble_vec3 angular) {
    btRigidBody &body = body_of(object);
    body.setLinearVelocity(to_bullet(linear));
    body.setAngularVelocity(to_bullet(angular));
    body.activate();
}

void set_pose(void *solver, amble_host_object object, const amble_pose *pose) {
    btRigidBody &body = body_of(object);
    body.setWorldTransform(to_bullet(*pose));
    body.setInterpolationWorldTransform(body.getWorldTransform());
    body.updateInertiaTensor();
    body.activate();
    world_of(solver).updateSingleAabb(&body);
}

/* Bullet's hinges turn about the Z of their frames. */
std::unique_ptr<btHingeConstraint> create_hinge(btRigidBody &body, const scene_hinge &def) {
    const btTransform frame(shortestArcQuat(btVector3(0, 0, 1), to_bullet(def.axis)),
                            to_bullet(def.point));
    auto hinge =
        std::make_unique<btHingeConstraint>(body, btTypedConstraint::getFixedBody(),
                                            body.getWorldTransform().inverseTimes(frame), frame);
    if (def.limited) {
        hinge->setLimit(btScalar(def.least), btScalar(def.most));
    }
    return hinge;
}

bool add(void *solver, const solver_body *def, amble_host_object *object, problem *) {
    const bool dynamic = def->kind == AMBLE_BODY_DYNAMIC;
    const btScalar mass = dynamic ? btScalar(def->mass) : 0;
    auto *owner = new geometry;
    btRigidBody::btRigidBodyConstructionInfo settings(mass, nullptr,
                                                      create_shape(*owner, *def->shape, dynamic),
                                                      to_bullet(def->shape->inertia) * mass);
    settings.m_startWorldTransform =
        to_bullet(amble_pose{def->motion.position, def->motion.rotation});
    settings.m_friction = btScalar(def->friction);
    settings.m_linearSleepingThreshold = settings.m_angularSleepingThreshold = SOLVER_SLEEP_SPEED;
    auto *body = new btRigidBody(settings);
    body->setUserPointer(owner);
    body->setUserIndex(int(def->number));
    if (def->kind == AMBLE_BODY_KINEMATIC) {
        body->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        body->setActivationState(DISABLE_DEACTIVATION);
    }
    world_of(solver).addRigidBody(body);
    if (!to_bullet(def->hinge.axis).isZero()) {
        owner->hinge = create_hinge(*body, def->hinge);
        world_of(solver).addConstraint(owner->hinge.get());
    }
    *object = uintptr_t(static_cast<btCollisionObject *>(body));
    if (def->kind != AMBLE_BODY_STATIC) {
        set_velocity(solver, *object, def->motion.linear_velocity, def->motion.angular_velocity);
    }
    return true;
}

void remove_body(void *solver, amble_host_object object) {
    btRigidBody *body = &body_of(object);
    const auto *owner = static_cast<geometry *>(body->getUserPointer());
    if (owner->hinge) {
        world_of(solver).removeConstraint(owner->hinge.get());
    }
    world_of(solver).removeRigidBody(body);
    delete owner;
    delete body;
}

uint32_t get_number(void *, amble_host_object object) {
    return uint32_t(reinterpret_cast<btCollisionObject *>(uintptr_t(object))->getUserIndex());
}

amble_body_motion get_motion(void *, amble_host_object object) {
    const btRigidBody &body = body_of(object);
    const amble_pose pose = from_bullet(body.getWorldTransform());
    return {pose.position, pose.rotation, from_bullet(body.getLinearVelocity()),
            from_bullet(body.getAngularVelocity())};
}

void step(void *solver, double dt) {
    world_of(solver).advance(btScalar(dt));
}

void *get_world(void *solver) {
    return static_cast<btDiscreteDynamicsWorld *>(&world_of(solver));
}

} // namespace

const solver_type bullet_solver = {"bullet",     create,      destroy,    create_host,
                                   add,          remove_body, get_number, get_motion,
                                   set_velocity, set_pose,    step,       get_world};
