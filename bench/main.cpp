// The benchmark's command line.
#include "amble/pool.h"
#include "modes.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <getopt.h>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace {

struct Mode {
    const char *name;
    void (*measure)(const Settings &);
    uint32_t characters;
    double seconds; // simulated, in all the timed rounds together
    const char *summary;
};

const Mode modes[] = {
    {"roam", measure_roam, 256, 10, "each controller walking, turning and jumping"},
    {"idle", measure_idle, 256, 5, "each controller standing still"},
    {"worlds", measure_worlds, 128, 5, "each controller in each world, and Amble hosted on it"},
    {"shapes", measure_shapes, 128, 3, "each shape of character, on Amble and on Jolt"},
    {"crowd", measure_crowd, 100000, 1, "1%, 10% and all of a colliding crowd, at one density"},
    {"server", measure_server, 10000, 5, "many colliding characters on each level"},
    {"threads", measure_threads, 4096, 5, "the speed-up from the thread pool"},
    {"cliffs", measure_cliffs, 2000, 2, "worlds that differ in one thing, and teleports"},
    {"players", measure_players, 1000, 10, "a game server with 64 clients, and with many"},
    {"memory", measure_memory, 256, 60, "bytes a character, and allocations while stepping"},
    {"mesh", measure_mesh, 0, 0, "the time and bytes to build a million triangles"},
};

const char usage[] = R"(Usage: amble_bench [OPTION]... [LEVEL]...

A level is a file (metres, Y up), or a generated one: hills, town or rubble. The default is those
three. The worlds mode builds on the first level, or on town, and hosts Amble on each engine that is
among the controllers. Tables are printed as Markdown.

  --mode NAME,...         what to measure, from the list below, or all; default roam
  --controllers NAME,...  of amble, jolt and bullet; default all that are built
  --worlds NAME,...       for the worlds mode, from the list below; default all
  --characters N          default: the mode's
  --seconds S             simulated time to measure; default: the mode's
  --rounds N              how many rounds that is cut into; default 5
  --warm-up S             simulated time before the first round; default 1
  --threads N             the most that the threads mode tries; default one for each processor
  --simd NAME             Amble's kernels: best, scalar, sse2, avx2 or neon; default best
  --seed N                default 1
  --no-check              do not look for overlaps and crossings
  --chart FILE.svg        draw the times of roam (or of idle, without roam)

