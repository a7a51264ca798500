// A world's bodies in Jolt.
#ifndef BENCH_JOLT_STAGE_H
#define BENCH_JOLT_STAGE_H

#include "controllers/controller.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/PhysicsSystem.h>

// Must come before anything else of Jolt's is made.
void start_jolt();

class JoltStage final : public Stage {
    enum : JPH::ObjectLayer { FIXED, MOVING };

    struct Layers final : JPH::BroadPhaseLayerInterface,
                          JPH::ObjectVsBroadPhaseLayerFilter,
                          JPH::ObjectLayerPairFilter {
        JPH::uint GetNumBroadPhaseLayers() const override {
            return 2;
        }
        JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
            return JPH::BroadPhaseLayer(JPH::uint8(layer));
        }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
        const char *GetBroadPhaseLayerName(JPH::BroadPhaseLayer) const override {
            return "layer";
        }
#endif
    };

    Layers layers;
    WorldChanges changes;
    JPH::BodyID ship, churned;
    JPH::ShapeRefC churned_shape;
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};

    JPH::BodyID add_body(const JPH::Shape *shape, const amble_pose &pose, bool moves);

public:
    explicit JoltStage(const World &world);
    void step(const amble_pose &frame) override;
    amble_result create_host(amble_world *world, const amble_host_def &settings,
                             amble_host **host) override;

    JPH::PhysicsSystem system;
    JPH::TempAllocatorImplWithMallocFallback scratch{16 << 20};
};

#endif
