/* A simulated link: packets wait in a list until their time comes. */
#include <float.h>

#include "collision/world.h"
#include "net/wire/packet.h"

enum { MAX_PACKETS_IN_FLIGHT = 1 << 16 }; /* more are lost, as in a router's full queue */
#define MAX_LINK_DELAY 3600.0             /* s */

typedef struct queued_packet {
    double arrival; /* s */
    uint64_t number;
    size_t size;
    uint8_t bytes[AMBLE_NET_MAX_PACKET];
} queued_packet;

struct amble_net_link {
    allocator *memory;
    uint64_t random_state, sent_count;
    double delay, jitter, loss;
    LIST_OF(queued_packet) in_flight;
};

/* From 0 up to 1, by SplitMix64. */
static double next_chance(amble_net_link *link) {
    uint64_t mixed = link->random_state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111ebU;
    return (double)((mixed ^ mixed >> 31U) >> 11U) / 9007199254740992.0;
}

amble_result amble_net_link_create(amble_world *world, uint64_t seed, amble_net_link **link) {
    if (!world || !link) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    amble_net_link *made = amble_memory_allocate(world_memory(world), 1, sizeof *made);
    if (!made) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    made->memory = world_memory(world);
    made->random_state = seed;
    *link = made;
    return AMBLE_OK;
}

amble_result amble_net_link_destroy(amble_net_link *link) {
    if (link) {
        amble_memory_free(link->memory, link->in_flight.items);
        amble_memory_free(link->memory, link);
    }
    return AMBLE_OK;
}

amble_result amble_net_link_set_conditions(amble_net_link *link, double delay, double jitter,
                                           double loss) {
    if (!link) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(check_range(delay, 0.0, MAX_LINK_DELAY));
    RETURN_IF_FAILED(check_range(jitter, 0.0, MAX_LINK_DELAY));
    RETURN_IF_FAILED(check_range(loss, 0.0, 1.0));
    link->delay = delay;
    link->jitter = jitter;
    link->loss = loss;
    return AMBLE_OK;
}

amble_result amble_net_link_send(amble_net_link *link, double now, const void *packet,
                                 size_t size) {
    if (!link || (!packet && size > 0)) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(check_number(now, DBL_MAX));
    if (size > AMBLE_NET_MAX_PACKET) {
        return AMBLE_ERROR_LIMIT;
    }
    if (size == 0 || link->in_flight.count == MAX_PACKETS_IN_FLIGHT) {
        return AMBLE_OK;
    }
    if (!LIST_RESERVE(link->memory, link->in_flight, link->in_flight.count + 1)) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    if (next_chance(link) >= link->loss) {
        queued_packet *added = &link->in_flight.items[link->in_flight.count++];
        double swing = link->jitter * (2.0 * next_chance(link) - 1.0);
        added->arrival = now + max_of(link->delay + swing, 0.0);
        added->number = link->sent_count++;
        added->size = size;
        memcpy(added->bytes, packet, size);
    }
    return AMBLE_OK;
}

static bool arrives_before(const queued_packet *a, const queued_packet *b) {
    return a->arrival != b->arrival ? a->arrival < b->arrival : a->number < b->number;
}

amble_result amble_net_link_receive(amble_net_link *link, double now, void *packet, size_t capacity,
                                    size_t *size) {
    RETURN_IF_FAILED(check_packet_buffer(link, packet, capacity, size));
    RETURN_IF_FAILED(check_number(now, DBL_MAX));
    queued_packet *first = NULL;
    for (uint32_t i = 0; i < link->in_flight.count; i++) {
        queued_packet *candidate = &link->in_flight.items[i];
        if (candidate->arrival <= now && (!first || arrives_before(candidate, first))) {
            first = candidate;
        }
    }
    *size = first ? first->size : 0;
    if (first) {
        memcpy(packet, first->bytes, first->size);
        memmove(first, &link->in_flight.items[--link->in_flight.count], sizeof *first);
    }
    return AMBLE_OK;
}
