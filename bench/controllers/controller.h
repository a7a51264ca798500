// What the benchmark asks of a character controller. All get Amble's default limits.
#ifndef BENCH_CONTROLLER_H
#define BENCH_CONTROLLER_H

#include "amble/amble.h"
#include "amble/host.h"
#include "levels/workload.h"
#include "worlds.h"

#include <memory>
#include <string>
#include <vector>

constexpr double tick_seconds = 1.0 / WORKLOAD_TICK_RATE;
constexpr double gravity = 9.81; // m/s^2

// A physics engine that holds a world's bodies.
class Stage {
public:
    Stage() = default;
    Stage(const Stage &) = delete;
    Stage &operator=(const Stage &) = delete;
    virtual ~Stage() = default;

    // Makes the world's changes for a tick that ends at `frame`, and steps the engine.
    virtual void step(const amble_pose &frame) = 0;
    virtual amble_result create_host(amble_world *world, const amble_host_def &settings,
                                     amble_host **host) = 0;
};

class Controller {
public:
    Controller() = default;
    Controller(const Controller &) = delete;
    Controller &operator=(const Controller &) = delete;
    virtual ~Controller() = default;

    // Characters are numbered from 0 in the order that they are added.
    virtual void add(amble_vec3 foot) = 0;
    virtual void teleport(uint32_t character, amble_vec3 foot) = 0;

    // Comes before each step in the worlds mode, and is timed apart.
    virtual void step_engine(const amble_pose &frame) = 0;
    // The part that is timed: hands over one input for each character, and runs a tick.
    virtual void step(const std::vector<workload_input> &inputs) = 0;
    virtual void read(std::vector<workload_outcome> &outcomes) const = 0;
};

struct AmbleOptions {
    amble_simd simd = AMBLE_SIMD_BEST;
    bool collide = false; // characters meet one another
    uint32_t threads = 1;
    struct MemoryMeter *meter = nullptr; // counts what the world allocates
    bool announces = false;              // if hosted: the game announces its changes
};

// With a stage, the bodies are that engine's and Amble is hosted on it.
std::unique_ptr<Controller> make_amble_controller(const World &world, const AmbleOptions &options,
                                                  std::unique_ptr<Stage> stage = nullptr);
std::unique_ptr<Controller> make_jolt_controller(const World &world);
std::unique_ptr<Controller> make_bullet_controller(const World &world);

std::unique_ptr<Stage> make_jolt_stage(const World &world);
std::unique_ptr<Stage> make_bullet_stage(const World &world);

#endif