Examples:
  amble_bench --chart speed.svg levels/*.obj
  amble_bench --controllers amble --seconds 2 --no-check rubble
  amble_bench --mode crowd,mesh
  amble_bench --mode worlds --controllers amble --worlds kit,chunks dungeon.obj

  mode     characters  seconds
)";

struct Request {
    Settings settings;
    std::vector<Mode> chosen = {modes[0]};
    std::optional<uint32_t> characters;
    std::optional<double> seconds;
    bool help = false;
};

void print_usage() {
    std::fputs(usage, stdout);
    for (const Mode &mode : modes)
        std::printf("  %-8s %10u %8g  %s\n", mode.name, mode.characters, mode.seconds,
                    mode.summary);
    std::puts("\n  world");
    for (const WorldKind &kind : all_world_kinds())
        std::printf("  %-10s %s\n", kind.name, kind.summary);
}

double parse_number(const std::string &option, const char *text, double low, double high) {
    char *end = nullptr;
    const double value = std::strtod(text, &end);
    if (end != text && *end == 0 && value >= low && value <= high)
        return value;
    std::ostringstream message;
    message.precision(10);
    message << "--" << option << " takes a number from " << low << " to " << high << ", not '"
            << text << "'";
    throw std::runtime_error(message.str());
}

uint32_t parse_count(const std::string &option, const char *text, uint32_t low, uint32_t high) {
    const double value = parse_number(option, text, low, high);
    if (value != std::floor(value))
        throw std::runtime_error("--" + option + " takes a whole number, not '" + text + "'");
    return uint32_t(value);
}

uint32_t ticks_in(double seconds) {
    return uint32_t(std::lround(seconds * WORKLOAD_TICK_RATE));
}

std::vector<std::string> split(const std::string &list) {
    std::vector<std::string> words;
    std::istringstream stream(list + ",");
    for (std::string word; std::getline(stream, word, ',');)
        words.push_back(word);
    return words;
}

template <typename Item>
std::vector<Item> parse_names(const std::string &list, const std::vector<Item> &items,
                              const char *noun) {
    if (list == "all")
        return items;
    std::vector<Item> chosen;
    for (const std::string &word : split(list)) {
        const auto item = std::find_if(items.begin(), items.end(),
                                       [&](const Item &known) { return word == known.name; });
        if (item == items.end())
            throw std::runtime_error(std::string("there is no ") + noun + " '" + word +
                                     "'; see --help");
        chosen.push_back(*item);
    }
    return chosen;
}

// In their own order, so that ratios are always to Amble when it runs.
std::vector<Contender> parse_contenders(const std::string &list) {
    std::vector<std::string> words = split(list);
    std::vector<Contender> chosen;
    for (const Contender &contender : all_contenders()) {
        const auto rest = std::remove(words.begin(), words.end(), contender.key);
        if (rest == words.end())
            continue;
        if (!contender.make)
            throw std::runtime_error(contender.name +
                                     " was not found when this was built; make bench sets it up");
        words.erase(rest, words.end());
        chosen.push_back(contender);
    }
    if (!words.empty())
        throw std::runtime_error("there is no controller '" + words[0] + "'; see --help");
    return chosen;
}

amble_simd parse_simd(const std::string &name) {
    for (amble_simd simd = 0; amble_simd_name(simd); simd++)
        if (name == amble_simd_name(simd))
            return simd;
    throw std::runtime_error("there is no instruction set '" + name + "'; see --help");
}

void apply_option(Request &request, const std::string &name, const char *value) {
    constexpr double longest = 3600; // s
    Settings &settings = request.settings;
    if (name == "mode")
        request.chosen =
            parse_names(value, std::vector<Mode>(std::begin(modes), std::end(modes)), "mode");
    else if (name == "worlds")
        settings.worlds = parse_names(value, all_world_kinds(), "world");
    else if (name == "controllers")
        settings.contenders = parse_contenders(value);
    else if (name == "characters")
        request.characters = parse_count(name, value, 1, AMBLE_MAX_OBJECTS);
    else if (name == "seconds")
        request.seconds = parse_number(name, value, 0.01, longest);
    else if (name == "rounds")
        settings.schedule.rounds = parse_count(name, value, 1, 1000);
    else if (name == "warm-up")
        settings.schedule.warm_up_ticks = ticks_in(parse_number(name, value, 0, longest));
    else if (name == "threads")
        settings.threads = parse_count(name, value, 1, AMBLE_MAX_POOL_THREADS);
    else if (name == "simd")
        settings.simd = parse_simd(value);
    else if (name == "seed")
        settings.seed = parse_count(name, value, 0, UINT32_MAX);
    else if (name == "no-check")
        settings.check = false;
    else if (name == "chart")
        settings.chart_path = value;
    else
        request.help = true;
}

Request parse_request(int argc, char **argv) {
    std::vector<option> options;
    for (const char *name : {"mode", "controllers", "characters", "seconds", "rounds", "warm-up",
                             "threads", "simd", "seed", "chart", "worlds"})
        options.push_back({name, required_argument, nullptr, 0});
    for (const char *name : {"no-check", "help"})
        options.push_back({name, no_argument, nullptr, 0});
    options.emplace_back();

    Request request;
    Settings &settings = request.settings;
    settings.schedule = {ticks_in(1), 5, 0};
    settings.threads = std::max(std::thread::hardware_concurrency(), 1u);
    for (int index = 0, code; (code = getopt_long(argc, argv, "", options.data(), &index)) != -1;) {
        if (code != 0)
            throw std::runtime_error("see --help for the options");
        apply_option(request, options[index].name, optarg ? optarg : "");
    }
    settings.levels.assign(argv + optind, argv + argc);
    return request;
}

std::vector<Contender> built_contenders() {
    std::vector<Contender> built;
    for (const Contender &contender : all_contenders()) {
        if (contender.make)
            built.push_back(contender);
        else
            std::fprintf(stderr, "%s is left out: the build did not find it\n",
                         contender.name.c_str());
    }
    return built;
}

void run(Request request) {
    Settings &settings = request.settings;
    if (settings.contenders.empty())
        settings.contenders = built_contenders();
    const bool roams = std::any_of(request.chosen.begin(), request.chosen.end(),
                                   [](const Mode &mode) { return mode.measure == measure_roam; });

    for (const Mode &mode : request.chosen) {
        Settings own = settings;
        if (own.levels.empty())
            own.levels = mode.measure == measure_worlds ? std::vector<std::string>{"town"}
                                                        : generated_level_names();
        own.characters = request.characters.value_or(mode.characters);
        own.schedule.ticks_per_round =
            std::max(ticks_in(request.seconds.value_or(mode.seconds) / own.schedule.rounds), 1u);
        if (roams && mode.measure != measure_roam)
            own.chart_path.clear();
        mode.measure(own);
    }
}

} // namespace

int main(int argc, char **argv) {
    try {
        Request request = parse_request(argc, argv);
        if (request.help)
            print_usage();
        else
            run(std::move(request));
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "amble_bench: %s\n", error.what());
        return 2;
    }
}
