/* Defaults and checks for the defs, and the settings turned into ticks. */
#include "net/endpoint/settings.h"

#include <float.h>

#include "net/endpoint/declarations.h"
#include "net/wire/packet.h"

#define MAX_RATE 1e6          /* Hz; any rate above the tick rate means every tick */
#define MAX_TICK_RATE 10000.0 /* Hz */

static amble_net_def default_def(void) {
    return (amble_net_def){.max_clients = 32,
                           .tick_rate = 60.0,
                           .snapshot_rate = 20.0,
                           .command_rate = 60.0,
                           .history = 2.0,
                           .redundancy = 4,
                           .prediction_tolerance = 0.01,
                           .report_budget = 0.3,
                           .report_leak = 0.05,
                           .clock_tolerance = 0.1,
                           .max_extrapolation = 0.25,
                           .interpolation_delay = 0.12,
                           .fade_time = 0.1,
                           .snap_distance = 2.0};
}

static amble_net_character_def default_character_def(void) {
    return (amble_net_character_def){.mode = AMBLE_NET_PREDICT,
                                     .max_move_speed = 10.0,
                                     .max_root_motion_rise = 3.0,
                                     .max_root_motion_air_time = 2.0};
}

void amble_net_def_init(amble_net_def *def, size_t size) {
    amble_net_def defaults = default_def();
    write_def(def, size, &defaults, sizeof defaults);
}

void amble_net_character_def_init(amble_net_character_def *def, size_t size) {
    amble_net_character_def defaults = default_character_def();
    write_def(def, size, &defaults, sizeof defaults);
}

static amble_result check_def(amble_world *world, const amble_net_def *def) {
    const struct {
        const char *name;
        double value, low, high;
    } fields[] = {
        {"max_clients", def->max_clients, 1, AMBLE_NET_MAX_CLIENTS},
        {"tick_rate", def->tick_rate, 1.0 / AMBLE_MAX_TICK, MAX_TICK_RATE},
        {"snapshot_rate", def->snapshot_rate, 1, MAX_RATE},
        {"command_rate", def->command_rate, 1, MAX_RATE},
        {"history", def->history, 0.1, 60},
        {"redundancy", def->redundancy, 1, 32},
        {"prediction_tolerance", def->prediction_tolerance, 2.0 / REPORT_STEPS, AMBLE_MAX_DISTANCE},
        {"report_budget", def->report_budget, 0, AMBLE_MAX_DISTANCE},
        {"report_leak", def->report_leak, 0, AMBLE_MAX_SPEED},
        {"clock_tolerance", def->clock_tolerance, 0, 60},
        {"max_extrapolation", def->max_extrapolation, 0, 60},
        {"interpolation_delay", def->interpolation_delay, 0, 60},
        {"fade_time", def->fade_time, 0, 60},
        {"relevance_radius", def->relevance_radius, def->priority ? DBL_MIN : 0, DBL_MAX},
        {"max_bytes_per_second", def->max_bytes_per_second, 0, DBL_MAX},
        {"max_rewind", def->max_rewind, 0, def->history},
        {"start_tick", def->start_tick, 0, MAX_TICK_NUMBER - 1},
        {"snap_distance", def->snap_distance, 0, AMBLE_MAX_DISTANCE},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        CHECK_ARGUMENT(world, check_range(fields[i].value, fields[i].low, fields[i].high),
                       fields[i].name);
    }
    return AMBLE_OK;
}

static net_timing make_timing(const amble_net_def *def) {
    net_timing timing = {.rate = def->tick_rate, .dt = 1.0 / def->tick_rate};
    timing.snapshot_interval = ticks_in(&timing, 1.0 / def->snapshot_rate);
    timing.command_interval = (uint32_t)min_of(ticks_in(&timing, 1.0 / def->command_rate),
                                               MAX_COMMANDS_PER_PACKET / (def->redundancy + 1.0));
    timing.command_margin = def->redundancy * timing.command_interval - 1;
    timing.command_window = (def->redundancy + 1) * timing.command_interval;
    timing.max_extrapolation = (uint32_t)floor(def->max_extrapolation * timing.rate + 1e-9);
    timing.interpolation_delay = ticks_in(&timing, def->interpolation_delay);

    /* However slow the ticks, it must cover the least delay; however fast, 16 bits must do. */
    double least = 2.0 * (timing.command_window + timing.snapshot_interval) + 8.0;
    timing.history = (uint32_t)min_of(max_of(def->history * timing.rate, least), MAX_HISTORY_TICKS);
    timing.input_slots = timing.history / 2;
    timing.rewind_slots =
        def->max_rewind > 0.0 ? (uint32_t)ceil(def->max_rewind * timing.rate) + 1 : 1;
    return timing;
}

amble_result amble_endpoint_init(endpoint *end, amble_world *world, const amble_net_def *def) {
    RETURN_IF_FAILED(world_check_idle(world));
    amble_net_def settings = default_def();
    if (def) {
        CHECK_ARGUMENT(world,
                       read_def(&settings, sizeof settings, def,
                                SIZE_THROUGH(amble_net_def, reserved_pointer)),
                       "def");
    }
    RETURN_IF_FAILED(check_def(world, &settings));
    *end = (endpoint){.world = world,
                      .memory = world_memory(world),
                      .def = settings,
                      .timing = make_timing(&settings)};
    return AMBLE_OK;
}

amble_result amble_endpoint_read_character_def(const endpoint *end,
                                               const amble_net_character_def *given,
                                               amble_net_character_def *def) {
    amble_world *world = end->world;
    *def = default_character_def();
    CHECK_ARGUMENT(
        world, read_def(def, sizeof *def, given, SIZE_THROUGH(amble_net_character_def, reserved)),
        "def");
    CHECK_ARGUMENT(world, check_new_id(&end->characters, def->id), "id");
    amble_character_state state;
    CHECK_ARGUMENT(world, amble_character_get_state(world, def->character, &state, sizeof state),
                   "character");
    CHECK_ARGUMENT(world, check_new_handle(&end->characters, member_of_def(def)), "character");
    declarations declared;
    RETURN_IF_FAILED(
        amble_declarations_read(world, character_at(world, def->character.index), &declared));
    CHECK_ARGUMENT(world, check_range(def->mode, 0, AMBLE_NET_PREDICT), "mode");
    CHECK_ARGUMENT(world, check_range(def->min_height, 0, AMBLE_MAX_DISTANCE), "min_height");
    CHECK_ARGUMENT(world, check_range(def->max_root_motion_rise, 0, DBL_MAX),
                   "max_root_motion_rise");
    CHECK_ARGUMENT(world, check_range(def->max_root_motion_air_time, 0, DBL_MAX),
                   "max_root_motion_air_time");
    return world_blame(world, check_range(def->max_move_speed, 0, AMBLE_MAX_SPEED),
                       "max_move_speed");
}
