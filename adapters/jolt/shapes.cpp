#include "jolt/shapes.hpp"

#include "algebra/vector.h"
#include "host/binding.hpp"
#include "host/pieces.h"
#include "jolt/convert.hpp"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CompoundShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/DecoratedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#if JPH_VERSION_MAJOR > 5 || JPH_VERSION_MINOR >= 2
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#define HAS_SHAPES_OF_5_2
#endif

#include <new>

using namespace JPH;

namespace {

constexpr uint32_t Y_AXIS = 1; /* along which Jolt's capsules and cylinders lie */

/* Jolt starts a block of a height field again if it does not fit, for ever if it never can. The
 * largest, of 8 by 8 cells, has 128 triangles. */
constexpr int TRIANGLE_BATCH = 256;

template <typename Kind> const Kind &as(const Shape &shape) {
    return static_cast<const Kind &>(shape);
}

amble_bounds bounds_from_jolt(const AABox &box) {
    return {from_jolt(box.mMin), from_jolt(box.mMax)};
}

/* It holds a reference, so the triangles outlive a body that the game destroys. */
struct triangle_source {
    RefConst<Shape> shape;
    amble_vec3 scale;
    const amble_jolt_def *def;

    void emit(const amble_bounds &bounds, amble_sink *sink) const {
        Shape::GetTrianglesContext search;
        shape->GetTrianglesStart(search, to_jolt(widen_for_floats(&bounds, 0)), Vec3::sZero(),
                                 Quat::sIdentity(), to_jolt(scale));
        Float3 vertices[3 * TRIANGLE_BATCH];
        const PhysicsMaterial *materials[TRIANGLE_BATCH];
        while (const int count = shape->GetTrianglesNext(search, TRIANGLE_BATCH, vertices,
                                                         def->get_material ? materials : nullptr)) {
            for (int i = 0; i < count; i++) {
                const Float3 *at = vertices + 3 * i;
                const amble_vec3 corners[3] = {from_jolt(Vec3(at[0])), from_jolt(Vec3(at[1])),
                                               from_jolt(Vec3(at[2]))};
                /* Jolt gives these triangles no number, so their corners make one. */
                const auto id = uint32_t(amble_stamp_add(0, at, 3 * sizeof *at));
                const uint32_t material = def->get_material
                                              ? def->get_material(def->context, materials[i])
                                              : AMBLE_BODY_MATERIAL;
                amble_sink_add_triangle(sink, id, corners, usable_material(material));
            }
        }
    }
};

/* False if it is too large, or too far from its own origin. */
bool copy_small_mesh(amble_builder *builder, const Shape &shape, const amble_pose &pose,
                     Vec3Arg scale) {
    const AABox bounds = shape.GetLocalBounds().Scaled(scale);
    if (Vec3::sMax(-bounds.mMin, bounds.mMax).ReduceMax() > AMBLE_MAX_SHAPE_COORDINATE) {
        return false;
    }
    Shape::GetTrianglesContext search;
    shape.GetTrianglesStart(search, AABox::sBiggest(), Vec3::sZero(), Quat::sIdentity(), scale);
    Float3 corners[3 * MAX_COPIED_TRIANGLES], more[3 * Shape::cGetTrianglesMinTrianglesRequested];
    const int count = shape.GetTrianglesNext(search, MAX_COPIED_TRIANGLES, corners);
    if (count == 0 ||
        shape.GetTrianglesNext(search, Shape::cGetTrianglesMinTrianglesRequested, more) > 0) {
        return false;
    }
    amble_builder_add_triangles(builder, &pose, &corners[0].x, uint32_t(count));
    return true;
}

amble_vec3 support_point(const void *context, amble_vec3 direction) {
    const auto *support = static_cast<const ConvexShape::Support *>(context);
    return from_jolt(support->GetSupport(to_jolt(direction)));
}

/* A tapered cylinder keeps its edges as a plain one does. Other shapes' radii become margins. */
ConvexShape::ESupportMode support_mode([[maybe_unused]] const Shape &shape) {
#ifdef HAS_SHAPES_OF_5_2
    if (shape.GetSubType() == EShapeSubType::TaperedCylinder) {
        return ConvexShape::ESupportMode::IncludeConvexRadius;
    }
#endif
    return ConvexShape::ESupportMode::ExcludeConvexRadius;
}

/* The convex radius of a box, cylinder or hull lies inside it, so those keep their full size. */
void add_convex(amble_builder *builder, const Shape &shape, const amble_pose &pose, Vec3Arg scale) {
    const double factor = scale.Abs().GetX();
    switch (shape.GetSubType()) {
    case EShapeSubType::Box:
        amble_builder_add_box(builder, &pose,
                              from_jolt(2 * as<BoxShape>(shape).GetHalfExtent() * scale.Abs()));
        break;
    case EShapeSubType::Sphere:
        amble_builder_add_sphere(builder, &pose, as<SphereShape>(shape).GetRadius() * factor);
        break;
    case EShapeSubType::Capsule: {
        const auto &capsule = as<CapsuleShape>(shape);
        const double radius = capsule.GetRadius() * factor;
        amble_builder_add_capsule(builder, &pose, Y_AXIS, radius,
                                  2 * (capsule.GetHalfHeightOfCylinder() * factor + radius));
        break;
    }
    case EShapeSubType::Cylinder: {
        const auto &cylinder = as<CylinderShape>(shape);
        amble_builder_add_cylinder(builder, &pose, Y_AXIS, cylinder.GetRadius() * factor,
                                   2.0 * cylinder.GetHalfHeight() * scale.Abs().GetY());
        break;
    }
    case EShapeSubType::ConvexHull: {
        const auto &hull = as<ConvexHullShape>(shape);
        for (uint i = 0; i < hull.GetNumPoints(); i++) {
            amble_builder_add_point(builder, from_jolt(hull.GetPoint(i) * scale));
        }
        amble_builder_add_hull(builder, &pose, 0);
        break;
    }
    default: {
        ConvexShape::SupportBuffer buffer;
        const ConvexShape::Support *support =
            as<ConvexShape>(shape).GetSupportFunction(support_mode(shape), buffer, scale);
        amble_builder_add_convex(builder, &pose, support_point, support,
                                 support->GetConvexRadius());
        break;
    }
    }
}

void add_leaf(amble_builder *builder, const amble_jolt_def *def, const Shape &shape,
              const amble_pose &pose, Vec3Arg scale) {
    switch (shape.GetType()) {
    case EShapeType::Convex:
        add_convex(builder, shape, pose, scale);
        break;
    case EShapeType::Mesh:
        if (!def->get_material && copy_small_mesh(builder, shape, pose, scale)) {
            break;
        }
        [[fallthrough]];
    case EShapeType::HeightField: {
        const amble_bounds bounds = bounds_from_jolt(shape.GetLocalBounds().Scaled(scale));
        amble_binding::add_source(builder, pose, widen_for_floats(&bounds, 0),
                                  new (std::nothrow)
                                      triangle_source{&shape, from_jolt(scale), def});
        break;
    }
#ifdef HAS_SHAPES_OF_5_2
    case EShapeType::Plane: {
        const Plane plane = as<PlaneShape>(shape).GetPlane().Scaled(scale);
        amble_builder_add_half_space(builder, &pose, from_jolt(plane.GetNormal()),
                                     -plane.GetConstant());
        break;
    }
    case EShapeType::Empty:
        break;
#endif
    default:
        amble_builder_refuse(builder, AMBLE_ERROR_UNSUPPORTED,
                             sSubShapeTypeNames[int(shape.GetSubType())]);
        break;
    }
}

/* Jolt takes compounds and the shapes that scale, turn or offset another apart for us. */
class leaf_adder final : public TransformedShapeCollector {
public:
    amble_builder *builder = nullptr;
    const amble_jolt_def *def = nullptr;

