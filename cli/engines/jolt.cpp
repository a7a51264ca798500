#include "amble/jolt.h"

#include "engines/solver.h"
#include "jolt/convert.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <map>

using namespace JPH;

namespace {

/* Each is both an object layer and a broad-phase layer. */
enum : ObjectLayer { FIXED, MOVING, LAYER_COUNT };

constexpr uint SOLVER_ITERATIONS = 30;
constexpr uint CONTACTS_FOR_EACH_BODY = 32;

/* m. Jolt's own 5 cm and 2 cm would round every box and let it sink into the floor. */
constexpr float CONVEX_RADIUS = 0.002F, PENETRATION_SLOP = 0.001F;

struct layers final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override {
        return LAYER_COUNT;
    }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(BroadPhaseLayer::Type(layer));
    }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(BroadPhaseLayer) const override {
        return "layer";
    }
#endif
};

struct layer_pairs final : ObjectLayerPairFilter {
    bool ShouldCollide(ObjectLayer one, ObjectLayer other) const override {
        return one == MOVING || other == MOVING;
    }
};

/* Jolt's globals, set up once for the life of the program. */
struct library {
    library() {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    ~library() {
        UnregisterTypes();
        delete Factory::sInstance;
    }
};

struct jolt_world {
    layers layer_map;
    ObjectVsBroadPhaseLayerFilter any_broad_layer;
    layer_pairs pairs;
    // Jolt asks for room for every possible contact in each step; untouched pages cost nothing.
    TempAllocatorImplWithMallocFallback scratch{128U << 20U};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
    std::map<BodyID, Ref<Constraint>> hinges;
    bool broad_phase_is_stale = false;
};

jolt_world &world_of(void *solver) {
    return *static_cast<jolt_world *>(solver);
}

BodyInterface &bodies_of(void *solver) {
    return world_of(solver).system.GetBodyInterfaceNoLock();
}

BodyID id_of(amble_host_object object) {
    return BodyID(uint32(object));
}

void *create(uint32_t capacity, amble_vec3 gravity) {
    static const library jolt;
    auto *physics = new jolt_world;
    const uint contacts = min(CONTACTS_FOR_EACH_BODY * (capacity + 8), 1U << 16);
    PhysicsSystem &system = physics->system;
    system.Init(capacity + 1, 0, contacts, contacts, physics->layer_map, physics->any_broad_layer,
                physics->pairs);
    system.SetGravity(to_jolt(gravity));
    system.SetCombineFriction(
        [](const Body &one, const SubShapeID &, const Body &other, const SubShapeID &) {
            return min(one.GetFriction(), other.GetFriction());
        });
    PhysicsSettings settings;
    settings.mNumVelocitySteps = SOLVER_ITERATIONS;
    settings.mPenetrationSlop = PENETRATION_SLOP;
    settings.mPointVelocitySleepThreshold = float(SOLVER_SLEEP_SPEED);
    system.SetPhysicsSettings(settings);
    return physics;
}

void destroy(void *solver) {
    delete &world_of(solver);
}

amble_result create_host(void *solver, amble_world *world, const amble_host_def *host_def,
                         amble_host **host) {
    amble_jolt_def def;
    amble_jolt_def_init(&def, sizeof def);
    def.system = &world_of(solver).system;
    def.character_layer = MOVING;
    return amble_jolt_create(world, &def, host_def, host);
}

Vec3 vertex_of(const level &surface, uint32_t index) {
    return to_jolt(solid_vertex(&surface, index));
}

Ref<ShapeSettings> describe_hull(const level &surface) {
    Array<Vec3> points;
    for (uint32_t i = 0; i < surface.vertex_count; i++) {
        points.push_back(vertex_of(surface, i));
    }
    return new ConvexHullShapeSettings(points, CONVEX_RADIUS);
}

/* Jolt's meshes have one side, so two sides take two meshes. They cannot be dynamic, so one with a
 * mass is a compound of its triangles. */
Ref<ShapeSettings> describe_mesh(const solid &shape, bool dynamic) {
    const level &surface = *shape.surface;
    Ref<StaticCompoundShapeSettings> compound = new StaticCompoundShapeSettings;
    for (int back = 0; back < (shape.one_sided ? 1 : 2); back++) {
        TriangleList triangles;
        for (const uint32_t *face = surface.indices;
             face < surface.indices + 3 * size_t(surface.triangle_count); face += 3) {
            const Vec3 a = vertex_of(surface, face[0]), b = vertex_of(surface, face[1 + back]),
                       c = vertex_of(surface, face[2 - back]);
            if (!dynamic) {
                triangles.push_back(Triangle(a, b, c));
            } else if (!back) {
                const Vec3 points[3] = {a, b, c};
                compound->AddShape(Vec3::sZero(), Quat::sIdentity(),
                                   new ConvexHullShapeSettings(points, 3, 0));
            }
        }
        if (!dynamic) {
            compound->AddShape(Vec3::sZero(), Quat::sIdentity(), new MeshShapeSettings(triangles));
        }
    }
    return compound.GetPtr();
}

Ref<ShapeSettings> describe_shape(const solid &shape, bool dynamic) {
    const auto radius = float(shape.radius), half_height = float(shape.height / 2);
    const Vec3 half_size = to_jolt(shape.size) / 2;
    switch (shape.kind) {
    case SCENE_BOX:
        return new BoxShapeSettings(half_size, min(CONVEX_RADIUS, half_size.ReduceMin() / 2));
    case SCENE_SPHERE:
        return new SphereShapeSettings(radius);
    case SCENE_CAPSULE:
        return new CapsuleShapeSettings(half_height - radius, radius);
    case SCENE_CYLINDER:
        return new CylinderShapeSettings(half_height, radius,
                                         min(CONVEX_RADIUS, min(radius, half_height) / 2));
    case SCENE_HULL:
        return describe_hull(*shape.surface);
    default:
        return describe_mesh(shape, dynamic);
    }
}

BodyCreationSettings describe_body(const solver_body &def, const Shape *shape) {
    const EMotionType types[] = {EMotionType::Static, EMotionType::Kinematic, EMotionType::Dynamic};
    if (def.kind != AMBLE_BODY_STATIC && !shape->GetCenterOfMass().IsNearZero()) {
        shape = new OffsetCenterOfMassShape(shape, -shape->GetCenterOfMass());
    }
    BodyCreationSettings settings(shape, to_jolt_position(def.motion.position),
                                  to_jolt(def.motion.rotation), types[def.kind],
                                  def.kind == AMBLE_BODY_STATIC ? FIXED : MOVING);
    const bool dynamic = def.kind == AMBLE_BODY_DYNAMIC;
    settings.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride.mMass = dynamic ? float(def.mass) : 1;
    settings.mMassPropertiesOverride.mInertia =
        dynamic ? Mat44::sScale(to_jolt(def.shape->inertia) * float(def.mass)) : Mat44::sIdentity();
    settings.mLinearVelocity = to_jolt(def.motion.linear_velocity);
    settings.mAngularVelocity = to_jolt(def.motion.angular_velocity);
    settings.mMaxLinearVelocity = settings.mMaxAngularVelocity = float(AMBLE_MAX_SPEED);
    settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mFriction = float(def.friction);
    settings.mApplyGyroscopicForce = true;
    settings.mUserData = uint64(def.number) + 1;
    return settings;
}

void add_hinge(void *solver, BodyID id, const scene_hinge &def) {
    HingeConstraintSettings settings;
    settings.mPoint1 = settings.mPoint2 = to_jolt_position(def.point);
    settings.mHingeAxis1 = settings.mHingeAxis2 = to_jolt(def.axis);
    settings.mNormalAxis1 = settings.mNormalAxis2 = to_jolt(def.axis).GetNormalizedPerpendicular();
    if (def.limited) {
        settings.mLimitsMin = float(def.least);
        settings.mLimitsMax = float(def.most);
    }
    Constraint *hinge = bodies_of(solver).CreateConstraint(&settings, BodyID(), id);
    world_of(solver).hinges[id] = hinge;
    world_of(solver).system.AddConstraint(hinge);
}

bool add(void *solver, const solver_body *def, amble_host_object *object, problem *error) {
    const Shape::ShapeResult shape =
        describe_shape(*def->shape, def->kind == AMBLE_BODY_DYNAMIC)->Create();
    if (shape.HasError()) {
        return PROBLEM(error, "Jolt refuses its shape: %s", shape.GetError().c_str());
    }
    const BodyID id =
        bodies_of(solver).CreateAndAddBody(describe_body(*def, shape.Get()), EActivation::Activate);
    *object = id.GetIndexAndSequenceNumber();
    world_of(solver).broad_phase_is_stale = true;
    if (id.IsInvalid()) {
        return PROBLEM(error, "Jolt has no room for it");
    }
    if (!to_jolt(def->hinge.axis).IsNearZero()) {
        add_hinge(solver, id, def->hinge);
    }
    return true;
}

void remove_body(void *solver, amble_host_object object) {
    if (const auto hinge = world_of(solver).hinges.extract(id_of(object))) {
        world_of(solver).system.RemoveConstraint(hinge.mapped());
    }
    bodies_of(solver).RemoveBody(id_of(object));
    bodies_of(solver).DestroyBody(id_of(object));
}

uint32_t get_number(void *solver, amble_host_object object) {
    return uint32_t(bodies_of(solver).GetUserData(id_of(object)) - 1);
}

amble_body_motion get_motion(void *solver, amble_host_object object) {
    const Body &body =
        *world_of(solver).system.GetBodyLockInterfaceNoLock().TryGetBody(id_of(object));
    return {from_jolt(body.GetPosition()), from_jolt(body.GetRotation()),
            from_jolt(body.GetLinearVelocity()), from_jolt(body.GetAngularVelocity())};
}

void set_velocity(void *solver, amble_host_object object, amble_vec3 linear, amble_vec3 angular) {
    bodies_of(solver).SetLinearAndAngularVelocity(id_of(object), to_jolt(linear), to_jolt(angular));
    bodies_of(solver).ActivateBody(id_of(object));
}

void set_pose(void *solver, amble_host_object object, const amble_pose *pose) {
    bodies_of(solver).SetPositionAndRotation(id_of(object), to_jolt_position(pose->position),
                                             to_jolt(pose->rotation), EActivation::Activate);
}

void step(void *solver, double dt) {
    jolt_world &physics = world_of(solver);
    if (physics.broad_phase_is_stale) {
        physics.system.OptimizeBroadPhase();
        physics.broad_phase_is_stale = false;
    }
    physics.system.Update(float(dt), 1, &physics.scratch, &physics.jobs);
}

void *get_world(void *solver) {
    return &world_of(solver).system;
}

} // namespace

const solver_type jolt_solver = {"jolt",       create,      destroy,    create_host,
                                 add,          remove_body, get_number, get_motion,
                                 set_velocity, set_pose,    step,       get_world};
