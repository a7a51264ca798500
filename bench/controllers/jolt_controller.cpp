// Jolt's CharacterVirtual, driven as its sample does: ExtendedUpdate with stairs and
// stick-to-floor, support from the lower cap alone, and input eased by a quarter each tick.
// It is spared the sample's contact listener, and the physics system is never updated.
#include "controllers/controller.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cmath>
#include <stdexcept>

namespace {

using JPH::Vec3;

constexpr float input_easing = 0.25f;
constexpr float rising_speed = 0.1f; // m/s; any faster, and it has left the ground
constexpr size_t scratch_bytes = 16 << 20;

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

struct OneLayer final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override {
        return 1;
    }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer) const override {
        return JPH::BroadPhaseLayer(0);
    }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(JPH::BroadPhaseLayer) const override {
        return "level";
    }
#endif
};

JPH::ShapeRefC make_mesh_shape(const level &mesh) {
    JPH::VertexList vertices;
    for (const float *v = mesh.vertices; v < mesh.vertices + 3 * mesh.vertex_count; v += 3)
        vertices.emplace_back(v[0], v[1], v[2]);
    JPH::IndexedTriangleList triangles;
    for (const uint32_t *i = mesh.indices; i < mesh.indices + 3 * mesh.triangle_count; i += 3)
        triangles.emplace_back(i[0], i[1], i[2], 0);
    auto made = JPH::MeshShapeSettings(std::move(vertices), std::move(triangles)).Create();
    if (made.HasError())
        throw std::runtime_error(std::string("Jolt refused the level: ") + made.GetError().c_str());
    return made.Get();
}

class JoltController final : public Controller {
public:
    explicit JoltController(const level &mesh) {
        system.Init(16, 0, 16, 16, layers, broad_filter, pair_filter);
        JPH::BodyCreationSettings body(make_mesh_shape(mesh), JPH::RVec3::sZero(),
                                       JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0);
        system.GetBodyInterface().CreateAndAddBody(body, JPH::EActivation::DontActivate);
        system.OptimizeBroadPhase();

        const amble_character_def def = default_character();
        const auto radius = float(def.radius), half_height = float(def.height / 2);
        settings.mShape =
            new JPH::RotatedTranslatedShape(Vec3(0, half_height, 0), JPH::Quat::sIdentity(),
                                            new JPH::CapsuleShape(half_height - radius, radius));
        settings.mSupportingVolume = JPH::Plane(Vec3::sAxisY(), -radius);
        settings.mMaxSlopeAngle = JPH::DegreesToRadians(float(def.slope_limit));
        update.mWalkStairsStepUp = Vec3(0, float(def.step_height), 0);
        update.mStickToFloorStepDown = Vec3(0, -float(def.snap_distance), 0);
        jump_speed = float(std::sqrt(2 * gravity * def.jump_height));
    }

    void add(amble_vec3 foot) override {
        JPH::RVec3 position(JPH::Real(foot.x), JPH::Real(foot.y), JPH::Real(foot.z));
        walkers.push_back(
            {new JPH::CharacterVirtual(&settings, position, JPH::Quat::sIdentity(), &system)});
    }

    void teleport(uint32_t character, amble_vec3 foot) override {
        JPH::CharacterVirtual &body = *walkers[character].body;
        body.SetPosition({JPH::Real(foot.x), JPH::Real(foot.y), JPH::Real(foot.z)});
        body.SetLinearVelocity(Vec3::sZero());
    }

    void step(const std::vector<workload_input> &inputs) override {
        for (size_t i = 0; i < walkers.size(); i++) {
            steer(walkers[i], inputs[i]);
            walkers[i].body->ExtendedUpdate(float(tick_seconds), pull, update, {}, {}, {}, {},
                                            scratch);
        }
    }

    void read(std::vector<workload_outcome> &outcomes) const override {
        for (size_t i = 0; i < walkers.size(); i++) {
            const JPH::CharacterVirtual &body = *walkers[i].body;
            // Jolt holds the shape one padding above the position.
            JPH::RVec3 foot = body.GetPosition() + body.GetCharacterPadding() * body.GetUp();
            outcomes[i] = {
                {foot.GetX(), foot.GetY(), foot.GetZ()}, body.IsSupported(), walkers[i].jumped};
        }
    }

private:
    struct Walker {
        JPH::Ref<JPH::CharacterVirtual> body;
        Vec3 eased_move = Vec3::sZero();
        bool jumped = false;
    };

    void steer(Walker &walker, const workload_input &input) const {
        Vec3 move(float(input.move.x), 0, float(input.move.z));
        walker.eased_move += input_easing * (move - walker.eased_move);

        float rise = walker.body->GetLinearVelocity().GetY();
        bool standing =
            walker.body->GetGroundState() == JPH::CharacterBase::EGroundState::OnGround &&
            rise < rising_speed;
        walker.jumped = standing && input.jump;
        if (standing)
            rise = walker.jumped ? jump_speed : 0;
        walker.body->SetLinearVelocity(walker.eased_move + Vec3(0, rise, 0) +
                                       float(tick_seconds) * pull);
    }

    const Vec3 pull{0, -float(gravity), 0};
    OneLayer layers;
    JPH::ObjectVsBroadPhaseLayerFilter broad_filter;
    JPH::ObjectLayerPairFilter pair_filter;
    JPH::PhysicsSystem system;
    JPH::TempAllocatorImplWithMallocFallback scratch{scratch_bytes};
    JPH::CharacterVirtualSettings settings;
    JPH::CharacterVirtual::ExtendedUpdateSettings update;
    float jump_speed; // m/s
    std::vector<Walker> walkers;
};

} // namespace

std::unique_ptr<Controller> make_jolt_controller(const level &mesh) {
    static JoltLibrary library;
    return std::make_unique<JoltController>(mesh);
}
