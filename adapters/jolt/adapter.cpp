/* Jolt's bodies, filters and stand-ins. No step of Jolt overlaps a call on the host, so nothing
 * here takes a lock. */
#include "amble/jolt.h"

#include "algebra/vector.h"
#include "host/binding.hpp"
#include "host/containers.h"
#include "host/defs.h"
#include "host/pieces.h"
#include "jolt/convert.hpp"
#include "jolt/shapes.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CompoundShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <new>

using namespace JPH;

namespace {

BodyID id_of(amble_host_object object) {
    return BodyID(uint32(object));
}

const CompoundShape *large_fixed_compound(const Body &body) {
    if (!body.IsStatic() || body.IsSensor() || body.GetShape()->GetType() != EShapeType::Compound) {
        return nullptr;
    }
    const auto *compound = static_cast<const CompoundShape *>(body.GetShape());
    return compound->GetNumSubShapes() > AMBLE_MAX_WHOLE_CHILDREN ? compound : nullptr;
}

UVec4 mix_lanes(UVec4Arg hash, Vec4Arg values) {
    const UVec4 product =
        UVec4::sXor(hash, values.ReinterpretAsInt()) * UVec4::sReplicate(0x9e3779b1);
    return UVec4::sXor(product, product.LogicalShiftRight<15>());
}

/* Covers all that is read of a static body. Its bounds stand for those of a shape that cannot
 * change, which saves asking the shape. */
uint64_t stamp_fixed_body(const Body &body, uint32_t part) {
    const Shape &shape = *body.GetShape();
    const RVec3 position = body.GetCenterOfMassPosition();
    const auto kind = float(2 * int(shape.GetSubType()) + int(body.IsSensor()));
    UVec4 lanes = mix_lanes(UVec4::sZero(), Vec4(Vec3(position), kind));
    lanes = mix_lanes(lanes, body.GetRotation().GetXYZW());
    lanes = mix_lanes(lanes, Vec4(body.GetWorldSpaceBounds().mMin, 0));
    lanes = mix_lanes(lanes, Vec4(body.GetWorldSpaceBounds().mMax, 0));
#ifdef JPH_DOUBLE_PRECISION
    lanes = mix_lanes(lanes, Vec4(Vec3(position - RVec3(Vec3(position))), 0));
#endif
    uint64_t halves[2];
    memcpy(halves, &lanes, sizeof halves);
    const uint64_t stamp = mix_word(mix_word(uintptr_t(&shape), halves[0]), halves[1]);
    const bool holds_others =
        shape.GetType() == EShapeType::Compound || shape.GetType() == EShapeType::Decorated;
    return holds_others ? amble_jolt::stamp_shape(stamp, shape, part) : stamp;
}

/* Which bodies are stand-ins, by index, so that a search can pass them without reading them. */
class stand_in_marks {
public:
    bool has(const BodyID &id) const {
        return id.GetIndex() < marks.size() && marks[id.GetIndex()];
    }

    void set(const BodyID &id, bool is_stand_in) {
        marks.resize(max(marks.size(), size_t(id.GetIndex()) + 1), false);
        marks[id.GetIndex()] = is_stand_in;
    }

private:
    Array<bool> marks;
};

class mover_finder final : public CollideShapeBodyCollector {
public:
    const PhysicsSystem *system = nullptr;
    const stand_in_marks *stand_ins = nullptr;
    amble_finder *finder = nullptr;

    void AddHit(const BodyID &id) override {
        if (stand_ins->has(id)) {
            return;
        }
        const Body &body = *system->GetBodyLockInterfaceNoLock().TryGetBody(id);
        if (body.IsActive()) {
            const AABox &box = body.GetWorldSpaceBounds();
            const float arm = box.GetExtent().Length() +
                              Vec3(body.GetCenterOfMassPosition() - box.GetCenter()).Length();
            const amble_bounds bounds = {from_jolt(box.mMin), from_jolt(box.mMax)};
            amble_finder_add_moving(finder, id.GetIndexAndSequenceNumber(), &bounds,
                                    body.GetLinearVelocity().Length() +
                                        body.GetAngularVelocity().Length() * arm);
        }
    }
};

class body_finder final : public CollideShapeBodyCollector {
public:
    const PhysicsSystem *system = nullptr;
    const stand_in_marks *stand_ins = nullptr;
    const Body *stand_in = nullptr;
    amble_finder *finder = nullptr;
    Array<uint> *children = nullptr;
    amble_bounds bounds = {};
    AABox box;

