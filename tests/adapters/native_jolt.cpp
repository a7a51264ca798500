#include "native_jolt.hpp"

#include "algebra/vector.h"
#include "amble/jolt.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/PhysicsMaterialSimple.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/MutableCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>

#include <vector>

using namespace JPH;

namespace {

/* As in the tool's solver: two FIXED objects do not collide. */
enum : ObjectLayer { FIXED, MOVING };

/* What this file has made since the last clear. */
std::vector<BodyID> added;
PhysicsMaterialList floor_materials; /* left and right */

PhysicsSystem &system_of(void *world) {
    return *static_cast<PhysicsSystem *>(world);
}

BodyInterface &bodies_of(void *world) {
    return system_of(world).GetBodyInterface();
}

BodyID id_of(amble_host_object object) {
    return BodyID(uint32(object));
}

Body &body_of(void *world, amble_host_object object) {
    return *system_of(world).GetBodyLockInterfaceNoLock().TryGetBody(id_of(object));
}

void clear(void *world) {
    for (const BodyID &id : added) {
        bodies_of(world).RemoveBody(id);
        bodies_of(world).DestroyBody(id);
    }
    added.clear();
    floor_materials = PhysicsMaterialList();
}

Vec3 point_of(const float *point) {
    return {point[0], point[1], point[2]};
}

Vec3 corner(uint32_t index) {
    return point_of(SPECIMEN_CORNERS[index]);
}

ShapeSettings *scaled(const ShapeSettings *shape, float x, float y, float z) {
    return new ScaledShapeSettings(shape, Vec3(x, y, z));
}

ShapeSettings *hull() {
    Array<Vec3> points;
    for (uint32_t i = 0; i < 8; i++) {
        points.push_back(corner(i));
    }
    return new ConvexHullShapeSettings(points, 0.1F);
}

ShapeSettings *mesh() {
    TriangleList triangles;
    for (const auto &face : SPECIMEN_FACES) {
        triangles.push_back(Triangle(corner(face[0]), corner(face[1]), corner(face[2])));
    }
    return new MeshShapeSettings(triangles);
}

ShapeSettings *field() {
    float heights[FIELD_SAMPLES][FIELD_SAMPLES] = {};
    heights[FIELD_PEAK][FIELD_PEAK] = 1;
    return new HeightFieldShapeSettings(&heights[0][0], Vec3(-7, 0.25F, -7), Vec3(2, 0.5F, 2),
                                        FIELD_SAMPLES);
}

Quat quarter_turn() {
    return Quat::sRotation(Vec3::sAxisZ(), JPH_PI / 2);
}

/* A mesh, a sphere beyond its +X, and on top a turned slab. */
ShapeSettings *compound(CompoundShapeSettings *parts) {
    const auto *slab = new RotatedTranslatedShapeSettings(Vec3(0.5F, 0, 0), Quat::sIdentity(),
                                                          new BoxShapeSettings(Vec3(0.25F, 1, 1)));
    parts->AddShape(Vec3(0, 0.5F, 0), quarter_turn(), slab);
    parts->AddShape(Vec3(2, 0, 0), Quat::sIdentity(), new SphereShapeSettings(0.5F));
    parts->AddShape(Vec3::sZero(), Quat::sIdentity(), mesh());
    return parts;
}

struct recipe {
    specimen facts;
    ShapeSettings *(*create)(); /* null for a soft body */
};

constexpr amble_vec3 CENTER = {0, 0, 0}, OFF_CENTER = {0.1, 0.1, 0.2};

constexpr specimen facts(const char *name, amble_vec3 through, amble_vec3 surface,
                         double tolerance = 0) {
    return {name, through, surface, tolerance, false, nullptr};
}

#define SHAPE(expression) ([]() -> ShapeSettings * { return (expression); })

const recipe recipes[] = {
    {facts("box", CENTER, {2, 0.5, 0.75}),
     SHAPE(scaled(new BoxShapeSettings(Vec3(1, 0.5F, 1.5F), 0.1F), -2, 1, 0.5F))},
    {facts("sphere", CENTER, {1.4, 1.4, 1.4}),
     SHAPE(scaled(new SphereShapeSettings(0.7F), 2, 2, 2))},
    {facts("capsule", CENTER, {1, 3, 1}),
     SHAPE(scaled(new CapsuleShapeSettings(1, 0.5F), 2, 2, 2))},
    {facts("cylinder", CENTER, {1, 3, 1}),
     SHAPE(scaled(new CylinderShapeSettings(1, 0.5F, 0.1F), 2, 3, 2))},
    {facts("hull", OFF_CENTER, {2.5, 0.75, 1.5}), SHAPE(scaled(hull(), 2, 1, 3))},
    {facts("mirrored hull", OFF_CENTER, {0.75, 0.25, 0.5}), SHAPE(scaled(hull(), -1, -1, 1))},
    {facts("offset centre of mass", OFF_CENTER, {1.25, 0.75, 0.5}),
     SHAPE(new OffsetCenterOfMassShapeSettings(Vec3(1, 2, 3), hull()))},
    {facts("tapered capsule", {0, -1, 0}, {NAN, 1.3, NAN}, 0.005),
     SHAPE(new TaperedCapsuleShapeSettings(1, 0.3F, 0.6F))},
    {facts("tapered cylinder", CENTER, {0.75, 1, 0.75}, 0.01),
     SHAPE(new TaperedCylinderShapeSettings(1, 0.5F, 1, 0.05F))},
    {facts("plane", {1, 0, 2}, {NAN, 0.5, NAN}),
     SHAPE(scaled(new PlaneShapeSettings(Plane(Vec3::sAxisY(), -0.25F)), 1, 2, 1))},
    {facts("mesh", OFF_CENTER, {1.25, 0.75, 0.5}), mesh},
    {facts("mirrored mesh", OFF_CENTER, {1.5, 1.5, 0.5}), SHAPE(scaled(mesh(), -2, 2, 1))},
    {facts("height field", {0.2, 0, 0.4}, {NAN, 0.6 * 0.5 + 0.25, NAN}, 0.002), field},
    {facts("scaled height field", {0.4, 0, 0.8}, {NAN, 1.1, NAN}, 0.004),
     SHAPE(scaled(field(), 2, 2, 2))},
    {facts("compound", CENTER, {5, 2.5, 1}),
     SHAPE(scaled(compound(new StaticCompoundShapeSettings), 2, 2, 2))},
    {facts("mutable compound", CENTER, {2.5, 1.25, 0.5}),
     SHAPE(compound(new MutableCompoundShapeSettings))},
    {{"soft body", CENTER, CENTER, 0, false, "SoftBody"}, nullptr},
};

const specimen *get_specimen(int index) {
    return size_t(index) < std::size(recipes) ? &recipes[index].facts : nullptr;
}

amble_host_object keep(BodyID id) {
    added.push_back(id);
    return id.GetIndexAndSequenceNumber();
}

amble_host_object add_specimen(void *world, int index, const amble_pose *pose) {
    if (recipes[index].create) {
        return add(world, recipes[index].create(), *pose, false);
    }
    const SoftBodyCreationSettings settings(SoftBodySharedSettings::sCreateCube(3, 0.5F),
                                            to_jolt_position(pose->position), Quat::sIdentity(),
                                            MOVING);
    return keep(bodies_of(world).CreateAndAddSoftBody(settings, EActivation::DontActivate));
}

amble_host_object add_sensor(void *world, amble_vec3 center, amble_vec3 size) {
    return add(world, new BoxShapeSettings(to_jolt(size) / 2, 0), {center, {0, 0, 0, 1}}, true);
}

amble_host_object add_row_of_cubes(void *world, amble_vec3 start, int count) {
    auto *row = new StaticCompoundShapeSettings;
    const Ref<ShapeSettings> cube = new BoxShapeSettings(Vec3::sReplicate(0.5F));
    for (int i = 0; i < count; i++) {
        row->AddShape(Vec3(0, -float(i), 0), Quat::sIdentity(), cube);
    }
    return add(world, row, {start, from_jolt(quarter_turn())}, false);
}

void add_two_floors(void *world, bool as_field) {
    floor_materials = {new PhysicsMaterialSimple, new PhysicsMaterialSimple};
    Ref<ShapeSettings> shape;
    if (as_field) {
        const float heights[5 * 5] = {};
        const uint8 cells[4 * 4] = {0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1};
        shape = new HeightFieldShapeSettings(heights, Vec3(-4, 0, -4), Vec3(2, 1, 2), 5, cells,
                                             floor_materials);
    } else {
        TriangleList triangles;
        for (const auto &face : FLOOR_FACES) {
            triangles.push_back(
                Triangle(point_of(FLOOR_CORNERS[face[0]]), point_of(FLOOR_CORNERS[face[1]]),
                         point_of(FLOOR_CORNERS[face[2]]), uint32(triangles.size() / 2)));
        }
        shape = new MeshShapeSettings(triangles, floor_materials);
    }
    add(world, shape, pose_at(CENTER), false);
}

uint32_t get_material(void *context, const PhysicsMaterial *material) {
    const auto &materials = *static_cast<const PhysicsMaterialList *>(context);
    if (materials.empty()) {
        return AMBLE_BODY_MATERIAL;
    }
    return material == materials[0] ? LEFT_MATERIAL : RIGHT_MATERIAL;
}

amble_result create_host(void *solver, amble_world *world, const amble_host_def *host_def,
                         amble_host **host) {
    amble_jolt_def def;
    amble_jolt_def_init(&def, sizeof def);
    def.system = &system_of(jolt_solver.get_world(solver));
    def.character_layer = MOVING;
    def.get_material = get_material;
    def.context = &floor_materials;
    return amble_jolt_create(world, &def, host_def, host);
}

amble_host_object cast_ray(void *world, amble_vec3 from, amble_vec3 to, amble_vec3 *point) {
    const RRayCast ray(to_jolt_position(from), to_jolt(to) - to_jolt(from));
    RayCastResult nearest;
    const bool found = system_of(world).GetNarrowPhaseQuery().CastRay(ray, nearest);
    *point = from_jolt(ray.GetPointOnRay(nearest.mFraction));
    return found ? nearest.mBodyID.GetIndexAndSequenceNumber() : 0;
}

bool sensor_sees(void *world, amble_host_object sensor, amble_host_object object) {
    return system_of(world).WereBodiesInContact(id_of(sensor), id_of(object));
}

void keep_apart(void *world, amble_host_object stand_in, amble_host_object box, int way) {
    if (way) {
        const Ref<GroupFilterTable> pairs = new GroupFilterTable(2);
        pairs->DisableCollision(0, 1);
        body_of(world, stand_in).SetCollisionGroup(CollisionGroup(pairs, 5, 0));
        body_of(world, box).SetCollisionGroup(CollisionGroup(pairs, 5, 1));
    } else {
        bodies_of(world).SetObjectLayer(id_of(stand_in), FIXED);
    }
}

void resize_box(void *world, amble_host_object box, amble_vec3 size) {
    bodies_of(world).SetShape(id_of(box), new BoxShape(to_jolt(size) / 2), false,
                              EActivation::DontActivate);
}

bool is_asleep(void *world, amble_host_object object) {
    return !bodies_of(world).IsActive(id_of(object));
}

void lock_turning(void *world, amble_host_object object) {
    Body &body = body_of(world, object);
    MassProperties mass = body.GetShape()->GetMassProperties();
    mass.ScaleToMass(1 / body.GetMotionProperties()->GetInverseMass());
    body.GetMotionProperties()->SetMassProperties(
        ~(EAllowedDOFs::RotationY | EAllowedDOFs::RotationZ) & EAllowedDOFs::All, mass);
}

amble_result create_sized(amble_world *world, void *engine, size_t size, amble_host **host) {
    union {
        amble_jolt_def def;
        char bytes[LARGEST_DEF];
    } room;
    amble_jolt_def_init(&room.def, size);
    room.def.system = static_cast<PhysicsSystem *>(engine);
    return amble_jolt_create(world, &room.def, nullptr, host);
}

} // namespace

amble_host_object add(void *world, const Ref<ShapeSettings> &shape, const amble_pose &pose,
                      bool sensor) {
    BodyCreationSettings settings(shape, to_jolt_position(pose.position), to_jolt(pose.rotation),
                                  EMotionType::Static, FIXED);
    settings.mIsSensor = sensor;
    return keep(bodies_of(world).CreateAndAddBody(settings, EActivation::DontActivate));
}

const native_engine *native() {
    static native_engine engine = {jolt_solver,      get_specimen,   add_specimen, add_sensor,
                                   add_row_of_cubes, add_two_floors, clear,        cast_ray,
                                   sensor_sees,      keep_apart,     resize_box,   is_asleep,
                                   lock_turning,     create_sized,   nullptr,      true};
    engine.solver.create_host = create_host;
    return &engine;
}
