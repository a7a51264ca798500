/* Describes Jolt's shapes, and notices when they change. */
#ifndef AMBLE_JOLT_SHAPES_HPP
#define AMBLE_JOLT_SHAPES_HPP

#include "amble/adapter.h"
#include "amble/jolt.h"

namespace JPH {
class Shape;
}

namespace amble_jolt {

/* `part` is a child of a compound, or AMBLE_WHOLE_OBJECT. */
uint64_t stamp_shape(uint64_t stamp, const JPH::Shape &shape, uint32_t part);
/* `def` must outlive what is built. */
void build_shape(amble_builder *builder, const amble_jolt_def *def, const JPH::Shape &shape,
                 uint32_t part);

} // namespace amble_jolt

#endif