    void AddHit(const BodyID &id) override {
        if (stand_ins->has(id)) {
            return;
        }
        const Body &body = *system->GetBodyLockInterfaceNoLock().TryGetBody(id);
        /* Until Jolt rebuilds its tree, a body is also found wherever it has been. */
        if (body.IsStatic() && !body.GetWorldSpaceBounds().Overlaps(box)) {
            return;
        }
        const bool meets = !stand_in || collides(body);
        const CompoundShape *compound = large_fixed_compound(body);
        if (!compound) {
            offer(body, AMBLE_WHOLE_OBJECT, meets);
            return;
        }
        if (children->size() < compound->GetNumSubShapes()) {
            children->resize(compound->GetNumSubShapes());
        }
        const int count = compound->GetIntersectingSubShapes(
            box_for_children(body), children->data(), int(children->size()));
        for (int i = 0; i < count; i++) {
            offer(body, (*children)[i], meets);
        }
    }

private:
    ObjectLayer latest_layer = cObjectLayerInvalid;
    bool meets_latest_layer = false;

    void offer(const Body &body, uint32_t part, bool meets) const {
        const uint32 object = body.GetID().GetIndexAndSequenceNumber();
        if (body.IsStatic()) {
            amble_finder_add_fixed(finder, object, part, object, meets,
                                   stamp_fixed_body(body, part));
        } else {
            amble_finder_add(finder, object, part, object, meets);
        }
    }

    /* Far from the origin, a box in floats would be too coarse before it reached the body's frame.
     */
    AABox box_for_children(const Body &body) const {
        const amble_pose center = {from_jolt(body.GetCenterOfMassPosition()),
                                   from_jolt(body.GetRotation())};
        const amble_bounds local = aabb_into_frame(&bounds, &center);
        return to_jolt(widen_for_floats(&local, 0));
    }

    bool collides(const Body &body) {
        if (body.GetObjectLayer() != latest_layer) {
            const ObjectLayer ours = stand_in->GetObjectLayer();
            latest_layer = body.GetObjectLayer();
            meets_latest_layer = system->GetDefaultBroadPhaseLayerFilter(ours).ShouldCollide(
                                     body.GetBroadPhaseLayer()) &&
                                 system->GetDefaultLayerFilter(ours).ShouldCollide(latest_layer);
        }
        return meets_latest_layer &&
               stand_in->GetCollisionGroup().CanCollide(body.GetCollisionGroup());
    }
};

void read_mass(const Body &body, amble_object_state *state) {
    const MotionProperties &properties = *body.GetMotionProperties();
    const auto allows = [&](EAllowedDOFs freedom) {
        return double((properties.GetAllowedDOFs() & freedom) != EAllowedDOFs::None);
    };
    state->dynamic = true;
    state->center_of_mass = from_jolt(body.GetShape()->GetCenterOfMass());
    state->mass = properties.GetInverseMass() > 0 ? 1 / double(properties.GetInverseMass()) : 0;
    state->turn_freedom = {allows(EAllowedDOFs::RotationX), allows(EAllowedDOFs::RotationY),
                           allows(EAllowedDOFs::RotationZ)};
    const Mat44 inverse = properties.GetLocalSpaceInverseInertia();
    for (uint i = 0; i < 9; i++) {
        state->inverse_inertia[i] = inverse(i / 3, i % 3);
    }
}

float half_length(double radius, double height) {
    return float(height / 2 - radius);
}

/* Jolt refuses a capsule without a straight part. */
Shape *create_capsule(double radius, double height) {
    if (half_length(radius, height) > 0) {
        return new CapsuleShape(half_length(radius, height), float(radius));
    }
    return new SphereShape(float(radius));
}

bool has_size(const Shape &shape, double radius, double height) {
    const Vec3 half(float(radius), half_length(radius, height) + float(radius), float(radius));
    return shape.GetLocalBounds().mMax.IsClose(half);
}

struct jolt_adapter {
    amble_jolt_def def;
    Array<uint> children; /* room for the parts of a compound */
    stand_in_marks stand_ins;

    Body &body_of(amble_host_object object) const {
        return *def.system->GetBodyLockInterfaceNoLock().TryGetBody(id_of(object));
    }

    BodyInterface &bodies() const {
        return def.system->GetBodyInterfaceNoLock();
    }

    void find(const amble_host_object *stand_in, const amble_bounds *bounds, amble_finder *finder) {
        body_finder search;
        search.system = def.system;
        search.stand_ins = &stand_ins;
        search.stand_in = stand_in ? &body_of(*stand_in) : nullptr;
        search.finder = finder;
        search.children = &children;
        search.bounds = *bounds;
        search.box = to_jolt(*bounds);
        def.system->GetBroadPhaseQuery().CollideAABox(search.box, search);
    }

    void find_moving(const amble_bounds *boxes, uint32_t box_count, amble_finder *finder) const {
        mover_finder search;
        search.system = def.system;
        search.stand_ins = &stand_ins;
        search.finder = finder;
        if (def.system->GetNumActiveBodies(EBodyType::RigidBody) / LOOKS_A_SEARCH > box_count) {
            for (uint32_t i = 0; i < box_count; i++) {
                def.system->GetBroadPhaseQuery().CollideAABox(to_jolt(boxes[i]), search);
            }
            return;
        }
        for (const EBodyType type : {EBodyType::RigidBody, EBodyType::SoftBody}) {
            const BodyID *active = def.system->GetActiveBodiesUnsafe(type);
            for (uint32 i = 0, count = def.system->GetNumActiveBodies(type); i < count; i++) {
                search.AddHit(active[i]);
            }
        }
    }

