#include "runner.h"

#include "algebra/vector.h"

#include <algorithm>
#include <stdexcept>

double read_clock(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return double(now.tv_sec) + 1e-9 * double(now.tv_nsec);
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Runner::Runner(std::unique_ptr<Controller> subject, const level &mesh,
               const RunOptions &run_options)
    : options(run_options), controller(std::move(subject)), script(make_workload(mesh, false)),
      inputs(options.characters), outcomes(options.characters) {
    if (options.check)
        judge = make_workload(mesh, true);
    if (options.world)
        frame = options.world->frame_at(0);
    for (uint32_t i = 0; i < options.characters; i++) {
        controller->add(next_start(i));
        if (judge)
            workload_start(judge.get(), i);
    }
}

Runner::Workload Runner::make_workload(const level &mesh, bool check) const {
    const amble_character_def character = default_character();
    workload_def def{};
    def.seed = options.seed;
    def.character_count = options.characters;
    def.radius = character.radius;
    def.height = character.height;
    def.check = check;
    workload *made = nullptr;
    problem error{};
    if (!workload_create(&mesh, &def, &made, &error))
        throw std::runtime_error(error.message);
    return {made, workload_destroy};
}

amble_vec3 Runner::next_start(uint32_t character) {
    return vector_add(frame.position,
                      rotation_apply(frame.rotation, workload_start(script.get(), character)));
}

void Runner::step_engine() {
    frame = options.world->frame_at(++ticks_run);
    const double start = read_clock(options.clock);
    controller->step_engine(frame);
    engine_seconds += read_clock(options.clock) - start;
}

double Runner::run_tick() {
    if (!options.idle)
        for (uint32_t i = 0; i < options.characters; i++)
            inputs[i] = workload_next_input(script.get(), i);
    if (options.world) {
        // Headings are not turned with a sailing level, or every command would change in every
        // tick.
        const amble_quat heading = options.world->frame_at(0).rotation;
        for (workload_input &input : inputs)
            input.move = rotation_apply(heading, input.move);
        step_engine();
    }

    const double start = read_clock(options.clock);
    controller->step(inputs);
    const double seconds = read_clock(options.clock) - start;

    controller->read(outcomes);
    if (options.world)
        for (workload_outcome &outcome : outcomes)
            outcome.foot = rotation_apply(rotation_inverse(frame.rotation),
                                          vector_subtract(outcome.foot, frame.position));
    for (uint32_t i = 0; i < options.characters; i++)
        if (workload_observe(script.get(), i, &outcomes[i]).fell_out)
            controller->teleport(i, next_start(i));
    if (judge)
        recorded.insert(recorded.end(), outcomes.begin(), outcomes.end());
    return seconds;
}

void Runner::judge_recorded_ticks() {
    for (size_t step = 0; step < recorded.size(); step++) {
        const auto i = static_cast<uint32_t>(step % options.characters);
        if (!options.idle)
            workload_next_input(judge.get(), i);
        if (workload_observe(judge.get(), i, &recorded[step]).fell_out)
            workload_start(judge.get(), i);
    }
    recorded.clear();
}

void Runner::warm_up(uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++)
        run_tick();
    judge_recorded_ticks();
}

void Runner::run_round(uint32_t ticks) {
    double total = 0;
    engine_seconds = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        const double seconds = run_tick();
        slowest_tick = std::max(slowest_tick, seconds);
        total += seconds;
    }
    rounds.push_back(total / ticks);
    engine_rounds.push_back(engine_seconds / ticks);
    judge_recorded_ticks();
}

workload_tally Runner::tally() const {
    return workload_get_tally(judge ? judge.get() : script.get());
}

void run_interleaved(std::vector<Runner> &runners, const Schedule &schedule) {
    for (Runner &runner : runners)
        runner.warm_up(schedule.warm_up_ticks);
    for (uint32_t round = 0; round < schedule.rounds; round++)
        for (Runner &runner : runners)
            runner.run_round(schedule.ticks_per_round);
}
