#include "controllers/jolt_stage.h"

#include "amble/jolt.h"
#include "jolt/convert.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/RegisterTypes.h>

#include <stdexcept>

namespace {

constexpr JPH::uint most_stand_ins = 65536, most_pairs = 65536, most_contacts = 8192;

struct JoltLibrary {
    JoltLibrary() {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory();
        JPH::RegisterTypes();
    }
    ~JoltLibrary() {
        JPH::UnregisterTypes();
        delete JPH::Factory::sInstance;
    }
};

JPH::ShapeRefC create(const JPH::ShapeSettings &settings) {
    const auto made = settings.Create();
    if (made.HasError())
        throw std::runtime_error(std::string("Jolt refused the level: ") + made.GetError().c_str());
    return made.Get();
}

JPH::ShapeRefC make_mesh_shape(const level &mesh) {
    JPH::VertexList vertices;
    for (const float *v = mesh.vertices; v < mesh.vertices + 3 * mesh.vertex_count; v += 3)
        vertices.emplace_back(v[0], v[1], v[2]);
    JPH::IndexedTriangleList triangles;
    for (const uint32_t *i = mesh.indices; i < mesh.indices + 3 * mesh.triangle_count; i += 3)
        triangles.emplace_back(i[0], i[1], i[2], 0);
    return create(JPH::MeshShapeSettings(std::move(vertices), std::move(triangles)));
}

JPH::ShapeRefC make_shape(const WorldShape &shape) {
    const JPH::Vec3 half = to_jolt(shape.size) / 2;
    switch (shape.kind) {
    case WorldShape::MESH:
        return make_mesh_shape(*shape.mesh);
    case WorldShape::HEIGHT_FIELD:
        return create(JPH::HeightFieldShapeSettings(shape.heights.data(), JPH::Vec3::sZero(),
                                                    JPH::Vec3::sOne(), field_samples));
    case WorldShape::BOX:
        return create(JPH::BoxShapeSettings(half));
    case WorldShape::CYLINDER:
        return create(JPH::CylinderShapeSettings(half.GetY(), half.GetX()));
    case WorldShape::HULL:
        break;
    }
    JPH::Array<JPH::Vec3> points;
    for (const amble_vec3 &point : shape.points)
        points.push_back(to_jolt(point));
    return create(JPH::ConvexHullShapeSettings(points));
}

} // namespace

void start_jolt() {
    static const JoltLibrary library;
}

JoltStage::JoltStage(const World &world)
    : changes(world.changes),
      churned_shape(create(JPH::BoxShapeSettings(to_jolt(churn_size) / 2))) {
    system.Init(JPH::uint(world.bodies.size()) + 1 + most_stand_ins, 0, most_pairs, most_contacts,
                layers, layers, layers);
    std::vector<JPH::ShapeRefC> shapes;
    shapes.reserve(world.shapes.size());
    for (const WorldShape &shape : world.shapes)
        shapes.push_back(make_shape(shape));
    for (const WorldBody &body : world.bodies)
        ship = add_body(shapes[body.shape], body.pose, changes.sails);
    if (changes.churns)
        churned = add_body(churned_shape, churn_pose, false);
    system.OptimizeBroadPhase();
}

JPH::BodyID JoltStage::add_body(const JPH::Shape *shape, const amble_pose &pose, bool moves) {
    JPH::BodyCreationSettings body(shape, to_jolt_position(pose.position), to_jolt(pose.rotation),
                                   moves ? JPH::EMotionType::Kinematic : JPH::EMotionType::Static,
                                   moves ? MOVING : FIXED);
    // A mesh has no mass of its own, and Jolt wants one even of a kinematic body.
    body.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    body.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(JPH::Vec3::sOne(), 1);
    return system.GetBodyInterface().CreateAndAddBody(body, JPH::EActivation::DontActivate);
}

void JoltStage::step(const amble_pose &frame) {
    JPH::BodyInterface &bodies = system.GetBodyInterface();
    if (changes.sails)
        bodies.MoveKinematic(ship, to_jolt_position(frame.position), to_jolt(frame.rotation),
                             float(tick_seconds));
    if (changes.churns) {
        bodies.RemoveBody(churned);
        bodies.DestroyBody(churned);
        churned = add_body(churned_shape, churn_pose, false);
    }
    if (system.Update(float(tick_seconds), 1, &scratch, &jobs) != JPH::EPhysicsUpdateError::None)
        throw std::runtime_error("Jolt has no room for the contacts of so many characters");
}

amble_result JoltStage::create_host(amble_world *world, const amble_host_def &settings,
                                    amble_host **host) {
    amble_jolt_def def;
    amble_jolt_def_init(&def, sizeof def);
    def.system = &system;
    def.character_layer = MOVING;
    return amble_jolt_create(world, &def, &settings, host);
}

std::unique_ptr<Stage> make_jolt_stage(const World &world) {
    start_jolt();
    return std::make_unique<JoltStage>(world);
}
