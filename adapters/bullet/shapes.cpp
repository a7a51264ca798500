#include "bullet/shapes.hpp"

#include "algebra/vector.h"
#include "bullet/convert.hpp"
#include "host/binding.hpp"
#include "host/pieces.h"

#include <BulletCollision/CollisionShapes/btConvexTriangleMeshShape.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>
#include <btBulletCollisionCommon.h>

#include <new>

namespace {

template <typename Shape> const Shape &as(const btCollisionShape &shape) {
    return static_cast<const Shape &>(shape);
}

amble_bounds local_bounds(const btCollisionShape &shape) {
    btVector3 low, high;
    shape.getAabb(btTransform::getIdentity(), low, high);
    return {from_bullet(low), from_bullet(high)};
}

/* ---- Meshes and height fields ---- */

class triangle_emitter final : public btTriangleCallback {
public:
    amble_sink *sink = nullptr;
    const amble_bullet_def *def = nullptr;
    const btCollisionShape *shape = nullptr;
    double margin = 0;
    int part_shift = 0;

    void processTriangle(btVector3 *triangle, int part, int index) override {
        const uint32_t id = uint32_t(part) << part_shift ^ uint32_t(index);
        const uint32_t material =
            def->get_material ? usable_material(def->get_material(def->context, shape, part, index))
                              : AMBLE_BODY_MATERIAL;
        const amble_vec3 a = from_bullet(triangle[0]), b = from_bullet(triangle[1]),
                         c = from_bullet(triangle[2]);
        const amble_vec3 normal = vector_cross(vector_subtract(b, a), vector_subtract(c, a));
        if (margin == 0 || vector_length(normal) == 0) {
            const amble_vec3 corners[3] = {a, b, c};
            amble_sink_add_triangle(sink, id, corners, material);
            return;
        }
        /* Bullet thickens each triangle by the margin. Its two faces stand for that slab. */
        for (uint32_t side = 0; side < 2; side++) {
            const double lift = (side ? -margin : margin) / vector_length(normal);
            const amble_vec3 corners[3] = {vector_add_scaled(a, normal, lift),
                                           vector_add_scaled(b, normal, lift),
                                           vector_add_scaled(c, normal, lift)};
            amble_sink_add_triangle(sink, id ^ side << 31, corners, material);
        }
    }
};

struct concave_source {
    const btConcaveShape *shape;
    const amble_bullet_def *def;

    void emit(const amble_bounds &bounds, amble_sink *sink) const {
        triangle_emitter emitter;
        emitter.sink = sink;
        emitter.def = def;
        emitter.shape = shape;
        emitter.margin = shape->getMargin();
        /* A height field gives a column as the part and a row as the index. */
        emitter.part_shift = shape->getShapeType() == TERRAIN_SHAPE_PROXYTYPE ? 15 : 24;
        const amble_bounds box = widen_for_floats(&bounds, emitter.margin);
        shape->processAllTriangles(&emitter, to_bullet(box.min), to_bullet(box.max));
    }
};

/* Empty shapes, distance fields and GImpact compounds are concave, but give no triangles. */
bool has_triangles(const btCollisionShape &shape) {
    if (shape.getShapeType() == GIMPACT_SHAPE_PROXYTYPE) {
        return as<btGImpactShapeInterface>(shape).getGImpactShapeType() !=
               CONST_GIMPACT_COMPOUND_SHAPE;
    }
    return shape.isConcave() && shape.getShapeType() != SDF_SHAPE_PROXYTYPE &&
           shape.getShapeType() != EMPTY_SHAPE_PROXYTYPE;
}

/* ---- Convex shapes, which may lie inside a btUniformScalingShape ---- */

class point_adder final : public btInternalTriangleIndexCallback {
public:
    amble_builder *builder = nullptr;
    double scale = 1;

