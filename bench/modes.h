// The measurements. Each prints its tables on standard output and its progress on standard error.
#ifndef BENCH_MODES_H
#define BENCH_MODES_H

#include "levels.h"
#include "runner.h"

struct Contender {
    std::string key, name; // as typed, and as printed
    std::unique_ptr<Controller> (*make)(const World &world, amble_simd simd); // null if not built
    std::unique_ptr<Stage> (*make_stage)(const World &world); // null unless it can host Amble
};

const std::vector<Contender> &all_contenders();

struct Settings {
    std::vector<std::string> levels;
    std::vector<Contender> contenders;
    std::vector<WorldKind> worlds = all_world_kinds();
    std::string chart_path; // empty for none
    uint32_t characters = 0;
    uint32_t threads = 0;
    Schedule schedule{};
    uint64_t seed = 1;
    amble_simd simd = AMBLE_SIMD_BEST;
    bool check = true;
};

// Says on standard error that work on this level begins.
Level begin_level(const std::string &name_or_path);
std::string describe_run(const Settings &settings);

// Between controllers.
void measure_roam(const Settings &settings);
void measure_idle(const Settings &settings);
void measure_worlds(const Settings &settings);
void measure_shapes(const Settings &settings);

// Amble alone.
void measure_crowd(const Settings &settings);
void measure_server(const Settings &settings);
void measure_threads(const Settings &settings);
void measure_cliffs(const Settings &settings);
void measure_players(const Settings &settings);
void measure_memory(const Settings &settings);
void measure_mesh(const Settings &settings);

#endif
