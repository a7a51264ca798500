#include "net/client/clock.h"

#define MAX_STEERING 0.05 /* share of the clock's rate */
#define STEERING_TIME 0.5 /* s in which a small error would be closed */
#define JUMP_TIME 0.05    /* s; a larger error is closed at once, by leaping or waiting */
#define OUTLIER_TIME 0.1  /* s from the mean, beyond the jitter */
#define ECHO_MEMORY 0.8   /* s over which echoes are averaged */
#define MAX_DRIFT 0.5     /* share of the clock's rate */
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
    add_sample(&clock->age, clock->position - tick, OUTLIER_TIME * timing->rate);
    choose_delays(clock, timing);
}

static double offset_at(const offset_estimate *offset, const net_timing *timing, double elapsed) {
    return offset->value + offset->drift * min_of(elapsed - offset->sent_at, timing->history);
}

/* One stray echo counts for little, but what the latest few agree on is taken at once. */
static void follow_recent_echoes(offset_estimate *offset, double sample) {
    double low = sample;
    double high = sample;
    for (int i = RECENT_ECHOES - 1; i > 0; i--) {
        offset->recent[i] = offset->recent[i - 1];
        low = min_of(low, offset->recent[i]);
        high = max_of(high, offset->recent[i]);
    }
    offset->recent[0] = sample;
    double slack = 1.0 + offset->deviation;
    offset->value = clamp(offset->value, low - slack, high + slack);
}

void amble_clock_take_echo(net_clock *clock, const net_timing *timing, double sent_at,
                           uint32_t arrival_tick) {
    offset_estimate *offset = &clock->offset;
    double sample = arrival_tick - sent_at;
    if (offset->sample_count == 0) {
        *offset = (offset_estimate){.value = sample,
                                    .sent_at = sent_at,
                                    .recent = {sample, sample, sample},
                                    .sample_count = 1};
        return;
    }
    offset->sample_count += offset->sample_count < SMOOTHED_SAMPLES;
    double memory = ECHO_MEMORY * timing->rate;
    double weight = clamp((sent_at - offset->sent_at) / memory, 0.0, 0.5);
    double most = max_of(JUMP_TIME * timing->rate, 2.0) + offset->deviation;
    double expected = offset_at(offset, timing, sent_at);
    double error = clamp(sample - expected, -most, most);
    /* For noise this is as large as the change from the last sample, and a drift adds nothing. */
    double bend = fabs(sample - 2.0 * offset->recent[0] + offset->recent[1]) / sqrt(3.0);
    double change = min_of(bend, 2.0 * most);

    offset->value = expected + error * max_of(weight, 1.0 / offset->sample_count);
    offset->sent_at = sent_at;
    offset->drift = clamp(offset->drift + error * weight / (2.0 * memory), -MAX_DRIFT, MAX_DRIFT);
    offset->deviation += (change - offset->deviation) / offset->sample_count;
    follow_recent_echoes(offset, sample);
}

void amble_clock_advance(net_clock *clock, const net_timing *timing, double ticks, double limit) {
    clock->elapsed += ticks;
    if (!clock->running) {
        return;
    }
    double step = ticks;
    if (clock->offset.sample_count > 0) {
        /* A tick runs when the position passes it, on average half a tick late. */
        double wanted = clock->elapsed + offset_at(&clock->offset, timing, clock->elapsed) +
                        lead_at_arrival(clock, timing) + 0.5;
        double pace = ticks * (1.0 + clock->offset.drift);
        double error = wanted - (clock->position + pace);
        double steering =
            clamp(error / (STEERING_TIME * timing->rate), -MAX_STEERING, MAX_STEERING);
        bool jump = fabs(error) > max_of(JUMP_TIME * timing->rate, 2.0);
        step = max_of(pace + (jump ? error : steering * ticks), 0.0);
        if (jump) {
            clock->age.mean += step - pace;
        }
    }
    clock->position = max_of(clock->position, min_of(clock->position + step, limit));
}