    void internalProcessTriangleIndex(btVector3 *triangle, int, int) override {
        for (int i = 0; i < 3; i++) {
            amble_builder_add_point(builder, vector_scale(from_bullet(triangle[i]), scale));
        }
    }
};

/* Unlike a box's, a hull's margin lies outside its points. */
void add_hull(amble_builder *builder, const btCollisionShape &shape, const amble_pose &pose,
              double scale) {
    if (shape.getShapeType() == CONVEX_TRIANGLEMESH_SHAPE_PROXYTYPE) {
        point_adder adder;
        adder.builder = builder;
        adder.scale = scale;
        const btVector3 everywhere(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
        as<btConvexTriangleMeshShape>(shape).getMeshInterface()->InternalProcessAllTriangles(
            &adder, -everywhere, everywhere);
    } else {
        const auto &hull = as<btPolyhedralConvexShape>(shape);
        for (int i = 0; i < hull.getNumVertices(); i++) {
            btVector3 vertex;
            hull.getVertex(i, vertex);
            amble_builder_add_point(builder, vector_scale(from_bullet(vertex), scale));
        }
    }
    amble_builder_add_hull(builder, &pose, shape.getMargin() * scale);
}

struct scaled_convex {
    const btConvexShape *shape;
    double scale;
};

amble_vec3 support_point(const void *context, amble_vec3 direction) {
    const auto *convex = static_cast<const scaled_convex *>(context);
    const btVector3 point =
        convex->shape->localGetSupportingVertexWithoutMargin(to_bullet(direction));
    return vector_scale(from_bullet(point), convex->scale);
}

void add_convex(amble_builder *builder, const btCollisionShape &shape, const amble_pose &pose,
                double scale) {
    switch (shape.getShapeType()) {
    case BOX_SHAPE_PROXYTYPE: {
        const btVector3 half = as<btBoxShape>(shape).getHalfExtentsWithMargin();
        amble_builder_add_box(builder, &pose, vector_scale(from_bullet(half), 2 * scale));
        break;
    }
    case SPHERE_SHAPE_PROXYTYPE:
        amble_builder_add_sphere(builder, &pose, as<btSphereShape>(shape).getRadius() * scale);
        break;
    case CAPSULE_SHAPE_PROXYTYPE: {
        const auto &capsule = as<btCapsuleShape>(shape);
        const double radius = capsule.getRadius() * scale;
        amble_builder_add_capsule(builder, &pose, capsule.getUpAxis(), radius,
                                  2 * (capsule.getHalfHeight() * scale + radius));
        break;
    }
    case CYLINDER_SHAPE_PROXYTYPE: {
        const auto &cylinder = as<btCylinderShape>(shape);
        const int axis = cylinder.getUpAxis();
        amble_builder_add_cylinder(builder, &pose, axis, cylinder.getRadius() * scale,
                                   2 * scale * cylinder.getHalfExtentsWithMargin()[axis]);
        break;
    }
    case UNIFORM_SCALING_SHAPE_PROXYTYPE: {
        const auto &wrapper = as<btUniformScalingShape>(shape);
        add_convex(builder, *wrapper.getChildShape(), pose,
                   scale * wrapper.getUniformScalingFactor());
        break;
    }
    default:
        if (shape.isPolyhedral()) {
            add_hull(builder, shape, pose, scale);
        } else {
            const scaled_convex convex = {&as<btConvexShape>(shape), scale};
            amble_builder_add_convex(builder, &pose, support_point, &convex,
                                     shape.getMargin() * scale);
        }
        break;
    }
}

} // namespace

void amble_bullet::build_shape(amble_builder *builder, const amble_bullet_def *def,
                               const btCollisionShape &shape, const btTransform &transform) {
    const amble_pose pose = from_bullet(transform);
    if (shape.isCompound()) {
        /* Bullet has already put a compound's scale into its children. */
        const auto &compound = as<btCompoundShape>(shape);
        for (int i = 0; i < compound.getNumChildShapes(); i++) {
            build_shape(builder, def, *compound.getChildShape(i),
                        transform * compound.getChildTransform(i));
        }
    } else if (shape.isConvex()) {
        add_convex(builder, shape, pose, 1);
    } else if (shape.getShapeType() == STATIC_PLANE_PROXYTYPE) {
        const auto &plane = as<btStaticPlaneShape>(shape);
        amble_builder_add_half_space(builder, &pose, from_bullet(plane.getPlaneNormal()),
                                     plane.getPlaneConstant());
    } else if (has_triangles(shape)) {
        const amble_bounds bounds = local_bounds(shape);
        amble_binding::add_source(builder, pose, widen_for_floats(&bounds, shape.getMargin()),
                                  new (std::nothrow)
                                      concave_source{&as<btConcaveShape>(shape), def});
    } else if (shape.getShapeType() != EMPTY_SHAPE_PROXYTYPE) {
        amble_builder_refuse(builder, AMBLE_ERROR_UNSUPPORTED, shape.getName());
    }
}

uint64_t amble_bullet::stamp_shape(uint64_t stamp, const btCollisionShape &shape,
                                   const btTransform &transform) {
    stamp = amble_binding::stamp(
        stamp, uintptr_t(&shape), shape.getShapeType(), from_bullet(transform.getOrigin()),
        from_bullet(transform.getBasis()[0]), from_bullet(transform.getBasis()[1]));
    if (shape.isCompound()) {
        const auto &compound = as<btCompoundShape>(shape);
        for (int i = 0; i < compound.getNumChildShapes(); i++) {
            stamp = stamp_shape(stamp, *compound.getChildShape(i), compound.getChildTransform(i));
        }
        return stamp;
    }
    if (shape.getShapeType() == STATIC_PLANE_PROXYTYPE) {
        const auto &plane = as<btStaticPlaneShape>(shape);
        return amble_binding::stamp(stamp, from_bullet(plane.getPlaneNormal()),
                                    plane.getPlaneConstant());
    }
    if (shape.getShapeType() == CONVEX_HULL_SHAPE_PROXYTYPE) {
        stamp = amble_binding::stamp(stamp, as<btConvexHullShape>(shape).getNumPoints());
    }
    if (!shape.isConvex() && !has_triangles(shape)) {
        return stamp;
    }
    return amble_binding::stamp(stamp, local_bounds(shape), shape.getMargin(),
                                from_bullet(shape.getLocalScaling()));
}
