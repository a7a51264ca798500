#include "net/server/removed.h"

removed_character *amble_removed_find(const server_peer *peer, uint32_t id) {
    for (uint32_t i = 0; i < peer->removed.count; i++) {
        if (peer->removed.items[i].id == id) {
            return &peer->removed.items[i];
        }
    }
    return NULL;
}

/* Without memory the removal still succeeds, and costs that client some packets. */
void amble_removed_remember(amble_net_server *server, const server_character *subject) {
    const endpoint *end = &server->end;
    for (uint32_t client = 1; client <= end->def.max_clients; client++) {
        server_peer *peer = &server->peers[client - 1];
        if (peer->connected &&
            (subject->owner == client || subject->deliveries[client - 1].owes_release)) {
            removed_character *record = LIST_APPEND(end->memory, peer->removed);
            if (record) {
                *record = (removed_character){subject->member.id, end->tick, subject->state.epoch};
            }
        }
    }
}

/* Epochs count on, so that a report about the old character is never taken for the new one's. */
void amble_removed_replace(amble_net_server *server, server_character *subject) {
    for (uint32_t client = 1; client <= server->end.def.max_clients; client++) {
        server_peer *peer = &server->peers[client - 1];
        removed_character *record = amble_removed_find(peer, subject->member.id);
        if (record) {
            subject->state.epoch = record->epoch;
            subject->deliveries[client - 1].owes_release = subject->owner != client;
            *record = peer->removed.items[--peer->removed.count];
        }
    }
}

void amble_removed_expire(const endpoint *end, server_peer *peer) {
    for (uint32_t i = peer->removed.count; i > 0; i--) {
        if (end->tick - peer->removed.items[i - 1].named_tick > end->timing.history) {
            peer->removed.items[i - 1] = peer->removed.items[--peer->removed.count];
        }
    }
}
