// How Amble's step grows with characters that collide, and shrinks with threads.
#include "modes.h"
#include "table.h"

#include <algorithm>
#include <cmath>
#include <future>

namespace {

constexpr double crowd_area_each = 5; // m^2
constexpr double crowd_cell_size = 2; // m

Runner make_colliding(const Level &course, const Settings &settings, uint32_t characters,
                      uint32_t threads = 1, clockid_t clock = CLOCK_THREAD_CPUTIME_ID) {
    AmbleOptions world{settings.simd};
    world.collide = true;
    world.threads = threads;
    RunOptions run{settings.seed, characters};
    run.clock = clock;
    return {make_amble_controller(make_one_mesh(course.mesh), world), course.mesh, run};
}

Row cost_row(const std::string &label, const Runner &runner) {
    return {label, format_figure(runner.microseconds_per_step()),
            format_figure(1000 * runner.seconds_per_tick()),
            format_figure(1000 * runner.slowest_tick_seconds()),
            format_fixed(runner.tally().mean_speed, 2)};
}

Row cost_heading(const char *label) {
    return {label, "µs a step", "ms a tick", "slowest tick, ms", "mean speed, m/s"};
}

// One round of each, all at once: what the machine gives to threads that share nothing.
void run_side_by_side(std::vector<Runner> &runners, uint32_t ticks) {
    std::vector<std::future<void>> running;
    running.reserve(runners.size());
    for (Runner &runner : runners)
        running.push_back(
            std::async(std::launch::async, [&runner, ticks] { runner.run_round(ticks); }));
    for (std::future<void> &round : running)
        round.get();
}

double combined_ticks_per_second(const std::vector<Runner> &runners) {
    double rate = 0;
    for (const Runner &runner : runners)
        rate += 1 / runner.seconds_per_tick();
    return rate;
}

} // namespace

void measure_crowd(const Settings &settings) {
    const uint32_t most = settings.characters;
    const uint32_t counts[] = {std::max(most / 100, 1u), std::max(most / 10, 1u), most};
    std::vector<Level> courses;
    courses.reserve(std::size(counts)); // the runners point into it
    std::vector<Runner> runners;
    for (uint32_t count : counts) {
        const double size = std::sqrt(count * crowd_area_each);
        courses.push_back(generate_hills(size, uint32_t(std::ceil(size / crowd_cell_size))));
        runners.push_back(make_colliding(courses.back(), settings, count));
    }
    run_interleaved(runners, settings.schedule);

    Table table = {cost_heading("characters")};
    table[0].emplace_back("cost each ÷ first");
    for (size_t i = 0; i < runners.size(); i++) {
        table.push_back(cost_row(format_count(counts[i]), runners[i]));
        table.back().push_back(format_fixed(
            runners[i].microseconds_per_step() / runners[0].microseconds_per_step(), 2));
    }
    print_table("Colliding, on hills with " + format_fixed(crowd_area_each, 0) +
                    " m² each: up to " + describe_run(settings),
                table);
}

void measure_server(const Settings &settings) {
    Table table = {cost_heading("level")};
    for (const std::string &name : settings.levels) {
        const Level course = begin_level(name);
        std::vector<Runner> runners;
        runners.push_back(make_colliding(course, settings, settings.characters));
        run_interleaved(runners, settings.schedule);
        table.push_back(cost_row(course.name, runners[0]));
    }
    print_table("Colliding, on one thread: " + describe_run(settings), table);
}

void measure_threads(const Settings &settings) {
    std::vector<uint32_t> thread_counts;
    for (uint32_t threads = 1; threads < settings.threads; threads *= 2)
        thread_counts.push_back(threads);
    thread_counts.push_back(settings.threads);

    Table table = {{"level", "threads", "ms a tick", "speed-up"}};
    for (const std::string &name : settings.levels) {
        const Level course = begin_level(name);
        std::vector<Runner> runners;
        runners.reserve(thread_counts.size());
        for (uint32_t threads : thread_counts)
            runners.push_back(
                make_colliding(course, settings, settings.characters, threads, CLOCK_MONOTONIC));
        std::vector<Runner> separate;
        separate.reserve(settings.threads);
        for (uint32_t i = 0; i < settings.threads; i++)
            separate.push_back(
                make_colliding(course, settings, settings.characters, 1, CLOCK_MONOTONIC));
        for (std::vector<Runner> *group : {&runners, &separate})
            for (Runner &runner : *group)
                runner.warm_up(settings.schedule.warm_up_ticks);
        for (uint32_t round = 0; round < settings.schedule.rounds; round++) {
            for (Runner &runner : runners)
                runner.run_round(settings.schedule.ticks_per_round);
            run_side_by_side(separate, settings.schedule.ticks_per_round);
        }
        for (size_t i = 0; i < runners.size(); i++) {
            const double seconds = runners[i].seconds_per_tick();
            table.push_back({course.name, format_count(thread_counts[i]),
                             format_figure(1000 * seconds),
                             format_fixed(runners[0].seconds_per_tick() / seconds, 2)});
        }
        const double rate = combined_ticks_per_second(separate);
        table.push_back({course.name, format_count(settings.threads) + ", a world each",
                         format_figure(1000 / rate),
                         format_fixed(runners[0].seconds_per_tick() * rate, 2)});
    }
    print_table("Colliding, on the built-in pool, by the wall clock: " + describe_run(settings),
                table);
}
