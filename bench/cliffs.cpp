// Pairs of worlds that differ in one thing, whose cost must not jump.
#include "controllers/amble_world.h"
#include "modes.h"
#include "table.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace {

constexpr amble_quat upright = {0, 0, 0, 1};
constexpr double walking_speed = 4; // m/s

// The place of one of `count` things that stand in a square, `spacing` apart.
amble_vec3 in_square(uint32_t index, uint32_t count, double spacing, double height) {
    const auto side = uint32_t(std::ceil(std::sqrt(count)));
    const uint32_t row = index / side;
    return {spacing * (index % side - 0.5 * side), height, spacing * (row - 0.5 * side)};
}

class Yard {
public:
    explicit Yard(const Settings &settings) : world({settings.simd}) {
        world.create_body(box({2000, 1, 2000}), {{0, -0.5, 0}, upright});
    }

    amble_shape_id box(amble_vec3 size) {
        amble_shape_id shape;
        require(amble_shape_create_box(world.get(), size, &shape));
        return shape;
    }

    void add_body(const std::function<void(amble_body_def &)> &describe) {
        amble_body_def def;
        amble_body_def_init(&def, sizeof def);
        describe(def);
        amble_body_id body;
        require(amble_body_create(world.get(), &def, &body));
    }

    void add_characters(uint32_t count, double spacing, double speed, bool solid) {
        amble_character_def def = default_character();
        def.solid = solid;
        amble_command command{};
        command.move = {0.8 * speed, 0, 0.6 * speed};
        for (uint32_t i = 0; i < count; i++) {
            def.position = in_square(i, count, spacing, 0.5);
            require(amble_character_create(world.get(), &def, &latest));
            require(amble_walker_set_command(world.get(), latest, &command, sizeof command));
        }
    }

    double time_ticks(uint32_t ticks) {
        const double start = read_clock();
        for (uint32_t i = 0; i < ticks; i++)
            require(amble_world_step(world.get(), tick_seconds));
        return (read_clock() - start) / ticks;
    }

    AmbleWorld world;
    amble_character_id latest{};
};

void build_compound(Yard &yard, bool more) {
    const uint32_t count = more ? 30000 : 3000;
    const std::vector<amble_shape_id> shapes(count, yard.box({0.9, 0.2, 0.9}));
    std::vector<amble_pose> poses;
    for (uint32_t i = 0; i < count; i++)
        poses.push_back({in_square(i, count, 1, 0.1), upright});
    amble_shape_id compound;
    require(amble_shape_create_compound(yard.world.get(), shapes.data(), poses.data(), count,
                                        &compound));
    yard.world.create_body(compound, {{0, 0, 0}, upright});
    yard.add_characters(128, 1, walking_speed, false);
}

void build_movers(Yard &yard, bool more) {
    const uint32_t count = more ? 10000 : 1000;
    const amble_shape_id crate = yard.box({1, 1, 1});
    for (uint32_t i = 0; i < count; i++)
        yard.add_body([&](amble_body_def &def) {
            def.kind = AMBLE_BODY_KINEMATIC;
            def.shape = crate;
            def.position = in_square(i, count, 5, 0.5);
            def.linear_velocity = {std::sin(i), 0, std::cos(i)};
        });
    yard.add_characters(16, 5, walking_speed, false);
}

void build_heap(Yard &yard, bool more) {
    yard.add_characters(more ? 2000 : 200, 0, 0, true);
}

void build_many_sensors(Yard &yard, bool more) {
    const amble_shape_id shape = yard.box({90, 6, 90});
    for (int i = 0; i < (more ? 3000 : 300); i++)
        yard.add_body([&](amble_body_def &def) {
            def.shape = shape;
            def.sensor = true;
        });
    yard.add_characters(1, 0, walking_speed, false);
}

void build_round_sensor(Yard &yard, bool round) {
    yard.add_body([&](amble_body_def &def) {
        def.shape = yard.box({90, 6, 90});
        if (round)
            require(amble_shape_create_cylinder(yard.world.get(), 45, 6, &def.shape));
        def.sensor = true;
    });
    yard.add_characters(16, 1, walking_speed, false);
}

void build_solid(Yard &yard, bool solid) {
    yard.add_characters(256, 10, walking_speed, solid);
}

void build_resting(Yard &yard, bool rests) {
    yard.add_characters(256, 10, rests ? 0 : walking_speed, true);
}

struct Cliff {
    const char *summary;
    void (*build)(Yard &, bool second);
    bool disperses = false; // so each round starts afresh
};

const Cliff cliffs[] = {{"a compound of 3,000 children; of 30,000", build_compound},
                        {"1,000 movers; 10,000", build_movers},
                        {"200 characters put in one place; 2,000", build_heap, true},
                        {"inside 300 sensors; 3,000", build_many_sensors},
                        {"inside a box sensor; a cylinder", build_round_sensor},
                        {"256 far apart that are not solid; that are", build_solid},
                        {"256 that walk; that rest", build_resting}};

Row measure_cliff(const Cliff &cliff, const Settings &settings) {
    std::unique_ptr<Yard> yards[2];
    std::vector<double> rounds[2];
    for (uint32_t round = 0; round < settings.schedule.rounds; round++)
        for (int i = 0; i < 2; i++) {
            if (round == 0 || cliff.disperses) {
                yards[i] = std::make_unique<Yard>(settings);
                cliff.build(*yards[i], i == 1);
                yards[i]->time_ticks(1 + (cliff.disperses ? 0 : settings.schedule.warm_up_ticks));
            }
            rounds[i].push_back(1e6 * yards[i]->time_ticks(settings.schedule.ticks_per_round));
        }
    const double first = median(rounds[0]), second = median(rounds[1]);
    return {cliff.summary, format_figure(first), format_figure(second),
            format_fixed(second / first, 2)};
}

// Each puts the character round one of the level's vertices.
Row measure_teleports(const Level &course, const Settings &settings) {
    Yard yard(settings);
    yard.world.create_body(yard.world.create_shape(course.mesh), {{0, 1000, 0}, upright});
    yard.add_characters(1, 0, 0, false);
    std::mt19937_64 dice(settings.seed);
    std::vector<double> times;
    for (uint32_t i = 0; i < settings.characters; i++) {
        const float *corner = &course.mesh.vertices[3 * (dice() % course.mesh.vertex_count)];
        const amble_vec3 place = {corner[0], corner[1] + 999.5, corner[2]};
        const double start = read_clock();
        require(amble_character_teleport(yard.world.get(), yard.latest, place));
        times.push_back(1e6 * (read_clock() - start));
    }
    return {course.name, format_figure(median(times)),
            format_figure(*std::max_element(times.begin(), times.end()))};
}

} // namespace

void measure_cliffs(const Settings &settings) {
    Table table = {{"first; second", "µs a tick", "µs a tick", "ratio"}};
    for (const Cliff &cliff : cliffs)
        table.push_back(measure_cliff(cliff, settings));
    print_table("Worlds that differ in one thing.", table);

    table = {{"level", "median, µs", "slowest, µs"}};
    for (const std::string &name : settings.levels)
        table.push_back(measure_teleports(begin_level(name), settings));
    print_table(format_count(settings.characters) + " teleports into the level's geometry.", table);
}
