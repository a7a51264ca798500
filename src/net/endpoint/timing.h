/* The settings that concern time, in ticks. */
#ifndef AMBLE_NET_ENDPOINT_TIMING_H
#define AMBLE_NET_ENDPOINT_TIMING_H

#include "base/input.h"

#define MAX_TICK_NUMBER 0xfff00000U /* over two years at 60 Hz */

typedef struct net_timing {
    double rate; /* Hz */
    double dt;   /* s */
    uint32_t snapshot_interval, command_interval;
    uint32_t command_margin; /* by which a command's first copy should arrive early */
    uint32_t command_window; /* commands in a packet */
    uint32_t history;
    uint32_t max_extrapolation, interpolation_delay;
    uint32_t input_slots;  /* ticks ahead for which the server keeps commands */
    uint32_t rewind_slots; /* ticks that the server remembers, the latest included */
} net_timing;

/* At least one. */
static inline uint32_t ticks_in(const net_timing *timing, double seconds) {
    return (uint32_t)max_of(floor(seconds * timing->rate + 0.5), 1.0);
}

#endif
