#include "native_bullet.hpp"

#include "amble/bullet.h"

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletCollision/CollisionShapes/btConvexTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include <algorithm>
#include <cmath>

std::vector<std::shared_ptr<void>> made;

namespace {

std::vector<btCollisionObject *> added;
const btCollisionShape *two_floors;

btCollisionWorld &world_of(void *world) {
    return *static_cast<btDiscreteDynamicsWorld *>(world);
}

btCollisionObject &object_of(amble_host_object object) {
    return *reinterpret_cast<btCollisionObject *>(uintptr_t(object));
}

void clear(void *world) {
    for (btCollisionObject *object : added) {
        world_of(world).removeCollisionObject(object);
    }
    added.clear();
    two_floors = nullptr;
    while (!made.empty()) {
        made.pop_back();
    }
}

template <typename Shape> Shape *sized(Shape *shape, const btVector3 &scale, btScalar margin) {
    shape->setLocalScaling(scale);
    shape->setMargin(margin);
    return keep(shape);
}

btVector3 point_of(const float *point) {
    return {point[0], point[1], point[2]};
}

btVector3 corner(uint32_t index) {
    return point_of(SPECIMEN_CORNERS[index]);
}

btTriangleMesh *triangles() {
    auto *mesh = keep(new btTriangleMesh);
    for (const auto &face : SPECIMEN_FACES) {
        mesh->addTriangle(corner(face[0]), corner(face[1]), corner(face[2]));
    }
    return mesh;
}

btBvhTriangleMeshShape *mesh(const btVector3 &scale, btScalar margin) {
    return sized(new btBvhTriangleMeshShape(triangles(), true), scale, margin);
}

btConvexHullShape *hull(const btVector3 &scale, btScalar margin) {
    auto *shape = new btConvexHullShape;
    for (uint32_t i = 0; i < 8; i++) {
        shape->addPoint(corner(i));
    }
    return sized(shape, scale, margin);
}

btCollisionShape *field(bool flipped) {
    static btScalar heights[FIELD_SAMPLES][FIELD_SAMPLES];
    heights[FIELD_PEAK][FIELD_PEAK] = 1;
    return sized(new btHeightfieldTerrainShape(FIELD_SAMPLES, FIELD_SAMPLES, heights, 1, -1, 1, 1,
                                               PHY_FLOAT, flipped),
                 {2, 0.5, 2}, 0);
}

btTransform at(const btVector3 &position, btScalar turn_about_z = 0) {
    return btTransform(btQuaternion({0, 0, 1}, turn_about_z), position);
}

/* A mesh, a sphere beyond its +X, and on top a turned slab in a compound of its own. */
btCollisionShape *compound() {
    auto *inner = keep(new btCompoundShape), *outer = keep(new btCompoundShape);
    inner->addChildShape(at({0.5, 0, 0}), keep(new btBoxShape({0.25, 1, 1})));
    outer->addChildShape(at({0, 0.5, 0}, SIMD_HALF_PI), inner);
    outer->addChildShape(at({2, 0, 0}), keep(new btSphereShape(0.5)));
    outer->addChildShape(at({0, 0, 0}), mesh({1, 1, 1}, 0));
    outer->setLocalScaling({2, 2, 2});
    return outer;
}

btCollisionShape *two_spheres() {
    const btVector3 centers[] = {{0, 0, 0}, {2, 0, 0}};
    const btScalar radii[] = {0.5, 0.5};
    return keep(new btMultiSphereShape(centers, radii, 2));
}

btCollisionShape *gimpact_mesh() {
    auto *shape = sized(new btGImpactMeshShape(triangles()), {2, 1, 1}, 0);
    shape->updateBound();
    return shape;
}

btCollisionShape *gimpact_compound() {
    auto *shape = keep(new btGImpactCompoundShape);
    shape->addChildShape(at({0, 0, 0}), keep(new btSphereShape(1)));
    shape->updateBound();
    return shape;
}

struct recipe {
    specimen facts;
    btCollisionShape *(*create)();
};

constexpr amble_vec3 CENTER = {0, 0, 0}, OFF_CENTER = {0.1, 0.1, 0.2};

constexpr specimen facts(const char *name, amble_vec3 through, amble_vec3 surface,
                         double tolerance = 0, bool rays_miss_margin = false) {
    return {name, through, surface, tolerance, rays_miss_margin, nullptr};
}

#define SHAPE(expression) ([]() -> btCollisionShape * { return (expression); })

const recipe recipes[] = {
    {facts("box", CENTER, {2, 0.5, 0.75}),
     SHAPE(sized(new btBoxShape({1, 0.5, 1.5}), {2, 1, 0.5}, 0.1))},
    {facts("sphere", CENTER, {1.4, 1.4, 1.4}),
     SHAPE(sized(new btSphereShape(0.7), {2, 2, 2}, 0.1))},
    {facts("capsule", CENTER, {1, 3, 1}), SHAPE(sized(new btCapsuleShape(0.5, 2), {2, 2, 2}, 0.1))},
    {facts("capsule X", CENTER, {1.5, 0.5, 0.5}), SHAPE(keep(new btCapsuleShapeX(0.5, 2)))},
    {facts("capsule Z", CENTER, {0.5, 0.5, 1.5}), SHAPE(keep(new btCapsuleShapeZ(0.5, 2)))},
    {facts("cylinder", CENTER, {1, 3, 1}),
     SHAPE(sized(new btCylinderShape({0.5, 1, 0.5}), {2, 3, 2}, 0.1))},
    {facts("cylinder X", CENTER, {1, 0.5, 0.5}), SHAPE(keep(new btCylinderShapeX({1, 0.5, 0.5})))},
    {facts("cylinder Z", CENTER, {0.5, 0.5, 1}), SHAPE(keep(new btCylinderShapeZ({0.5, 0.5, 1})))},
    {facts("hull", OFF_CENTER, {2.6, 0.85, 1.6}), SHAPE(hull({2, 1, 3}, 0.1))},
    {facts("uniformly scaled hull", OFF_CENTER, {2.7, 1.7, 1.2}),
     SHAPE(keep(new btUniformScalingShape(hull({1, 1, 1}, 0.1), 2)))},
    {facts("convex mesh", OFF_CENTER, {2.6, 0.85, 0.6}),
     SHAPE(sized(new btConvexTriangleMeshShape(triangles()), {2, 1, 1}, 0.1))},
    {facts("cone", CENTER, {0.5 + 0.1 * 1.118034, 1.1, NAN}, 0.01),
     SHAPE(sized(new btConeShape(1, 2), {1, 1, 1}, 0.1))},
    {facts("two spheres", CENTER, {2.5, 0.5, 0.5}, 0.005), two_spheres},
    {facts("plane", {1, 0, 2}, {NAN, 0.25, NAN}),
     SHAPE(keep(new btStaticPlaneShape({0, 1, 0}, 0.25)))},
    {facts("mesh", OFF_CENTER, {2.5, 0.75, 1.5}), SHAPE(mesh({2, 1, 3}, 0))},
    {facts("mesh with a margin", OFF_CENTER, {1.35, 0.85, 0.6}, 0, true),
     SHAPE(mesh({1, 1, 1}, 0.1))},
    {facts("mirrored mesh", OFF_CENTER, {1.5, 1.5, 0.5}),
     SHAPE(keep(new btScaledBvhTriangleMeshShape(mesh({1, 1, 1}, 0), {-2, 2, 1})))},
    {facts("GImpact mesh", OFF_CENTER, {2.5, 0.75, 0.5}), gimpact_mesh},
    {facts("height field", {0.2, 0, 0.4}, {NAN, 0.3 * 0.5, NAN}), SHAPE(field(false))},
    {facts("flipped height field", {0.2, 0, 0.4}, {NAN, 0.6 * 0.5, NAN}), SHAPE(field(true))},
    {facts("compound", CENTER, {5, 2.5, 1}), compound},
    {{"GImpact compound", CENTER, CENTER, 0, false, "GImpactCompound"}, gimpact_compound},
};

const specimen *get_specimen(int index) {
    return size_t(index) < std::size(recipes) ? &recipes[index].facts : nullptr;
}

amble_host_object add_specimen(void *world, int index, const amble_pose *pose) {
    btCollisionShape *shape = recipes[index].create();
    return add(world, keep(new btCollisionObject), shape, to_bullet(*pose));
}

amble_host_object add_sensor(void *world, amble_vec3 center, amble_vec3 size) {
    static btGhostPairCallback ghosts;
    world_of(world).getPairCache()->setInternalGhostPairCallback(&ghosts);
    auto *sensor = keep(new btGhostObject);
    sensor->setCollisionFlags(btCollisionObject::CF_NO_CONTACT_RESPONSE);
    return add(world, sensor, keep(new btBoxShape(to_bullet(size) / 2)), at(to_bullet(center)));
}

amble_host_object add_row_of_cubes(void *world, amble_vec3 start, int count) {
    auto *cube = keep(new btBoxShape({0.5, 0.5, 0.5}));
    auto *row = keep(new btCompoundShape);
    for (int i = 0; i < count; i++) {
        row->addChildShape(at({0, -btScalar(i), 0}), cube);
    }
    return add(world, keep(new btCollisionObject), row, at(to_bullet(start), SIMD_HALF_PI));
}

void add_two_floors(void *world, bool as_field) {
    static const btScalar heights[6] = {};
    auto *faces = keep(new btTriangleMesh);
    for (const auto &face : FLOOR_FACES) {
        faces->addTriangle(point_of(FLOOR_CORNERS[face[0]]), point_of(FLOOR_CORNERS[face[1]]),
                           point_of(FLOOR_CORNERS[face[2]]));
    }
    btCollisionShape *shape = nullptr;
    if (as_field) {
        shape = sized(new btHeightfieldTerrainShape(3, 2, heights, 1, -1, 1, 1, PHY_FLOAT, false),
                      {4, 1, 8}, 0);
    } else {
        shape = keep(new btBvhTriangleMeshShape(faces, true));
    }
    two_floors = shape;
    add(world, keep(new btCollisionObject), shape, at({0, 0, 0}));
}

uint32_t get_material(void *floors, const btCollisionShape *shape, int32_t part, int32_t index) {
    if (shape != *static_cast<const btCollisionShape **>(floors)) {
        return AMBLE_BODY_MATERIAL;
    }
    const bool is_left = shape->getShapeType() == TERRAIN_SHAPE_PROXYTYPE ? part < 2 : index < 2;
    return is_left ? LEFT_MATERIAL : RIGHT_MATERIAL;
}

amble_result create_host(void *solver, amble_world *world, const amble_host_def *host_def,
                         amble_host **host) {
    amble_bullet_def def;
    amble_bullet_def_init(&def, sizeof def);
    def.collision_world = &world_of(bullet_solver.get_world(solver));
    def.get_material = get_material;
    def.context = &two_floors;
    return amble_bullet_create(world, &def, host_def, host);
}

amble_host_object cast_ray(void *world, amble_vec3 from, amble_vec3 to, amble_vec3 *point) {
    btCollisionWorld::ClosestRayResultCallback nearest(to_bullet(from), to_bullet(to));
    nearest.m_flags = btTriangleRaycastCallback::kF_UseGjkConvexCastRaytest |
                      btTriangleRaycastCallback::kF_DisableHeightfieldAccelerator;
    world_of(world).rayTest(to_bullet(from), to_bullet(to), nearest);
    *point = nearest.hasHit() ? from_bullet(nearest.m_hitPointWorld) : to;
    return uintptr_t(nearest.m_collisionObject);
}

/* The ghost's list comes from the broad phase, so the dispatcher's contacts have the last word. */
bool sensor_sees(void *world, amble_host_object sensor, amble_host_object object) {
    const auto &near = btGhostObject::upcast(&object_of(sensor))->getOverlappingPairs();
    btDispatcher &dispatcher = *world_of(world).getDispatcher();
    bool touches = false;
    for (int i = 0; i < dispatcher.getNumManifolds(); i++) {
        const btPersistentManifold &pair = *dispatcher.getManifoldByIndexInternal(i);
        const auto [low, high] =
            std::minmax({uintptr_t(pair.getBody0()), uintptr_t(pair.getBody1())});
        touches |= pair.getNumContacts() > 0 && low == std::min(sensor, object) &&
                   high == std::max(sensor, object);
    }
    return touches && near.findLinearSearch(&object_of(object)) < near.size();
}

void keep_apart(void *, amble_host_object stand_in, amble_host_object box, int way) {
    if (way) {
        object_of(box).setIgnoreCollisionCheck(&object_of(stand_in), true);
    } else {
        constexpr int own_group = 1 << 8;
        object_of(box).getBroadphaseHandle()->m_collisionFilterGroup = own_group;
        object_of(stand_in).getBroadphaseHandle()->m_collisionFilterMask = ~own_group;
    }
}

void resize_box(void *world, amble_host_object box, amble_vec3 size) {
    auto *shape = static_cast<btBoxShape *>(object_of(box).getCollisionShape());
    shape->setLocalScaling(to_bullet(size) / (2 * shape->getHalfExtentsWithMargin()));
    world_of(world).updateSingleAabb(&object_of(box));
}

bool is_asleep(void *, amble_host_object object) {
    return !object_of(object).isActive();
}

void lock_turning(void *, amble_host_object object) {
    btRigidBody::upcast(&object_of(object))->setAngularFactor({1, 0, 0});
}

amble_result create_sized(amble_world *world, void *engine, size_t size, amble_host **host) {
    union {
        amble_bullet_def def;
        char bytes[LARGEST_DEF];
    } room;
    amble_bullet_def_init(&room.def, size);
    room.def.collision_world = static_cast<btDiscreteDynamicsWorld *>(engine);
    return amble_bullet_create(world, &room.def, nullptr, host);
}

} // namespace

amble_host_object add(void *world, btCollisionObject *object, btCollisionShape *shape,
                      const btTransform &transform) {
    object->setCollisionShape(shape);
    object->setWorldTransform(transform);
    world_of(world).addCollisionObject(object);
    added.push_back(object);
    return uintptr_t(object);
}

const native_engine *native() {
    static native_engine engine = {bullet_solver,    get_specimen,   add_specimen, add_sensor,
                                   add_row_of_cubes, add_two_floors, clear,        cast_ray,
                                   sensor_sees,      keep_apart,     resize_box,   is_asleep,
                                   lock_turning,     create_sized,   nullptr,      true};
    engine.solver.create_host = create_host;
    return &engine;
}
