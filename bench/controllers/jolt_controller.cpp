// Jolt's CharacterVirtual, driven as its sample does: ExtendedUpdate with stairs and
// stick-to-floor, support from the lower cap alone, and input eased by a quarter each tick.
// It is spared the sample's contact listener.
#include "controllers/jolt_stage.h"

#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>

#include <cmath>

namespace {

using JPH::Vec3;

constexpr float input_easing = 0.25f;
constexpr float rising_speed = 0.1f; // m/s; any faster, and it has left the ground

// With its foot at the origin.
JPH::Ref<JPH::Shape> make_shape(const amble_character_def &def) {
    const auto radius = float(def.radius), half_height = float(def.height / 2);
    if (def.length > 0)
        return new JPH::RotatedTranslatedShape(
            Vec3(0, radius, 0), JPH::Quat::sRotation(Vec3::sAxisX(), JPH::JPH_PI / 2),
            new JPH::CapsuleShape(float(def.length / 2) - radius, radius));
    JPH::Ref<JPH::Shape> shape = new JPH::CapsuleShape(half_height - radius, radius);
    if (def.shape == AMBLE_CHARACTER_CYLINDER)
        shape = new JPH::CylinderShape(half_height, radius);
    else if (def.shape == AMBLE_CHARACTER_BOX)
        shape = new JPH::BoxShape(Vec3(radius, half_height, radius));
    return new JPH::RotatedTranslatedShape(Vec3(0, half_height, 0), JPH::Quat::sIdentity(), shape);
}

class JoltController final : public Controller {
public:
    explicit JoltController(const World &world) : stage(world), rides(world.changes.sails) {
        const amble_character_def &def = world.character;
        const auto radius = float(def.radius);
        turns = def.length > 0 || def.shape == AMBLE_CHARACTER_BOX;
        settings.mShape = make_shape(def);
        settings.mSupportingVolume = JPH::Plane(Vec3::sAxisY(), -radius);
        settings.mMaxSlopeAngle = JPH::DegreesToRadians(float(def.slope_limit));
        update.mWalkStairsStepUp = Vec3(0, float(def.step_height), 0);
        update.mStickToFloorStepDown = Vec3(0, -float(def.snap_distance), 0);
        jump_speed = float(std::sqrt(2 * gravity * def.jump_height));
    }

    void add(amble_vec3 foot) override {
        JPH::RVec3 position(JPH::Real(foot.x), JPH::Real(foot.y), JPH::Real(foot.z));
        walkers.push_back({new JPH::CharacterVirtual(&settings, position, JPH::Quat::sIdentity(),
                                                     &stage.system)});
    }

    void teleport(uint32_t character, amble_vec3 foot) override {
        JPH::CharacterVirtual &body = *walkers[character].body;
        body.SetPosition({JPH::Real(foot.x), JPH::Real(foot.y), JPH::Real(foot.z)});
        body.SetLinearVelocity(Vec3::sZero());
    }

    void step_engine(const amble_pose &frame) override {
        stage.step(frame);
    }

    void step(const std::vector<workload_input> &inputs) override {
        for (size_t i = 0; i < walkers.size(); i++) {
            steer(walkers[i], inputs[i]);
            walkers[i].body->ExtendedUpdate(float(tick_seconds), pull, update, {}, {}, {}, {},
                                            stage.scratch);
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
        Vec3 carried = Vec3::sZero(); // m/s of the ground that it last stood on
        bool jumped = false;
    };

    void steer(Walker &walker, const workload_input &input) const {
        Vec3 move(float(input.move.x), 0, float(input.move.z));
        walker.eased_move += input_easing * (move - walker.eased_move);
        if (turns && !walker.eased_move.IsNearZero())
            walker.body->SetRotation(JPH::Quat::sRotation(
                Vec3::sAxisY(), std::atan2(walker.eased_move.GetX(), walker.eased_move.GetZ())));

        float rise = walker.body->GetLinearVelocity().GetY();
        bool standing =
            walker.body->GetGroundState() == JPH::CharacterBase::EGroundState::OnGround &&
            rise < rising_speed;
        walker.jumped = standing && input.jump;
        if (standing)
            rise = walker.jumped ? jump_speed : 0;
        if (standing && rides) {
            walker.body->UpdateGroundVelocity();
            walker.carried = walker.body->GetGroundVelocity();
        }
        walker.body->SetLinearVelocity(walker.carried + walker.eased_move + Vec3(0, rise, 0) +
                                       float(tick_seconds) * pull);
    }

    const Vec3 pull{0, -float(gravity), 0};
    JoltStage stage;
    bool rides;
    bool turns = false; // its shape must face the way that it walks
    JPH::CharacterVirtualSettings settings;
    JPH::CharacterVirtual::ExtendedUpdateSettings update;
    float jump_speed; // m/s
    std::vector<Walker> walkers;
};

} // namespace

std::unique_ptr<Controller> make_jolt_controller(const World &world) {
    start_jolt();
    return std::make_unique<JoltController>(world);
}
