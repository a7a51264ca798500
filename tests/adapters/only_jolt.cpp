/* What only Jolt has. */
#include "native_jolt.hpp"
#include "rig.h"

#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>

using namespace JPH;

namespace {

/* The cells are small, so that whole blocks lie within the character's reach. */
void field_of_any_block_size_is_walked(rig *r) {
    constexpr int side = 96;
    constexpr float spacing = 0.125F;
    const Array<float> heights(size_t(side) * side, 0.0F);
    auto *field = new HeightFieldShapeSettings(heights.data(), Vec3(-6, 0, -6),
                                               Vec3(spacing, 1, spacing), side);
    field->mBlockSize = uint32(2 + r->case_index);
    add(r->engine, field, pose_at(ZERO), false);
    walk(r, spawn(r, V(-2, 0, -1)), V(WALK, 0, 2));
    DURING(r, 1) {
        EXPECT_NEAR(r->now.position.y, SKIN, MILLIMETRE);
    }
    EXPECT_NEAR(r->now.position.x, 2, MILLIMETRE);
}

} // namespace

const rig_test engine_tests[] = {
    PLAIN(field_of_any_block_size_is_walked, 7),
    {},
};
