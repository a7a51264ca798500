// The controllers side by side in each kind of world, with Amble also hosted on each engine.
#include "modes.h"
#include "table.h"

#include <cmath>
#include <cstdio>

namespace {

struct Entrant {
    std::string name;
    const Contender *contender;
    bool hosted; // Amble, on the contender's engine
    bool announces = false;
};

struct Figures {
    double median;     // µs a character-step
    double worst_tick; // µs a character-step
    double speed;      // m/s
    // µs a tick of the engine's own step, if hosted.
    double engine_bare, engine_with_stand_ins;
};

struct Result {
    std::string world;
    std::vector<Figures> figures; // for each entrant
};

// Each engine's own controller is followed by Amble on it: by default, and with changes announced.
std::vector<Entrant> list_entrants(const std::vector<Contender> &contenders) {
    const bool has_amble = !contenders[0].make_stage;
    std::vector<Entrant> entrants;
    for (const Contender &contender : contenders) {
        entrants.push_back({contender.name, &contender, false});
        if (has_amble && contender.make_stage) {
            entrants.push_back({"on " + contender.name, &contender, true});
            entrants.push_back({"on " + contender.name + ", told", &contender, true, true});
        }
    }
    return entrants;
}

// The median round's seconds a tick, with no characters.
double time_bare_engine(const Contender &engine, const World &world, const Schedule &schedule) {
    const std::unique_ptr<Stage> stage = engine.make_stage(world);
    uint32_t tick = 0;
    const auto time_ticks = [&](uint32_t count) {
        const double start = read_clock();
        for (uint32_t i = 0; i < count; i++)
            stage->step(world.frame_at(++tick));
        return read_clock() - start;
    };
    time_ticks(schedule.warm_up_ticks);
    std::vector<double> rounds(schedule.rounds);
    for (double &round : rounds)
        round = time_ticks(schedule.ticks_per_round) / schedule.ticks_per_round;
    return median(rounds);
}

std::vector<Figures> race_in(const World &world, const std::vector<Entrant> &entrants,
                             const Settings &settings) {
    RunOptions options{settings.seed, settings.characters};
    options.world = &world;
    std::vector<Runner> runners;
    runners.reserve(entrants.size());
    for (const Entrant &entrant : entrants) {
        AmbleOptions amble{settings.simd};
        amble.announces = entrant.announces;
        runners.emplace_back(
            entrant.hosted
                ? make_amble_controller(world, amble, entrant.contender->make_stage(world))
                : entrant.contender->make(world, settings.simd),
            *world.survey, options);
    }
    run_interleaved(runners, settings.schedule);

    std::vector<Figures> figures;
    for (size_t i = 0; i < runners.size(); i++) {
        const Runner &runner = runners[i];
        const double bare = entrants[i].hosted && !entrants[i].announces
                                ? time_bare_engine(*entrants[i].contender, world, settings.schedule)
                                : 0;
        figures.push_back({runner.microseconds_per_step(),
                           1e6 * runner.slowest_tick_seconds() / settings.characters,
                           runner.tally().mean_speed, 1e6 * bare,
                           1e6 * runner.engine_seconds_per_tick()});
    }
    return figures;
}

Table figure_table(const std::vector<Entrant> &entrants, const std::vector<Result> &results,
                   double Figures::*figure) {
    Table table = {{"world"}};
    for (const Entrant &entrant : entrants)
        table[0].push_back(entrant.name);
    for (const Result &result : results) {
        Row &row = table.emplace_back(Row{result.world});
        for (const Figures &figures : result.figures)
            row.push_back(format_figure(figures.*figure));
    }
    return table;
}

Table time_table(const std::vector<Entrant> &entrants, std::vector<Result> results) {
    Result mean{"geometric mean", std::vector<Figures>(entrants.size(), {1, 0, 0, 0, 0})};
    for (const Result &result : results)
        for (size_t i = 0; i < entrants.size(); i++)
            mean.figures[i].median *=
                std::pow(result.figures[i].median, 1 / double(results.size()));
    results.push_back(mean);

    Table table = figure_table(entrants, results, &Figures::median);
    const auto add_ratio = [&](size_t over, size_t under) {
        table[0].push_back(entrants[over].name + " ÷ " + entrants[under].name);
        for (size_t i = 0; i < results.size(); i++)
            table[i + 1].push_back(
                format_figure(results[i].figures[over].median / results[i].figures[under].median));
    };
    for (size_t i = 0; i < entrants.size(); i++)
        if (entrants[i].announces) {
            add_ratio(i, 0);
        } else if (entrants[i].hosted) {
            add_ratio(i - 1, 0);
            add_ratio(i - 1, i);
        }
    return table;
}

Table stand_in_table(const std::vector<Entrant> &entrants, const std::vector<Result> &results,
                     uint32_t characters) {
    Table table = {{"world"}};
    for (const Result &result : results)
        table.push_back({result.world});
    for (size_t i = 0; i < entrants.size(); i++) {
        if (!entrants[i].hosted || entrants[i].announces)
            continue;
        table[0].push_back(entrants[i].contender->name + " alone, µs a tick");
        table[0].push_back("µs more a stand-in");
        for (size_t row = 0; row < results.size(); row++) {
            const Figures &figures = results[row].figures[i];
            table[row + 1].push_back(format_figure(figures.engine_bare));
            table[row + 1].push_back(format_fixed(
                (figures.engine_with_stand_ins - figures.engine_bare) / characters, 2));
        }
    }
    return table;
}

} // namespace

void measure_worlds(const Settings &settings) {
    const Level course = open_level(settings.levels[0]);
    const std::vector<Entrant> entrants = list_entrants(settings.contenders);
    std::vector<Result> results;
    for (const WorldKind &kind : settings.worlds) {
        const World world = kind.make(course.mesh);
        std::fprintf(stderr, "measuring %s\n", kind.name);
        results.push_back({kind.name, race_in(world, entrants, settings)});
    }
    print_table("Worlds, with " + course.name + " as the level; µs a character-step: " +
                    describe_run(settings) + " A host that is \"told\" has changes announced.",
                time_table(entrants, results));
    print_table("The worst tick, in µs a character-step.",
                figure_table(entrants, results, &Figures::worst_tick));
    print_table("Mean speed over the ground, in m/s.",
                figure_table(entrants, results, &Figures::speed));
    if (entrants.size() > settings.contenders.size())
        print_table("The engine's own step, which the times above leave out.",
                    stand_in_table(entrants, results, settings.characters));
}
