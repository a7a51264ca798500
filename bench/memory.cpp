// What Amble allocates, seen through a counting allocator.
#include "controllers/amble_world.h"
#include "modes.h"
#include "table.h"

namespace {

// With its walls, this makes 1,002,536 triangles.
constexpr uint32_t large_mesh_cells = 708;

AmbleOptions metered(const Settings &settings, MemoryMeter &meter) {
    AmbleOptions options{settings.simd};
    options.meter = &meter;
    return options;
}

Row memory_row(const Level &course, const Settings &settings, bool collide) {
    MemoryMeter meter;
    AmbleOptions options = metered(settings, meter);
    options.collide = collide;
    auto controller = make_amble_controller(make_one_mesh(course.mesh), options);
    const size_t level_bytes = meter.bytes;
    Runner runner(std::move(controller), course.mesh, {settings.seed, settings.characters});
    runner.warm_up(settings.schedule.warm_up_ticks);

    std::string allocations;
    for (uint32_t round = 0; round < settings.schedule.rounds; round++) {
        const size_t before = meter.allocations;
        runner.run_round(settings.schedule.ticks_per_round);
        allocations += (round ? ", " : "") + std::to_string(meter.allocations - before);
    }
    return {course.name, collide ? "yes" : "no",
            format_fixed(double(level_bytes) / course.mesh.triangle_count, 1),
            format_count((meter.bytes - level_bytes) / settings.characters), allocations};
}

Row build_row(const char *label, const level &mesh, const Settings &settings) {
    std::vector<double> seconds;
    double kept = 0, peak = 0;
    for (uint32_t round = 0; round < settings.schedule.rounds; round++) {
        MemoryMeter meter;
        AmbleWorld world(metered(settings, meter));
        const size_t empty = meter.bytes;
        const double start = read_clock();
        world.create_shape(mesh);
        seconds.push_back(read_clock() - start);
        kept = double(meter.bytes - empty) / mesh.triangle_count;
        peak = double(meter.peak_bytes - empty) / mesh.triangle_count;
    }
    return {label, format_count(mesh.triangle_count), format_figure(median(seconds)),
            format_fixed(kept, 1), format_fixed(peak, 1)};
}

} // namespace

void measure_memory(const Settings &settings) {
    Table table = {{"level", "colliding", "bytes a triangle", "bytes a character",
                    "allocations in each round"}};
    for (const std::string &name : settings.levels) {
        const Level course = begin_level(name);
        for (bool collide : {false, true})
            table.push_back(memory_row(course, settings, collide));
    }
    print_table("Memory, caches and buffers included: " + describe_run(settings), table);
}

void measure_mesh(const Settings &settings) {
    Table table = {{"mesh", "triangles", "s to build", "bytes a triangle", "at the peak"}};
    Level terrain = generate_hills(large_mesh_cells, large_mesh_cells);
    table.push_back(build_row("terrain, in rows", terrain.mesh, settings));
    shuffle_triangles(terrain.mesh);
    table.push_back(build_row("terrain, shuffled", terrain.mesh, settings));
    print_table("Building a mesh: median of " + format_count(settings.schedule.rounds) + ".",
                table);
}
