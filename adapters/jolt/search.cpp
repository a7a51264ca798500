#include "jolt/search.hpp"

#include "algebra/vector.h"
#include "host/containers.h"
#include "host/pieces.h"
#include "jolt/shapes.hpp"

#include <Jolt/Physics/Collision/Shape/CompoundShape.h>

using namespace JPH;
using amble_jolt::stand_in_marks;

namespace {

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

} // namespace

void amble_jolt::body_search::find(const amble_host_object *stand_in, const amble_bounds *bounds,
                                   amble_finder *finder) {
    body_finder search;
    search.system = system;
    search.stand_ins = &stand_ins;
    search.stand_in =
        stand_in ? system->GetBodyLockInterfaceNoLock().TryGetBody(BodyID(uint32(*stand_in)))
                 : nullptr;
    search.finder = finder;
    search.children = &children;
    search.bounds = *bounds;
    search.box = to_jolt(*bounds);
    system->GetBroadPhaseQuery().CollideAABox(search.box, search);
}

void amble_jolt::body_search::find_moving(const amble_bounds *boxes, uint32_t box_count,
                                          amble_finder *finder) const {
    mover_finder search;
    search.system = system;
    search.stand_ins = &stand_ins;
    search.finder = finder;
    if (system->GetNumActiveBodies(EBodyType::RigidBody) / LOOKS_A_SEARCH > box_count) {
        for (uint32_t i = 0; i < box_count; i++) {
            system->GetBroadPhaseQuery().CollideAABox(to_jolt(boxes[i]), search);
        }
        return;
    }
    for (const EBodyType type : {EBodyType::RigidBody, EBodyType::SoftBody}) {
        const BodyID *active = system->GetActiveBodiesUnsafe(type);
        for (uint32 i = 0, count = system->GetNumActiveBodies(type); i < count; i++) {
            search.AddHit(active[i]);
        }
    }
}
