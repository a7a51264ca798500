#include "controllers/amble_world.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace {

void *allocate_metered(void *context, size_t size) {
    auto &meter = *static_cast<MemoryMeter *>(context);
    meter.allocations++;
    meter.bytes += size;
    meter.peak_bytes = std::max(meter.peak_bytes, meter.bytes);
    return std::malloc(size);
}

void free_metered(void *context, void *memory, size_t size) {
    static_cast<MemoryMeter *>(context)->bytes -= size;
    std::free(memory);
}

} // namespace

void require(amble_result result) {
    if (result != AMBLE_OK)
        throw std::runtime_error(amble_result_message(result));
}

AmbleWorld::AmbleWorld(const AmbleOptions &options) {
    amble_world_def def;
    amble_world_def_init(&def, sizeof def);
    def.simd = options.simd;
    if (options.meter) {
        def.allocate = allocate_metered;
        def.deallocate = free_metered;
        def.allocator_context = options.meter;
    }
    if (options.threads > 1) {
        amble_pool *threads = nullptr;
        require(amble_pool_create(options.threads, &threads));
        pool.reset(threads);
        def.parallel_for = amble_pool_parallel_for;
        def.parallel_for_context = threads;
    }
    amble_world *made = nullptr;
    require(amble_world_create(&def, &made));
    world.reset(made);
}

amble_shape_id AmbleWorld::create_shape(const level &mesh) {
    amble_shape_id shape{};
    problem error{};
    if (!level_create_shape(&mesh, false, get(), &shape, &error))
        throw std::runtime_error(error.message);
    return shape;
}

amble_shape_id AmbleWorld::create_shape(const WorldShape &shape) {
    amble_shape_id made{};
    switch (shape.kind) {
    case WorldShape::MESH:
        return create_shape(*shape.mesh);
    case WorldShape::HEIGHT_FIELD: {
        amble_height_field_def def;
        amble_height_field_def_init(&def, sizeof def);
        def.columns = def.rows = field_samples;
        def.heights = shape.heights.data();
        require(amble_shape_create_height_field(get(), &def, &made));
        break;
    }
    case WorldShape::BOX:
        require(amble_shape_create_box(get(), shape.size, &made));
        break;
    case WorldShape::CYLINDER:
        require(amble_shape_create_cylinder(get(), shape.size.x / 2, shape.size.y, &made));
        break;
    case WorldShape::HULL:
        require(amble_shape_create_hull(get(), shape.points.data(), uint32_t(shape.points.size()),
                                        0, &made));
        break;
    }
    return made;
}

amble_body_id AmbleWorld::create_body(amble_shape_id shape, const amble_pose &pose) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.shape = shape;
    def.position = pose.position;
    def.rotation = pose.rotation;
    amble_body_id made{};
    require(amble_body_create(get(), &def, &made));
    return made;
}
