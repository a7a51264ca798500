// Bullet's btKinematicCharacterController on a ghost object. It is spared the rest of a world
// step: only the broad phase and the controllers run.
#include "controllers/bullet_stage.h"

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>

#include <cmath>
#include <deque>

namespace {

class BulletController final : public Controller {
public:
    explicit BulletController(const World &source) : stage(source) {
        world.getPairCache()->setInternalGhostPairCallback(&ghost_pairs);
        // The default of 4 cm lets every sweep sink that far in.
        world.getDispatchInfo().m_allowedCcdPenetration = btScalar(0.0001);
    }

    void add(amble_vec3 foot) override {
        Walker &walker = walkers.emplace_back(capsule, btScalar(def.step_height));
        walker.motor.setGravity(btVector3(0, btScalar(-gravity), 0));
        walker.motor.setMaxSlope(btRadians(btScalar(def.slope_limit)));
        walker.motor.setJumpSpeed(btScalar(std::sqrt(2 * gravity * def.jump_height)));
        // This also undoes the turn that the controller gives its ghost, as it assumes Z up.
        walker.motor.warp(center_above(foot));
        world.addCollisionObject(&walker.ghost, btBroadphaseProxy::CharacterFilter,
                                 btBroadphaseProxy::StaticFilter);
    }

    void teleport(uint32_t character, amble_vec3 foot) override {
        walkers[character].motor.reset(&world);
        walkers[character].motor.warp(center_above(foot));
        // The reset emptied the ghost's pairs, and only a new proxy finds them again.
        world.refreshBroadphaseProxy(&walkers[character].ghost);
    }

    void step_engine(const amble_pose &frame) override {
        stage.change(frame);
    }

    void step(const std::vector<workload_input> &inputs) override {
        world.updateAabbs();
        world.computeOverlappingPairs();
        auto input = inputs.begin();
        for (Walker &walker : walkers) {
            btVector3 move(btScalar(input->move.x), 0, btScalar(input->move.z));
            walker.motor.setWalkDirection(move * btScalar(tick_seconds));
            walker.jumped = input->jump && walker.motor.canJump();
            if (walker.jumped)
                walker.motor.jump();
            walker.motor.updateAction(&world, btScalar(tick_seconds));
            ++input;
        }
    }

    void read(std::vector<workload_outcome> &outcomes) const override {
        auto outcome = outcomes.begin();
        for (const Walker &walker : walkers) {
            const btVector3 &center = walker.ghost.getWorldTransform().getOrigin();
            amble_vec3 foot = {center.x(), center.y() - def.height / 2, center.z()};
            *outcome++ = {foot, walker.motor.onGround(), walker.jumped};
        }
    }

private:
    struct Walker {
        Walker(btCapsuleShape &shape, btScalar step_height)
            : motor(&ghost, &shape, step_height, btVector3(0, 1, 0)) {
            ghost.setCollisionShape(&shape);
            ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
        }

        btPairCachingGhostObject ghost;
        btKinematicCharacterController motor;
        bool jumped = false;
    };

    btVector3 center_above(amble_vec3 foot) const {
        return {btScalar(foot.x), btScalar(foot.y + def.height / 2), btScalar(foot.z)};
    }

    const amble_character_def def = default_character();
    btCapsuleShape capsule{btScalar(def.radius), btScalar(def.height - 2 * def.radius)};
    btGhostPairCallback ghost_pairs;
    std::deque<Walker> walkers;
    // Last, so that it lets go of the objects before they die.
    BulletStage stage;
    btCollisionWorld &world = stage.world;
};

} // namespace

std::unique_ptr<Controller> make_bullet_controller(const World &world) {
    return std::make_unique<BulletController>(world);
}
