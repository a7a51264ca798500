#include "net/client/clock.h"

#define MAX_STEERING 0.05 /* share of the clock's rate */
#define STEERING_TIME 0.5 /* s in which a small error would be closed */
#define JUMP_TIME 0.1     /* s; a larger error is closed at once, by leaping or waiting */
/* Uniform jitter reaches this many deviations from its mean. */
#define JITTER_DEVIATIONS 1.5

enum { SMOOTHED_SAMPLES = 32, OUTLIERS_FOR_A_CHANGE = 3 };

static void add_sample(estimate *guess, double sample, double jump) {
    bool outlier = guess->sample_count > 0 &&
                   fabs(sample - guess->mean) > jump + 2.0 * JITTER_DEVIATIONS * guess->deviation;
    double change = min_of(fabs(sample - guess->latest), jump + guess->deviation);
    guess->latest = sample;
    guess->outlier_run = outlier ? guess->outlier_run + 1 : 0;
    if (guess->outlier_run == OUTLIERS_FOR_A_CHANGE || guess->sample_count == 0) {
        *guess = (estimate){
            .mean = sample, .latest = sample, .deviation = guess->deviation, .sample_count = 1};
        return;
    }
    if (guess->sample_count < SMOOTHED_SAMPLES) {
        guess->sample_count++;
    }
    /* One stray sample must not count for much. */
    double error = sample - guess->mean;
    error = outlier ? clamp(error, -jump, jump) : error;
    guess->mean += error / guess->sample_count;
    guess->deviation += (change - guess->deviation) / guess->sample_count;
}

static double lead_at_arrival(const net_clock *clock, const net_timing *timing) {
    return timing->command_margin + JITTER_DEVIATIONS * clock->offset.deviation;
}

/* Whole ticks are drawn without blending, and a delay that seldom changes seldom bends time. */
static void settle_on(double *delay, double wanted) {
    if (fabs(wanted - *delay) > 1.0) {
        *delay = floor(wanted + 0.5);
    }
}

static void choose_delays(net_clock *clock, const net_timing *timing) {
    double age = clock->age.mean;
    double longest = timing->history - 2.0;

    /* The server's present lies midway between the snapshots that arrive and the commands that
     * leave. Fall further back if one lost snapshot would use up the extrapolation. */
    double present = (age + lead_at_arrival(clock, timing)) / 2.0;
    double reachable = age + 2.0 * timing->snapshot_interval - timing->max_extrapolation;
    settle_on(&clock->extrapolation_delay, clamp(max_of(present, reachable), 0.0, longest));
    settle_on(&clock->interpolation_delay, clamp(age + timing->interpolation_delay, 0.0, longest));
}

void amble_clock_take_snapshot(net_clock *clock, const net_timing *timing, uint32_t tick) {
    if (!clock->running || clock->position < tick + 1.0) {
        clock->position = tick + 1.0 + timing->command_margin;
        clock->running = true;
    }
    add_sample(&clock->age, clock->position - tick, JUMP_TIME * timing->rate);
    choose_delays(clock, timing);
}

void amble_clock_take_echo(net_clock *clock, const net_timing *timing, double sent_at,
                           uint32_t arrival_tick) {
    add_sample(&clock->offset, arrival_tick - sent_at, max_of(JUMP_TIME * timing->rate, 2.0));
}

void amble_clock_advance(net_clock *clock, const net_timing *timing, double ticks, double limit) {
    clock->elapsed += ticks;
    if (!clock->running) {
        return;
    }
    double step = ticks;
    if (clock->offset.sample_count > 0) {
        /* A tick runs when the position passes it, on average half a tick late. */
        double wanted = clock->elapsed + clock->offset.mean + lead_at_arrival(clock, timing) + 0.5;
        double error = wanted - (clock->position + ticks);
        double steering =
            clamp(error / (STEERING_TIME * timing->rate), -MAX_STEERING, MAX_STEERING);
        bool jump = fabs(error) > max_of(JUMP_TIME * timing->rate, 2.0);
        step = max_of(ticks + (jump ? error : steering * ticks), 0.0);
        if (jump) {
            clock->age.mean += step - ticks;
        }
    }
    clock->position = max_of(clock->position, min_of(clock->position + step, limit));
}
