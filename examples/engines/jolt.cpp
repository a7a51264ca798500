/* A character pushes a crate across a floor that Jolt holds. */
#include "hero.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>
#include <amble/jolt.h>

using namespace JPH;

static int play() {
    /* The game's own world, with one layer for everything. */
    const BroadPhaseLayerInterfaceTable layers(1, 1);
    const ObjectVsBroadPhaseLayerFilter broad_filter;
    const ObjectLayerPairFilter pair_filter;
    TempAllocatorMalloc scratch;
    JobSystemSingleThreaded jobs(cMaxPhysicsJobs);
    PhysicsSystem physics;
    physics.Init(16, 0, 64, 64, layers, broad_filter, pair_filter);
    BodyInterface &bodies = physics.GetBodyInterface();
    bodies.CreateAndAddBody(
        {new BoxShape(Vec3(20, 1, 20)), RVec3(0, -1, 0), Quat::sIdentity(), EMotionType::Static, 0},
        EActivation::DontActivate);
    auto *cube = new BoxShape(Vec3::sReplicate(0.5F));
    cube->SetDensity(20);
    const BodyID crate = bodies.CreateAndAddBody(
        {cube, RVec3(CRATE_START, 0.5, 0), Quat::sIdentity(), EMotionType::Dynamic, 0},
        EActivation::Activate);

    /* Amble joins it. */
    amble_world *world;
    check(amble_world_create(nullptr, &world));
    amble_jolt_def def;
    amble_jolt_def_init(&def, sizeof def);
    def.system = &physics;
    amble_host *host;
    check(amble_jolt_create(world, &def, nullptr, &host));
    add_hero(world, host);

    for (int tick = 0; tick < TICK_COUNT; tick++) {
        physics.Update(TICK, 1, &scratch, &jobs);
        check(amble_host_step(host, TICK));
    }

    amble_host_destroy(host);
    amble_world_destroy(world);
    return report(bodies.GetPosition(crate).GetX());
}

int main() {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    const int status = play();
    UnregisterTypes();
    delete Factory::sInstance;
    return status;
}
