/* Jolt's bodies and stand-ins. No step of Jolt overlaps a call on the host, so nothing
 * here takes a lock. */
#include "amble/jolt.h"

#include "algebra/vector.h"
#include "host/binding.hpp"
#include "host/defs.h"
#include "jolt/convert.hpp"
#include "jolt/search.hpp"
#include "jolt/shapes.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <new>

using namespace JPH;

namespace {

BodyID id_of(amble_host_object object) {
    return BodyID(uint32(object));
}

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

Shape *create_shape(EShapeSubType kind, double radius, double height) {
    if (kind == EShapeSubType::Cylinder) {
        return new CylinderShape(float(height / 2), float(radius), 0);
    }
    if (kind == EShapeSubType::Box) {
        return new BoxShape(Vec3(float(radius), float(height / 2), float(radius)), 0);
    }
    /* Jolt refuses a capsule without a straight part. */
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
    amble_jolt::body_search search;

    Body &body_of(amble_host_object object) const {
        return *def.system->GetBodyLockInterfaceNoLock().TryGetBody(id_of(object));
    }

    BodyInterface &bodies() const {
        return def.system->GetBodyInterfaceNoLock();
    }

    void find(const amble_host_object *stand_in, const amble_bounds *bounds, amble_finder *finder) {
        search.find(stand_in, bounds, finder);
    }

    void find_moving(const amble_bounds *boxes, uint32_t box_count, amble_finder *finder) const {
        search.find_moving(boxes, box_count, finder);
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
        BodyCreationSettings settings(create_shape(EShapeSubType::Capsule, radius, height),
                                      to_jolt_position(pose->position), to_jolt(pose->rotation),
                                      EMotionType::Kinematic, ObjectLayer(def.character_layer));
        settings.mIsSensor = true;
        settings.mAllowSleeping = false;
        const BodyID id = bodies().CreateAndAddBody(settings, EActivation::Activate);
        *stand_in = id.GetIndexAndSequenceNumber();
        if (id.IsInvalid()) {
            return AMBLE_ERROR_LIMIT;
        }
        search.stand_ins.set(id, true);
        return AMBLE_OK;
    }

    void place_stand_in(amble_host_object stand_in, const amble_pose *pose, double radius,
                        double height) const {
        const Shape &shape = *body_of(stand_in).GetShape();
        if (!has_size(shape, radius, height)) {
            bodies().SetShape(id_of(stand_in), create_shape(shape.GetSubType(), radius, height),
                              false, EActivation::DontActivate);
        }
        const Body &body = body_of(stand_in);
        const RVec3 position = to_jolt_position(pose->position);
        const Quat rotation = to_jolt(pose->rotation);
        if (position != body.GetCenterOfMassPosition() || rotation != body.GetRotation()) {
            bodies().SetPositionAndRotation(id_of(stand_in), position, rotation,
                                            EActivation::DontActivate);
        }
    }

    amble_host_object reshape_stand_in(amble_host_object stand_in,
                                       amble_character_shape shape) const {
        const EShapeSubType kinds[] = {EShapeSubType::Capsule, EShapeSubType::Cylinder,
                                       EShapeSubType::Box};
        bodies().SetShape(id_of(stand_in), create_shape(kinds[shape], 1, 2), false,
                          EActivation::DontActivate);
        return stand_in;
    }

    void destroy_stand_in(amble_host_object stand_in) {
        search.stand_ins.set(id_of(stand_in), false);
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
    return amble_binding::create_host(
        world, new (std::nothrow) jolt_adapter{ours, {ours.system, {}, {}}}, host_def, host);
}
