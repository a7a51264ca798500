#include "net/endpoint/stats.h"

#define ROUND_TRIP_SMOOTHING 0.1 /* the weight of a new sample */

amble_result amble_stats_copy(const amble_net_stats *from, amble_net_stats *to, size_t size) {
    RETURN_IF_FAILED(check_struct(to, size, SIZE_THROUGH(amble_net_stats, round_trip)));
    copy_struct(to, size, from, sizeof *from);
    return AMBLE_OK;
}

amble_result amble_stats_count_packet(amble_net_stats *stats, size_t size, amble_result result,
                                      bool forbidden) {
    stats->packets_received++;
    stats->bytes_received += size;
    if (result == AMBLE_ERROR_PACKET_REJECTED) {
        ++*(forbidden ? &stats->packets_forbidden : &stats->packets_stale);
    } else if (result == AMBLE_ERROR_CORRUPT_DATA || result == AMBLE_ERROR_NEWER_VERSION ||
               result == AMBLE_ERROR_OLDER_VERSION || result == AMBLE_ERROR_DECLARATION_MISMATCH) {
        stats->packets_malformed++;
    }
    return result;
}

void amble_stats_add_round_trip(amble_net_stats *stats, double seconds) {
    stats->round_trip +=
        (seconds - stats->round_trip) * (stats->round_trip == 0.0 ? 1.0 : ROUND_TRIP_SMOOTHING);
}

void amble_endpoint_report(const endpoint *end, amble_net_stats *stats, uint32_t id,
                           amble_net_reason reason, uint32_t tick) {
    if (reason == AMBLE_NET_REASON_SWITCH) {
        return;
    }
    stats->corrections++;
    stats->rejections += reason >= AMBLE_NET_REASON_CLOCK;
    if (end->def.on_correction) {
        end->world->activity = WORLD_CALLING_MOVER; /* it may only read the world */
        end->def.on_correction(end->def.context, id, reason, tick);
        end->world->activity = WORLD_IDLE;
    }
}
