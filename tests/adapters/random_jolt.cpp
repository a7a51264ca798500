#include "choices.h"
#include "native_jolt.hpp"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/MutableCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>
#include <Jolt/Physics/Collision/Shape/TriangleShape.h>

using namespace JPH;

namespace {

using settings = Ref<ShapeSettings>;

class shape_maker {
public:
    random_stream *dice = nullptr;
    double tolerance = 0;

    settings box() {
        const Vec3 half = vector(0.2, 1.5);
        if (count(0, 3) == 0) {
            return new BoxShapeSettings(half * Vec3(1, 0, 1), 0);
        }
        return new BoxShapeSettings(half, convex_radius());
    }

    settings sphere() {
        return new SphereShapeSettings(number(0.2, 1.5));
    }

    settings capsule() {
        const float half_height = number(0.01, 1), radius = number(0.2, 1);
        return new CapsuleShapeSettings(half_height, radius);
    }

    settings cylinder() {
        const float half_height = number(0.2, 1.5), radius = number(0.2, 1.5);
        allow(prism_error(radius));
        if (count(0, 3) == 0) {
            return new CylinderShapeSettings(0, radius, 0);
        }
        return new CylinderShapeSettings(half_height, radius, convex_radius());
    }

    settings tapered_capsule() {
        const float half_height = number(0.1, 1), top = number(0.2, 1), bottom = number(0.2, 1);
        allow(sampling_error(max(top, bottom)));
        return new TaperedCapsuleShapeSettings(half_height, top, bottom);
    }

    settings tapered_cylinder() {
        const float half_height = number(0.2, 1.5), bottom = number(0.2, 1.5);
        const float top = random_flag(dice) ? number(0.2, 1.5) : 0;
        allow(sampling_error(max(top, bottom)));
        return new TaperedCylinderShapeSettings(half_height, top, bottom,
                                                top > 0 ? convex_radius() : 0);
    }

    settings hull() {
        Array<Vec3> points(size_t(count(4, 60)));
        for (Vec3 &point : points) {
            point = vector(-1.5, 1.5);
        }
        return new ConvexHullShapeSettings(points, convex_radius());
    }

    settings triangle() {
        const Vec3 a = vector(-3, 3), b = vector(-3, 3), c = vector(-3, 3);
        return new TriangleShapeSettings(a, b, c);
    }

    settings mesh() {
        TriangleList triangles;
        for (int i = count(1, 400); i > 0; i--) {
            const Vec3 a = vector(-1.5, 1.5), b = a + vector(-1, 1), c = a + vector(-1, 1);
            triangles.push_back(Triangle(a, b, c));
        }
        auto *shape = new MeshShapeSettings(triangles);
        shape->mMaxTrianglesPerLeaf = uint(count(1, 8));
        return shape;
    }

    settings field() {
        const int block = count(2, 8), side = count(2 * block, 40);
        Array<float> heights(size_t(side) * side);
        const int holes_in = count(5, 200);
        for (float &height : heights) {
            height = count(1, holes_in) == 1 ? HeightFieldShapeConstants::cNoCollisionValue
                                             : number(-1, 1);
        }
        const Vec3 size = vector(3, 6), scale = size / Vec3(float(side), 10, float(side));
        auto *shape = new HeightFieldShapeSettings(heights.data(), size * Vec3(-0.5F, 0.1F, -0.5F),
                                                   scale, uint32(side));
        shape->mBlockSize = uint32(block);
        shape->mBitsPerSample = uint32(count(1, 8));
        return shape;
    }

    settings plane() {
        const Vec3 normal = to_jolt(random_up(dice));
        return new PlaneShapeSettings(Plane(normal, number(-1, 1)));
    }

    /* Any leaf inside up to three shapes that scale, place or offset it. */
    settings decorated() {
        settings shape = leaf();
        for (int i = count(1, 3); i > 0; i--) {
            shape = decorate(shape);
        }
        return shape;
    }

    /* Some have enough children to be offered one by one. */
    settings compound() {
        Ref<CompoundShapeSettings> shape = new StaticCompoundShapeSettings;
        if (random_flag(dice)) {
            shape = new MutableCompoundShapeSettings;
        }
        for (int i = count(1, 24); i > 0; i--) {
            const amble_pose place = random_pose(dice, 1.5);
            shape->AddShape(to_jolt(place.position), to_jolt(place.rotation),
                            random_flag(dice) ? leaf() : decorate(leaf()));
        }
        return shape.GetPtr();
    }

    settings decorated_compound() {
        return decorate(compound());
    }

private:
    float number(double low, double high) const {
        return float(random_between(dice, low, high));
    }

    int count(int low, int high) const {
        return random_count(dice, low, high);
    }

    Vec3 vector(double low, double high) const {
        return to_jolt(random_vector(dice, low, high));
    }

    float convex_radius() const {
        return random_flag(dice) ? number(0, 0.15) : 0;
    }

    void allow(double error) {
        tolerance = max(tolerance, error);
    }

    settings leaf();

    settings decorate(const settings &inner) {
        const int kind = count(0, 3);
        if (kind == 0) {
            return new OffsetCenterOfMassShapeSettings(vector(-3, 3), inner);
        }
        if (kind == 1) {
            const amble_pose place = random_pose(dice, 0.5);
            return new RotatedTranslatedShapeSettings(to_jolt(place.position),
                                                      to_jolt(place.rotation), inner);
        }
        const Vec3 signs = vector(-1, 2).GetSign();
        const Vec3 scale = inner->Create().Get()->MakeScaleValid(signs * vector(0.6, 1.3));
        tolerance *= max(scale.Abs().ReduceMax(), 1.0F);
        return new ScaledShapeSettings(inner, scale);
    }
};

const struct {
    const char *name;
    settings (shape_maker::*make)();
} kinds[] = {
    {"box", &shape_maker::box},
    {"sphere", &shape_maker::sphere},
    {"capsule", &shape_maker::capsule},
    {"cylinder", &shape_maker::cylinder},
    {"tapered capsule", &shape_maker::tapered_capsule},
    {"tapered cylinder", &shape_maker::tapered_cylinder},
    {"hull", &shape_maker::hull},
    {"triangle", &shape_maker::triangle},
    {"mesh", &shape_maker::mesh},
    {"height field", &shape_maker::field},
    {"plane", &shape_maker::plane},
    {"decorated shape", &shape_maker::decorated},
    {"compound", &shape_maker::compound},
    {"decorated compound", &shape_maker::decorated_compound},
};

constexpr int PLANE = 10; /* those before it are leaves with an end */

settings shape_maker::leaf() {
    return (this->*kinds[count(0, PLANE - 1)].make)();
}

} // namespace

random_shape add_random_shape(void *world, int kind, const amble_pose *pose, random_stream *dice) {
    if (size_t(kind) >= std::size(kinds)) {
        return {};
    }
    shape_maker maker;
    maker.dice = dice;
    const amble_host_object object = add(world, (maker.*kinds[kind].make)(), *pose, false);
    return {kinds[kind].name, object, maker.tolerance, kind == PLANE};
}
