#include "net/server/delivery.h"

bool amble_delivery_confirmed(delivery *sent, const server_peer *peer) {
    if (!sent->confirmed && sent->first_tick != 0 && peer->acknowledged_tick >= sent->first_tick) {
        uint32_t oldest = peer->acknowledged_tick - sent->first_tick;
        uint32_t newest = peer->acknowledged_tick > sent->last_tick
                              ? peer->acknowledged_tick - sent->last_tick
                              : 0;
        uint64_t bits =
            peer->acknowledged_bits & (oldest < 63 ? ((uint64_t)2 << oldest) - 1 : UINT64_MAX);
        sent->confirmed = newest < 64 && bits >> newest != 0;
    }
    return sent->confirmed;
}

bool amble_delivery_needed(delivery *sent, const server_peer *peer, uint32_t version) {
    if (sent->version != version) {
        *sent = (delivery){.version = version};
    }
    return !amble_delivery_confirmed(sent, peer);
}

/* A run that was broken stays as it is until the client has spoken of a later packet. */
void amble_delivery_note_sent(delivery *sent, const server_peer *peer, uint32_t tick) {
    if (sent->first_tick == 0 || peer->acknowledged_tick > sent->last_tick) {
        sent->first_tick = sent->last_tick = tick;
    } else if (sent->last_tick == peer->packet_tick) {
        sent->last_tick = tick;
    }
}
