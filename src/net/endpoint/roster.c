#include "net/endpoint/roster.h"

#include <string.h>

/* Where the id is, or would go. */
static uint32_t position_of(const roster *list, uint32_t id) {
    uint32_t low = 0;
    uint32_t high = list->by_id.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (list->by_id.items[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t amble_roster_find_position(const roster *list, uint32_t id) {
    uint32_t at = position_of(list, id);
    return at < list->by_id.count && list->by_id.items[at]->id == id ? at : NO_INDEX;
}

net_member *amble_roster_find(const roster *list, uint32_t id) {
    uint32_t at = amble_roster_find_position(list, id);
    return at == NO_INDEX ? NULL : list->by_id.items[at];
}

net_member *amble_roster_find_handle(const roster *list, uint32_t index, uint32_t generation) {
    net_member *member = index < list->by_index.count ? list->by_index.items[index] : NULL;
    return member && member->generation == generation ? member : NULL;
}

static bool reserve(allocator *memory, net_member ***items, uint32_t *capacity, uint32_t needed) {
    return needed <= *capacity ||
           amble_memory_reserve(memory, items, capacity, needed, sizeof(void *));
}

void *amble_roster_add(roster *list, allocator *memory, net_member member, size_t size) {
    if (!reserve(memory, &list->by_id.items, &list->by_id.capacity, list->by_id.count + 1) ||
        !reserve(memory, &list->by_index.items, &list->by_index.capacity, member.index + 1)) {
        return NULL;
    }
    net_member *added = amble_memory_allocate(memory, 1, size);
    if (!added) {
        return NULL;
    }
    *added = member;
    uint32_t at = position_of(list, member.id);
    net_member **place = &list->by_id.items[at];
    memmove(place + 1, place, (list->by_id.count++ - at) * sizeof(void *));
    *place = added;
    while (list->by_index.count <= member.index) {
        list->by_index.items[list->by_index.count++] = NULL;
    }
    list->by_index.items[member.index] = added;
    return added;
}

void amble_roster_remove(roster *list, allocator *memory, net_member *member) {
    uint32_t at = position_of(list, member->id);
    net_member **place = &list->by_id.items[at];
    memmove(place, place + 1, (--list->by_id.count - at) * sizeof(void *));
    if (list->by_index.items[member->index] == member) {
        list->by_index.items[member->index] = NULL;
    }
    amble_memory_free(memory, member);
}

void amble_roster_free(roster *list, allocator *memory) {
    for (uint32_t i = 0; i < list->by_id.count; i++) {
        amble_memory_free(memory, list->by_id.items[i]);
    }
    amble_memory_free(memory, list->by_id.items);
    amble_memory_free(memory, list->by_index.items);
}