    void read(amble_host_object object, uint32_t part, amble_object_state *state) const {
        const Body &body = body_of(object);
        state->motion.position = from_jolt(body.GetPosition());
        state->motion.rotation = from_jolt(body.GetRotation());
        state->sensor = body.IsSensor();
        state->shape_stamp = amble_jolt::stamp_shape(0, *body.GetShape(), part);
        if (body.IsRigidBody() && body.IsActive()) {
            state->motion.linear_velocity = from_jolt(body.GetLinearVelocity());
            state->motion.angular_velocity = from_jolt(body.GetAngularVelocity());
        }
        if (body.IsRigidBody() && body.IsDynamic()) {
            read_mass(body, state);
        }
    }

    void build(amble_host_object object, uint32_t part, amble_builder *builder) const {
        amble_jolt::build_shape(builder, &def, *body_of(object).GetShape(), part);
    }

    void push(amble_host_object object, const amble_impulse *impulse) const {
        Body &body = body_of(object);
        const amble_vec3 arm =
            vector_subtract(impulse->point, from_jolt(body.GetCenterOfMassPosition()));
        bodies().ActivateBody(body.GetID());
        body.ResetSleepTimer();
        body.AddImpulse(to_jolt(impulse->impulse));
        body.AddAngularImpulse(to_jolt(vector_cross(arm, impulse->impulse)));
        if (vector_length(impulse->shift) > 0) {
            const Vec3 shift = body.GetMotionProperties()->LockTranslation(to_jolt(impulse->shift));
            bodies().SetPosition(body.GetID(), body.GetPosition() + shift, EActivation::Activate);
        }
    }

    /* A kinematic sensor pushes nothing, and rays and other sensors find it. */
    amble_result create_stand_in(const amble_pose *pose, double radius, double height,
                                 amble_host_object *stand_in) {
        BodyCreationSettings settings(create_capsule(radius, height),
                                      to_jolt_position(pose->position), to_jolt(pose->rotation),
                                      EMotionType::Kinematic, ObjectLayer(def.character_layer));
        settings.mIsSensor = true;
        settings.mAllowSleeping = false;
        const BodyID id = bodies().CreateAndAddBody(settings, EActivation::Activate);
        *stand_in = id.GetIndexAndSequenceNumber();
        if (id.IsInvalid()) {
            return AMBLE_ERROR_LIMIT;
        }
        stand_ins.set(id, true);
        return AMBLE_OK;
    }

    void place_stand_in(amble_host_object stand_in, const amble_pose *pose, double radius,
                        double height) const {
        if (!has_size(*body_of(stand_in).GetShape(), radius, height)) {
            bodies().SetShape(id_of(stand_in), create_capsule(radius, height), false,
                              EActivation::DontActivate);
        }
        const Body &body = body_of(stand_in);
        const RVec3 position = to_jolt_position(pose->position);
        const Quat rotation = to_jolt(pose->rotation);
        if (position != body.GetCenterOfMassPosition() || rotation != body.GetRotation()) {
            bodies().SetPositionAndRotation(id_of(stand_in), position, rotation,
                                            EActivation::DontActivate);
        }
    }

    void destroy_stand_in(amble_host_object stand_in) {
        stand_ins.set(id_of(stand_in), false);
        if (bodies().IsAdded(id_of(stand_in))) {
            bodies().RemoveBody(id_of(stand_in));
        }
        bodies().DestroyBody(id_of(stand_in));
    }
};

amble_result check_def(const amble_jolt_def &def) {
    if (!def.system) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    if (def.character_layer >= cObjectLayerInvalid) {
        return AMBLE_ERROR_VALUE_OUT_OF_RANGE;
    }
    return VerifyJoltVersionID() ? AMBLE_OK : AMBLE_ERROR_UNSUPPORTED;
}

} // namespace

void amble_jolt_def_init(amble_jolt_def *def, size_t size) {
    const amble_jolt_def defaults = {};
    init_def(def, size, &defaults, sizeof defaults);
}

amble_result amble_jolt_create(amble_world *world, const amble_jolt_def *def,
                               const amble_host_def *host_def, amble_host **host) {
    amble_jolt_def ours = {};
    amble_result result = accept_def(&ours, sizeof ours, SIZE_THROUGH(amble_jolt_def, system), def);
    result = result == AMBLE_OK ? check_def(ours) : result;
    if (result != AMBLE_OK) {
        return result;
    }
    return amble_binding::create_host(world, new (std::nothrow) jolt_adapter{ours, {}, {}},
                                      host_def, host);
}
