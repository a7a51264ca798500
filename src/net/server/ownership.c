#include "net/server/ownership.h"

former_character *amble_ownership_find_former(const server_peer *peer, uint32_t id) {
    for (uint32_t i = 0; i < peer->former.count; i++) {
        if (peer->former.items[i].id == id) {
            return &peer->former.items[i];
        }
    }
    return NULL;
}

static former_character *remember(amble_net_server *server, const server_character *subject) {
    server_peer *peer = owner_of(server, subject);
    former_character *record = amble_ownership_find_former(peer, subject->member.id);
    record = record ? record : LIST_APPEND(server->end.memory, peer->former);
    if (record) {
        *record = (former_character){.id = subject->member.id,
                                     .named_tick = server->end.tick,
                                     .epoch = subject->state.epoch};
    }
    return record;
}

bool amble_ownership_prepare_loss(amble_net_server *server, const server_character *subject) {
    return subject->owner == 0 || remember(server, subject);
}

static server_character **place_among_owned(server_peer *peer, uint32_t id) {
    server_character **link = &peer->first_owned;
    while (*link && (*link)->member.id < id) {
        link = &(*link)->next_owned;
    }
    return link;
}

/* Without memory to remember a loss it still goes ahead, and costs that client some packets. */
void amble_ownership_transfer(amble_net_server *server, server_character *subject, uint32_t owner) {
    server->roster_version++;
    if (subject->owner != 0) {
        *place_among_owned(owner_of(server, subject), subject->member.id) = subject->next_owned;
        former_character *lost = remember(server, subject);
        if (lost) {
            lost->owes_release = true;
        }
    }
    subject->owner = owner;
    if (owner != 0) {
        server_peer *peer = owner_of(server, subject);
        server_character **link = place_among_owned(peer, subject->member.id);
        subject->next_owned = *link;
        *link = subject;
        former_character *regained = amble_ownership_find_former(peer, subject->member.id);
        if (regained) {
            *regained = peer->former.items[--peer->former.count];
        }
    }
}

void amble_ownership_end(amble_net_server *server, server_character *subject) {
    amble_ownership_transfer(server, subject, 0);
    for (uint32_t i = 0; i < server->end.def.max_clients; i++) {
        former_character *record =
            amble_ownership_find_former(&server->peers[i], subject->member.id);
        if (record) {
            *record = (former_character){
                .id = record->id, .named_tick = server->end.tick, .epoch = subject->state.epoch};
        }
    }
}

/* Epochs count on, so that a report about the old character is never taken for the new one's. */
void amble_ownership_begin(amble_net_server *server, server_character *subject) {
    for (uint32_t i = 0; i < server->end.def.max_clients; i++) {
        former_character *record =
            amble_ownership_find_former(&server->peers[i], subject->member.id);
        if (record) {
            subject->state.epoch = record->epoch;
            record->owes_release = true;
        }
    }
}

void amble_ownership_expire(const endpoint *end, server_peer *peer) {
    for (uint32_t i = peer->former.count; i > 0; i--) {
        former_character *record = &peer->former.items[i - 1];
        if (!record->owes_release && end->tick - record->named_tick > end->timing.history) {
            *record = peer->former.items[--peer->former.count];
        }
    }
}
