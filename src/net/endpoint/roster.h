/* Who is who: records by network id and by handle. */
#ifndef AMBLE_NET_ENDPOINT_ROSTER_H
#define AMBLE_NET_ENDPOINT_ROSTER_H

#include "amble/net.h"
#include "base/memory.h"

/* The first field of each end's record of a character or body. */
typedef struct net_member {
    uint32_t id;
    uint32_t index, generation; /* its handle in the world */
} net_member;

/* Characters and bodies have their ids apart. A key names either, and characters sort first. */
#define BODY_KEY (AMBLE_NET_MAX_ID + 1U)

static inline bool key_is_body(uint32_t key) {
    return key >= BODY_KEY;
}

static inline uint32_t key_id(uint32_t key) {
    return key % BODY_KEY;
}

typedef struct roster {
    LIST_OF(net_member *) by_id;    /* sorted */
    LIST_OF(net_member *) by_index; /* of the handle; null where there is none */
} roster;

/* Its place in `by_id`, or NO_INDEX. */
uint32_t amble_roster_find_position(const roster *list, uint32_t id);

net_member *amble_roster_find(const roster *list, uint32_t id);
net_member *amble_roster_find_handle(const roster *list, uint32_t index, uint32_t generation);

/* Allocates a zeroed record of `size` bytes that starts with `member`. Null if memory runs out. */
void *amble_roster_add(roster *list, allocator *memory, net_member member, size_t size);
void amble_roster_remove(roster *list, allocator *memory, net_member *member);
void amble_roster_free(roster *list, allocator *memory);

static inline amble_result check_new_id(const roster *list, uint32_t id) {
    bool usable = id >= 1 && id <= AMBLE_NET_MAX_ID && !amble_roster_find(list, id);
    return usable ? AMBLE_OK : AMBLE_ERROR_VALUE_OUT_OF_RANGE;
}

static inline amble_result check_new_handle(const roster *list, net_member member) {
    bool taken = amble_roster_find_handle(list, member.index, member.generation) != NULL;
    return taken ? AMBLE_ERROR_VALUE_OUT_OF_RANGE : AMBLE_OK;
}

#endif