    void AddHit(const TransformedShape &leaf) override {
        const amble_pose pose = {from_jolt(leaf.mShapePositionCOM), from_jolt(leaf.mShapeRotation)};
        add_leaf(builder, def, *leaf.mShape, pose, leaf.GetShapeScale());
    }
};

uint64_t stamp_child(uint64_t stamp, const CompoundShape::SubShape &child) {
    stamp = amble_binding::stamp(stamp, child.mPositionCOM, from_jolt(child.GetRotation()));
    return amble_jolt::stamp_shape(stamp, *child.mShape, AMBLE_WHOLE_OBJECT);
}

} // namespace

void amble_jolt::build_shape(amble_builder *builder, const amble_jolt_def *def, const Shape &shape,
                             uint32_t part) {
    /* Jolt places each shape by its centre of mass. */
    const Shape *root = &shape;
    Vec3 center = shape.GetCenterOfMass();
    Quat rotation = Quat::sIdentity();
    if (part != AMBLE_WHOLE_OBJECT) {
        const CompoundShape::SubShape &child = as<CompoundShape>(shape).GetSubShape(part);
        root = child.mShape;
        center += child.GetPositionCOM();
        rotation = child.GetRotation();
    }
    leaf_adder leaves;
    leaves.builder = builder;
    leaves.def = def;
    const Vec3 everywhere = Vec3::sReplicate(float(AMBLE_MAX_COORDINATE));
    root->CollectTransformedShapes(AABox(-everywhere, everywhere), center, rotation,
                                   Vec3::sReplicate(1), SubShapeIDCreator(), leaves, ShapeFilter());
}

uint64_t amble_jolt::stamp_shape(uint64_t stamp, const Shape &shape, uint32_t part) {
    stamp = amble_binding::stamp(stamp, uintptr_t(&shape), shape.GetSubType(),
                                 from_jolt(shape.GetCenterOfMass()));
    if (part != AMBLE_WHOLE_OBJECT) {
        return stamp_child(stamp, as<CompoundShape>(shape).GetSubShape(part));
    }
    if (shape.GetType() == EShapeType::SoftBody) {
        return stamp;
    }
    stamp = amble_binding::stamp(stamp, bounds_from_jolt(shape.GetLocalBounds()));
    if (shape.GetType() == EShapeType::Decorated) {
        return stamp_shape(stamp, *as<DecoratedShape>(shape).GetInnerShape(), part);
    }
    if (shape.GetSubType() == EShapeSubType::MutableCompound) {
        for (const CompoundShape::SubShape &child : as<CompoundShape>(shape).GetSubShapes()) {
            stamp = stamp_child(stamp, child);
        }
    }
    return stamp;
}
