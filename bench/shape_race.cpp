// Each shape of character against the same shape on Jolt.
#include "modes.h"
#include "table.h"

#include <cmath>

namespace {

struct Outline {
    const char *name;
    amble_character_shape shape;
    double radius, length; // m
};

const Outline outlines[] = {{"capsule", AMBLE_CHARACTER_CAPSULE, 0.3, 0},
                            {"cylinder", AMBLE_CHARACTER_CYLINDER, 0.3, 0},
                            {"box", AMBLE_CHARACTER_BOX, 0.3, 0},
                            {"lying", AMBLE_CHARACTER_CAPSULE, 0.25, 1.6}};

// In microseconds a character-step, for each controller that has the shapes.
std::vector<double> race_outline(const Level &course, const Outline &outline,
                                 const Settings &settings) {
    World world = make_one_mesh(course.mesh);
    world.character.shape = outline.shape;
    world.character.radius = outline.radius;
    world.character.length = outline.length;
    std::vector<Runner> runners;
    for (const Contender &contender : settings.contenders)
        if (contender.key != "bullet")
            runners.emplace_back(contender.make(world, settings.simd), course.mesh,
                                 RunOptions{settings.seed, settings.characters});
    run_interleaved(runners, settings.schedule);
    std::vector<double> times;
    times.reserve(runners.size());
    for (const Runner &runner : runners)
        times.push_back(runner.microseconds_per_step());
    return times;
}

std::string describe_times(const std::vector<double> &times) {
    if (times.size() < 2)
        return times.empty() ? "-" : format_figure(times[0]);
    return format_figure(times[0]) + " (" + format_fixed(times[1] / times[0], 1) + ")";
}

} // namespace

void measure_shapes(const Settings &settings) {
    Table table = {{"level"}};
    for (const Outline &outline : outlines)
        table[0].emplace_back(outline.name);
    std::vector<std::vector<double>> means(std::size(outlines));
    for (const std::string &name : settings.levels) {
        const Level course = begin_level(name);
        table.push_back({course.name});
        for (size_t i = 0; i < std::size(outlines); i++) {
            const std::vector<double> times = race_outline(course, outlines[i], settings);
            table.back().push_back(describe_times(times));
            means[i].resize(times.size(), 1);
            for (size_t j = 0; j < times.size(); j++)
                means[i][j] *= std::pow(times[j], 1 / double(settings.levels.size()));
        }
    }
    table.push_back({"geometric mean"});
    for (const std::vector<double> &mean : means)
        table.back().push_back(describe_times(mean));
    print_table("Each shape, in µs a character-step (and Jolt ÷ Amble): " + describe_run(settings),
                table);
}
