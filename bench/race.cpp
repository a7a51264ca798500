// The controllers side by side, from the same starts and with the same inputs.
#include "chart.h"
#include "modes.h"
#include "table.h"

#include <cmath>

namespace {

struct Result : ChartRow {
    uint32_t triangles = 0;
    std::vector<workload_tally> tallies;
};

Result race_on(const Level &course, const Settings &settings, bool idle) {
    RunOptions options{settings.seed, settings.characters};
    options.idle = idle;
    options.check = settings.check;
    std::vector<Runner> runners;
    for (const Contender &contender : settings.contenders)
        runners.emplace_back(contender.make(make_one_mesh(course.mesh), settings.simd), course.mesh,
                             options);
    run_interleaved(runners, settings.schedule);

    Result result;
    result.label = course.name;
    result.triangles = course.mesh.triangle_count;
    for (const Runner &runner : runners) {
        result.microseconds.push_back(runner.microseconds_per_step());
        result.tallies.push_back(runner.tally());
    }
    return result;
}

ChartRow geometric_mean(const std::vector<Result> &results) {
    ChartRow mean{"geometric mean", std::vector<double>(results[0].microseconds.size(), 1)};
    for (const Result &result : results)
        for (size_t i = 0; i < mean.microseconds.size(); i++)
            mean.microseconds[i] *= std::pow(result.microseconds[i], 1 / double(results.size()));
    return mean;
}

Row time_row(const ChartRow &times, const std::string &triangles) {
    Row row = {times.label, triangles};
    for (double time : times.microseconds)
        row.push_back(format_figure(time));
    for (size_t i = 1; i < times.microseconds.size(); i++)
        row.push_back(format_fixed(times.microseconds[i] / times.microseconds[0], 1));
    return row;
}

Table time_table(const std::vector<std::string> &names, const std::vector<Result> &results) {
    Table table = {{"level", "triangles"}};
    for (const std::string &name : names)
        table[0].push_back(name + " µs");
    for (size_t i = 1; i < names.size(); i++)
        table[0].push_back(names[i] + " ÷ " + names[0]);
    for (const Result &result : results)
        table.push_back(time_row(result, format_count(result.triangles)));
    table.push_back(time_row(geometric_mean(results), ""));
    return table;
}

Row conduct_cells(const workload_tally &tally, bool checked) {
    auto per_thousand = [&](uint64_t count) {
        return count == 0 ? "0" : format_figure(1000 * double(count) / double(tally.steps));
    };
    return {format_fixed(tally.mean_speed, 2), checked ? per_thousand(tally.penetrations) : "-",
            checked ? format_count(tally.crossings) : "-", per_thousand(tally.flickers)};
}

// One row a level: each cell holds a figure for every controller.
Table conduct_table(const std::vector<Result> &results, bool checked) {
    Table table = {{"level", "mean speed, m/s", "overlaps per 1,000 steps", "crossings",
                    "flickers per 1,000 steps"}};
    for (const Result &result : results) {
        Row row(table[0].size());
        row[0] = result.label;
        for (const workload_tally &tally : result.tallies) {
            auto cell = row.begin() + 1;
            for (const std::string &figure : conduct_cells(tally, checked)) {
                *cell += (cell->empty() ? "" : " / ") + figure;
                ++cell;
            }
        }
        table.push_back(row);
    }
    return table;
}

void race(const Settings &settings, bool idle) {
    std::vector<Result> results;
    for (const std::string &name : settings.levels)
        results.push_back(race_on(begin_level(name), settings, idle));

    std::vector<std::string> names;
    std::string order;
    for (const Contender &contender : settings.contenders) {
        names.push_back(contender.name);
        order += (order.empty() ? "" : " / ") + contender.name;
    }
    print_table(std::string(idle ? "Standing still" : "Roaming") +
                    ", time a character-step: " + describe_run(settings),
                time_table(names, results));
    print_table("What they did (" + order +
                    "). An overlap ends over 1 mm inside the level; a "
                    "flicker is 1 to 3 ticks in the air without a jump.",
                conduct_table(results, settings.check));

    if (!settings.chart_path.empty()) {
        std::vector<ChartRow> rows(results.begin(), results.end());
        rows.push_back(geometric_mean(results));
        write_chart(settings.chart_path, names, rows);
    }
}

} // namespace

const std::vector<Contender> &all_contenders() {
    static const std::vector<Contender> contenders = {
        {"amble", "Amble",
         [](const World &world, amble_simd simd) { return make_amble_controller(world, {simd}); },
         nullptr},
#ifdef BENCH_HAS_JOLT
        {"jolt", "Jolt", [](const World &world, amble_simd) { return make_jolt_controller(world); },
         make_jolt_stage},
#else
        {"jolt", "Jolt", nullptr, nullptr},
#endif
#ifdef BENCH_HAS_BULLET
        {"bullet", "Bullet",
         [](const World &world, amble_simd) { return make_bullet_controller(world); },
         make_bullet_stage},
#else
        {"bullet", "Bullet", nullptr, nullptr},
#endif
    };
    return contenders;
}

void measure_roam(const Settings &settings) {
    race(settings, false);
}

void measure_idle(const Settings &settings) {
    race(settings, true);
}
