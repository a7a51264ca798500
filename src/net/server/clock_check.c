#include "net/server/clock_check.h"

#define LIMIT_TIME 0.25 /* s of snapshots that carry a limit */

/* The weights of a new packet. */
#define LEAD_SMOOTHING 0.125
#define JITTER_SMOOTHING 0.03125
#define USUAL_JITTER 0.016   /* s of change in the lead from one packet to the next */
#define JITTER_ALLOWANCE 8.0 /* times whatever exceeds that */

/* On a ragged link a client leads by more. */
static double allowed_lead(const endpoint *end, const lead_watch *watch) {
    const net_timing *timing = &end->timing;
    double doubt =
        JITTER_ALLOWANCE * max_of(watch->jitter - max_of(USUAL_JITTER * timing->rate, 1.0), 0.0);
    return timing->command_margin + timing->command_interval + 1.0 + doubt +
           end->def.clock_tolerance * timing->rate;
}

bool amble_clock_runs_fast(const endpoint *end, server_peer *peer, uint32_t snapshot_tick) {
    const net_timing *timing = &end->timing;
    lead_watch *watch = &peer->watch;
    double lead = (double)peer->newest_tick - end->tick;
    watch->jitter += (fabs(lead - watch->latest) - watch->jitter) * JITTER_SMOOTHING;
    watch->mean += (lead - watch->mean) * LEAD_SMOOTHING;
    watch->latest = lead;

    if (snapshot_tick <= watch->last_tick) {
        bool disobeys = watch->limit != 0 && snapshot_tick >= watch->first_tick &&
                        peer->newest_tick - snapshot_tick > watch->limit;
        watch->limit = disobeys ? 0 : watch->limit;
        return disobeys;
    }
    double allowed = allowed_lead(end, watch);
    if (min_of(lead, watch->mean) > allowed) {
        double trip = max_of(end->tick - snapshot_tick, peer->stats.round_trip * timing->rate);
        watch->limit = (uint32_t)min_of(ceil(trip + allowed), UINT16_MAX);
        watch->first_tick = end->tick + 1;
        watch->last_tick = end->tick + ticks_in(timing, LIMIT_TIME) + timing->snapshot_interval;
    }
    return false;
}

uint32_t amble_clock_run_limit(const endpoint *end, const server_peer *peer) {
    return end->tick >= peer->watch.first_tick && end->tick <= peer->watch.last_tick
               ? peer->watch.limit
               : 0;
}
