#include "controllers/bullet_stage.h"

#include "amble/bullet.h"
#include "bullet/convert.hpp"
#include "engines/bullet_mesh.hpp"

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>

namespace {

constexpr btScalar field_reach = 8; // m above and below zero, which holds every height

// Bullet centres a height field on its origin.
btTransform offset_of(const WorldShape &shape) {
    const btScalar half =
        shape.kind == WorldShape::HEIGHT_FIELD ? btScalar(field_samples - 1) / 2 : 0;
    return btTransform(btQuaternion::getIdentity(), btVector3(half, 0, half));
}

} // namespace

BulletStage::BulletStage(const World &source)
    : changes(source.changes), churned_shape(to_bullet(churn_size) / 2) {
    // The default reads every fixed body's bounds in every step.
    world.setForceUpdateAllAabbs(false);
    for (const WorldShape &shape : source.shapes)
        shapes.push_back(make_shape(shape));
    for (const WorldBody &body : source.bodies)
        add_body(shapes[body.shape].get(),
                 to_bullet(body.pose) * offset_of(source.shapes[body.shape]));
    if (changes.churns)
        add_body(&churned_shape, to_bullet(churn_pose));
    broad_phase.optimize();
}

std::unique_ptr<btCollisionShape> BulletStage::make_shape(const WorldShape &shape) {
    switch (shape.kind) {
    case WorldShape::MESH:
        meshes.emplace_back().addIndexedMesh(to_bullet(*shape.mesh));
        return std::make_unique<btBvhTriangleMeshShape>(&meshes.back(), false);
    case WorldShape::HEIGHT_FIELD:
        return std::make_unique<btHeightfieldTerrainShape>(
            field_samples, field_samples, shape.heights.data(), -field_reach, field_reach, 1, true);
    case WorldShape::BOX:
        return std::make_unique<btBoxShape>(to_bullet(shape.size) / 2);
    case WorldShape::CYLINDER:
        return std::make_unique<btCylinderShape>(to_bullet(shape.size) / 2);
    case WorldShape::HULL:
        break;
    }
    auto hull = std::make_unique<btConvexHullShape>();
    for (const amble_vec3 &point : shape.points)
        hull->addPoint(to_bullet(point));
    return hull;
}

void BulletStage::add_body(btCollisionShape *shape, const btTransform &pose) {
    btRigidBody::btRigidBodyConstructionInfo info(0, nullptr, shape);
    info.m_startWorldTransform = pose;
    btRigidBody &body = bodies.emplace_back(info);
    if (changes.sails) {
        body.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        body.setActivationState(DISABLE_DEACTIVATION);
    }
    world.addRigidBody(&body, btBroadphaseProxy::StaticFilter, btBroadphaseProxy::CharacterFilter);
}

void BulletStage::change(const amble_pose &frame) {
    if (changes.sails)
        bodies.front().setWorldTransform(to_bullet(frame));
    if (changes.churns) {
        world.removeRigidBody(&bodies.back());
        bodies.pop_back();
        add_body(&churned_shape, to_bullet(churn_pose));
    }
}

void BulletStage::step(const amble_pose &frame) {
    change(frame);
    world.stepSimulation(btScalar(tick_seconds), 0);
}

amble_result BulletStage::create_host(amble_world *amble, const amble_host_def &settings,
                                      amble_host **host) {
    amble_bullet_def def;
    amble_bullet_def_init(&def, sizeof def);
    def.collision_world = &world;
    return amble_bullet_create(amble, &def, &settings, host);
}

std::unique_ptr<Stage> make_bullet_stage(const World &world) {
    return std::make_unique<BulletStage>(world);
}
