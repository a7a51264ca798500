#include "choices.h"
#include "native_bullet.hpp"

#include <BulletCollision/CollisionShapes/btConvexPointCloudShape.h>
#include <BulletCollision/CollisionShapes/btConvexTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/CollisionShapes/btMinkowskiSumShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>

namespace {

/* m. Bullet's rays take points nearer than this for one, so finer detail would mislead them. */
constexpr double RESOLUTION = 0.01;

class shape_maker {
public:
    random_stream *dice = nullptr;
    double tolerance = 0;

    btCollisionShape *box() {
        btCollisionShape *shape = finish(new btBoxShape(vector(0.3, 1.5)), vector(0.5, 1.5));
        allow(shape->getMargin() * (std::sqrt(3.0) - 1));
        return shape;
    }

    btCollisionShape *sphere() {
        return finish(new btSphereShape(number(0.2, 1.5)), even_scale());
    }

    btCollisionShape *capsule() {
        const btScalar radius = number(0.2, 1), height = flag() ? number(2 * RESOLUTION, 2) : 0;
        auto *shape =
            along_any_axis<btCapsuleShapeX, btCapsuleShape, btCapsuleShapeZ>(radius, height);
        return finish(shape, vector(0.5, 1.5));
    }

    /* Bullet bounds one by all three half extents, so the two across it must be the same. */
    btCollisionShape *cylinder() {
        const btVector3 size = vector(0.3, 1.5), scale = vector(0.5, 1.5);
        auto *shape = along_any_axis<btCylinderShapeX, btCylinderShape, btCylinderShapeZ>(
            btVector3(1, 1, 1) * size.x());
        btVector3 stretch = btVector3(1, 1, 1) * scale.x();
        stretch[shape->getUpAxis()] = scale.y() * size.y() / size.x();
        finish(shape, stretch);
        allow(shape->getMargin() * (std::sqrt(2.0) - 1) + prism_error(shape->getRadius()));
        return shape;
    }

    btCollisionShape *cone() {
        const btScalar radius = number(0.3, 1.5), height = number(0.3, 3);
        auto *shape = along_any_axis<btConeShapeX, btConeShape, btConeShapeZ>(radius, height);
        finish(shape, vector(0.5, 1.5));
        allow(sampling_error(shape->getRadius()));
        return shape;
    }

    btCollisionShape *hull() {
        auto *shape = new btConvexHullShape;
        for (int i = count(3, 40); i > 0; i--) {
            shape->addPoint(vector(-1.5, 1.5));
        }
        return finish(shape, mirroring_scale());
    }

    btCollisionShape *point_cloud() {
        auto &points = *keep(new std::vector<btVector3>(size_t(count(4, 40))));
        for (btVector3 &point : points) {
            point = vector(-1.5, 1.5);
        }
        auto *shape =
            keep(new btConvexPointCloudShape(points.data(), int(points.size()), vector(0.5, 1.5)));
        return shape;
    }

    btCollisionShape *convex_mesh() {
        return finish(new btConvexTriangleMeshShape(soup()), vector(0.5, 1.5));
    }

    btCollisionShape *simplex() {
        const btVector3 a = vector(-2, 2), b = vector(-2, 2), c = vector(-2, 2), d = vector(-2, 2);
        if (flag()) {
            return finish(new btTriangleShape(a, b, c), {1, 1, 1});
        }
        return finish(new btBU_Simplex1to4(a, b, c, d), {1, 1, 1});
    }

    btCollisionShape *spheres() {
        btVector3 centers[4];
        btScalar radii[4];
        for (int i = 0; i < 4; i++) {
            centers[i] = vector(-1, 1);
            radii[i] = number(0.2, 1);
        }
        const int sphere_count = count(1, 4);
        /* With an uneven scale, Bullet's support points are not the furthest. */
        return sampled(finish(new btMultiSphereShape(centers, radii, sphere_count), even_scale()));
    }

    btCollisionShape *minkowski_sum() {
        const auto *one = static_cast<btConvexShape *>(hull()),
                   *other = static_cast<btConvexShape *>(sphere());
        return sampled(keep(new btMinkowskiSumShape(one, other)));
    }

    btCollisionShape *scaled_convex() {
        const btScalar factor = number(0.3, 1.5);
        auto *inner = static_cast<btConvexShape *>(convex());
        tolerance *= btMax(factor, btScalar(1));
        return keep(new btUniformScalingShape(inner, factor));
    }

    btCollisionShape *mesh() {
        const bool quantized = flag();
        auto *shape = keep(new btBvhTriangleMeshShape(soup(), quantized));
        shape->setLocalScaling(vector(0.5, 1.5));
        return shape;
    }

    btCollisionShape *scaled_mesh() {
        auto *inner = static_cast<btBvhTriangleMeshShape *>(mesh());
        return keep(new btScaledBvhTriangleMeshShape(inner, mirroring_scale()));
    }

    btCollisionShape *gimpact_mesh() {
        auto *shape = keep(new btGImpactMeshShape(soup()));
        shape->setLocalScaling(vector(0.5, 1.5));
        shape->setMargin(0); /* which Bullet's rays pass through */
        shape->updateBound();
        return shape;
    }

