// Puts one controller through the roam workload, and times it in rounds.
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "controllers/controller.h"

#include <ctime>

// In seconds. A thread's own processor time leaves out whatever else the machine is doing, so it
// serves wherever one thread does the work.
double read_clock(clockid_t clock = CLOCK_THREAD_CPUTIME_ID);
double median(std::vector<double> values);

struct RunOptions {
    uint64_t seed = 1;
    uint32_t characters = 0;
    bool idle = false;  // nobody walks or jumps
    bool check = false; // judge every step against the level
    clockid_t clock = CLOCK_THREAD_CPUTIME_ID;
    const World *world = nullptr; // if set, it has its frame and its changes, and engines step
};

class Runner {
public:
    Runner(std::unique_ptr<Controller> subject, const level &mesh, const RunOptions &run_options);

    // Runs on without timing, so that characters spread out and buffers grow.
    void warm_up(uint32_t ticks);
    void run_round(uint32_t ticks);

    // The median round.
    double seconds_per_tick() const {
        return median(rounds);
    }
    double microseconds_per_step() const {
        return 1e6 * seconds_per_tick() / options.characters;
    }
    double engine_seconds_per_tick() const {
        return median(engine_rounds);
    }
    double slowest_tick_seconds() const {
        return slowest_tick;
    }

    // Of every tick so far.
    workload_tally tally() const;

private:
    using Workload = std::unique_ptr<workload, decltype(&workload_destroy)>;

    Workload make_workload(const level &mesh, bool check) const;
    amble_vec3 next_start(uint32_t character);
    void step_engine();
    double run_tick();
    void judge_recorded_ticks();

    RunOptions options;
    std::unique_ptr<Controller> controller;
    Workload script;
    // Replays each round once it is over, so that checking does not evict the controller's data.
    Workload judge{nullptr, workload_destroy};
    std::vector<workload_input> inputs;
    std::vector<workload_outcome> outcomes, recorded;
    amble_pose frame = {{0, 0, 0}, {0, 0, 0, 1}}; // the workload's, in the world
    uint32_t ticks_run = 0;
    std::vector<double> rounds, engine_rounds; // s a tick
    double engine_seconds = 0;                 // in this round
    double slowest_tick = 0;                   // s
};

struct Schedule {
    uint32_t warm_up_ticks, rounds, ticks_per_round;
};

// Each takes its turn in every round, so that a slow spell of the machine falls on all alike.
void run_interleaved(std::vector<Runner> &runners, const Schedule &schedule);

#endif
