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

void amble_server_forget_deliveries(amble_net_server *server, uint32_t client) {
    for (uint32_t i = 0; i < server->end.characters.by_id.count; i++) {
        character_delivery *sent = &server_character_at(server, i)->deliveries[client - 1];
        *sent = (character_delivery){.owes_release = sent->owes_release};
    }
    for (uint32_t i = 0; i < server->end.bodies.by_id.count; i++) {
        server_body_at(server, i)->deliveries[client - 1] = (delivery){0};
    }
}
