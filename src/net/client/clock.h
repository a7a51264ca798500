/* The client's clock. The server echoes when each packet arrived, which tells the client, whatever
 * it has steered since, in which server tick a packet sent now would arrive. The clock is steered
 * to stay a margin ahead of that. Everything here is in ticks. */
#ifndef AMBLE_NET_CLIENT_CLOCK_H
#define AMBLE_NET_CLIENT_CLOCK_H

#include "net/endpoint/timing.h"

/* A noisy quantity that may also change all at once. */
typedef struct estimate {
    double mean, latest;
    double deviation; /* from one sample to the next, which a drift or a step hardly raises */
    uint32_t sample_count;
    uint32_t outlier_run;
} estimate;

enum { RECENT_ECHOES = 3 };

/* The server's tick at a packet's arrival, less the client's timer at its sending. It drifts when
 * the two ends run at different rates, and while a queue on the way fills or drains. */
typedef struct offset_estimate {
    double value, sent_at;        /* for the latest packet echoed */
    double drift;                 /* for each tick of the client's timer */
    double deviation;             /* as in an estimate */
    double recent[RECENT_ECHOES]; /* samples, the newest first */
    uint32_t sample_count;
} offset_estimate;

typedef struct net_clock {
    double elapsed;  /* by the client's own timer */
    double position; /* the tick that is due, with its fraction */
    offset_estimate offset;
    estimate age; /* how far behind the client's tick snapshots arrive */
    /* How far behind the client's tick to show characters that follow the server. */
    double extrapolation_delay, interpolation_delay;
    bool running;
} net_clock;

void amble_clock_take_snapshot(net_clock *clock, const net_timing *timing, uint32_t tick);
void amble_clock_take_echo(net_clock *clock, const net_timing *timing, double sent_at,
                           uint32_t arrival_tick);

/* It never passes `limit`, and never runs backwards. */
void amble_clock_advance(net_clock *clock, const net_timing *timing, double ticks, double limit);

#endif
