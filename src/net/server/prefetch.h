/* On a big server nothing is still in cache from the last tick, so each loop asks for the memory of
 * those to come. */
#ifndef AMBLE_NET_SERVER_PREFETCH_H
#define AMBLE_NET_SERVER_PREFETCH_H

#include "net/server/records.h"

enum { PLAYERS_IN_CACHE = 128 };

ALWAYS_INLINE bool outgrows_cache(const amble_net_server *server) {
    return server->end.characters.by_id.count > PLAYERS_IN_CACHE;
}

/* Before a tick's work on character `i`. A record says where the rest is, so it is asked for a turn
 * sooner. */
ALWAYS_INLINE void prefetch_for_tick(const amble_net_server *server, uint32_t i) {
    const endpoint *end = &server->end;
    if (!outgrows_cache(server) || i + 2 >= end->characters.by_id.count) {
        return;
    }
    const server_character *later = server_character_at(server, i + 2);
    prefetch(later);
    prefetch(&later->inputs);

    const server_character *next = server_character_at(server, i + 1);
    prefetch_bytes(&next->center,
                   offsetof(server_character, state.state) - offsetof(server_character, center));
    prefetch(&next->state.belongings.traits.signature);
    const character *self = endpoint_character(end, &next->member);
    prefetch_bytes(self, offsetof(character, state.contacts));
    if (next->owner != 0) {
        prefetch_bytes(&next->inputs[end->tick % end->timing.input_slots], sizeof(input_slot));
    }
}

/* Before a packet is read: the slots of the commands that it may hold. */
ALWAYS_INLINE void prefetch_for_input(const amble_net_server *server, const server_peer *peer,
                                      uint32_t tick, uint32_t command_count) {
    const server_character *own = peer->first_owned;
    if (!outgrows_cache(server) || !own) {
        return;
    }
    prefetch(own);
    prefetch(&own->next_owner);
    prefetch(&own->state);
    for (uint32_t age = 0; age < command_count; age++) {
        prefetch_bytes(&own->inputs[(tick - age) % server->end.timing.input_slots],
                       sizeof(input_slot));
    }
}

/* Before the packet of the client before this one is written. */
ALWAYS_INLINE void prefetch_for_packet(const amble_net_server *server, const server_peer *peer) {
    if (outgrows_cache(server) && peer->packet_due) {
        prefetch_bytes(peer->interests.items, peer->interests.count * sizeof(interest));
    }
}

#endif