    btCollisionShape *field() {
        const int width = count(2, 12), length = count(2, 12), up = count(0, 2),
                  split = count(0, 3);
        btHeightfieldTerrainShape *shape = nullptr;
        switch (count(0, 2)) {
        case 0:
            shape = new btHeightfieldTerrainShape(width, length,
                                                  samples<btScalar>(width * length, -1, 2), 1, -1,
                                                  2, up, PHY_FLOAT, split == 1);
            break;
        case 1:
            shape = new btHeightfieldTerrainShape(width, length,
                                                  samples<short>(width * length, -1000, 1000),
                                                  0.001F, -1, 1.5, up, PHY_SHORT, split == 1);
            break;
        default:
            shape = new btHeightfieldTerrainShape(width, length,
                                                  samples<unsigned char>(width * length, 0, 200),
                                                  0.01F, 0, 2, up, PHY_UCHAR, split == 1);
            break;
        }
        shape->setUseDiamondSubdivision(split == 2);
        shape->setUseZigzagSubdivision(split == 3);
        shape->setFlipTriangleWinding(flag());
        shape->setLocalScaling(vector(0.5, 1.5));
        return keep(shape);
    }

    btCollisionShape *plane() {
        const btVector3 normal = to_bullet(random_up(dice));
        return keep(new btStaticPlaneShape(normal, number(-1, 1)));
    }

    /* Some have enough children to be offered one by one. */
    btCollisionShape *compound() {
        auto *shape = keep(new btCompoundShape(flag()));
        for (int i = count(1, 24); i > 0; i--) {
            const btTransform place = to_bullet(random_pose(dice, 1.5));
            const int kind = count(0, 9);
            shape->addChildShape(place, kind == 0 ? mesh() : kind == 1 ? pair() : convex());
        }
        return shape;
    }

private:
    btScalar number(double low, double high) const {
        return btScalar(random_between(dice, low, high));
    }

    int count(int low, int high) const {
        return random_count(dice, low, high);
    }

    bool flag() const {
        return random_flag(dice);
    }

    btVector3 vector(double low, double high) const {
        return to_bullet(random_vector(dice, low, high));
    }

    btVector3 even_scale() const {
        return btVector3(1, 1, 1) * number(0.5, 1.5);
    }

    btVector3 mirroring_scale() const {
        btVector3 scale = vector(0.5, 1.5);
        for (int i = 0; i < 3; i++) {
            scale[i] *= count(0, 3) ? 1 : -1;
        }
        return scale;
    }

    void allow(double error) {
        tolerance = btMax(tolerance, error);
    }

    btCollisionShape *sampled(btCollisionShape *shape) {
        btVector3 low, high;
        shape->getAabb(btTransform::getIdentity(), low, high);
        allow(sampling_error((high - low)[(high - low).maxAxis()] / 2));
        return shape;
    }

    template <typename X, typename Y, typename Z, typename... Sizes>
    Y *along_any_axis(Sizes... sizes) const {
        const int axis = count(0, 2);
        return axis == 0   ? new X(sizes...)
               : axis == 1 ? new Y(sizes...)
                           : static_cast<Y *>(new Z(sizes...));
    }

    template <typename Shape> Shape *finish(Shape *shape, const btVector3 &scale) const {
        shape->setMargin(flag() ? number(RESOLUTION, 0.1) : shape->getMargin());
        shape->setLocalScaling(scale);
        return keep(shape);
    }

    template <typename Sample>
    const void *samples(int sample_count, double low, double high) const {
        auto &values = *keep(new std::vector<Sample>(size_t(sample_count)));
        for (Sample &value : values) {
            value = Sample(number(low, high));
        }
        return values.data();
    }

    btTriangleMesh *soup() const {
        const bool wide_indices = flag(), four_components = flag();
        auto *triangles = keep(new btTriangleMesh(wide_indices, four_components));
        for (int i = count(2, 30); i > 0; i--) {
            const btVector3 a = vector(-1.5, 1.5), b = vector(-1.5, 1.5), c = vector(-1.5, 1.5);
            triangles->addTriangle(a, b, c);
        }
        return triangles;
    }

    btCollisionShape *convex() {
        constexpr btCollisionShape *(shape_maker::*makers[])() = {
            &shape_maker::box,      &shape_maker::sphere, &shape_maker::capsule,
            &shape_maker::cylinder, &shape_maker::cone,   &shape_maker::hull};
        return (this->*makers[count(0, std::size(makers) - 1)])();
    }

    btCollisionShape *pair() {
        auto *shape = keep(new btCompoundShape);
        for (int i = 0; i < 2; i++) {
            const btTransform place = to_bullet(random_pose(dice, 0.5));
            shape->addChildShape(place, box());
        }
        shape->setLocalScaling(even_scale());
        return shape;
    }
};

const struct {
    const char *name;
    btCollisionShape *(shape_maker::*make)();
} kinds[] = {
    {"box", &shape_maker::box},
    {"sphere", &shape_maker::sphere},
    {"capsule", &shape_maker::capsule},
    {"cylinder", &shape_maker::cylinder},
    {"cone", &shape_maker::cone},
    {"hull", &shape_maker::hull},
    {"point cloud", &shape_maker::point_cloud},
    {"convex mesh", &shape_maker::convex_mesh},
    {"simplex", &shape_maker::simplex},
    {"spheres", &shape_maker::spheres},
    {"Minkowski sum", &shape_maker::minkowski_sum},
    {"scaled convex", &shape_maker::scaled_convex},
    {"mesh", &shape_maker::mesh},
    {"scaled mesh", &shape_maker::scaled_mesh},
    {"GImpact mesh", &shape_maker::gimpact_mesh},
    {"height field", &shape_maker::field},
    {"plane", &shape_maker::plane},
    {"compound", &shape_maker::compound},
};

} // namespace

random_shape add_random_shape(void *world, int kind, const amble_pose *pose, random_stream *dice) {
    if (size_t(kind) >= std::size(kinds)) {
        return {};
    }
    shape_maker maker;
    maker.dice = dice;
    btCollisionShape *shape = (maker.*kinds[kind].make)();
    const amble_host_object object =
        add(world, keep(new btCollisionObject), shape, to_bullet(*pose));
    return {kinds[kind].name, object, maker.tolerance, shape->isInfinite()};
}
