#include "support/event_list.h"

#include "support/array.h"

/* qsort is not stable, so each event carries its place in the world's list. */
typedef struct numbered_event {
    amble_event event;
    uint32_t number;
} numbered_event;

static int compare_events(const void *first, const void *second) {
    const numbered_event *a = first;
    const numbered_event *b = second;
    if (a->event.character.index != b->event.character.index) {
        return a->event.character.index < b->event.character.index ? -1 : 1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

static bool is_grouped(const event_list *list) {
    for (uint32_t i = 1; i < list->count; i++) {
        if (list->items[i].character.index < list->items[i - 1].character.index) {
            return false;
        }
    }
    return true;
}

static bool group_by_character(event_list *list, problem *error) {
    numbered_event *sorted = array_create(list->count, sizeof *sorted);
    if (!sorted) {
        return OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        sorted[i] = (numbered_event){list->items[i], i};
    }
    qsort(sorted, list->count, sizeof *sorted, compare_events);
    for (uint32_t i = 0; i < list->count; i++) {
        list->items[i] = sorted[i].event;
    }
    free(sorted);
    return true;
}

bool event_list_read(event_list *list, const amble_world *world, problem *error) {
    uint32_t count = 0;
    list->count = 0;
    if (!problem_check(error, amble_world_get_events(world, NULL, sizeof(amble_event), 0, &count),
                       NULL)) {
        return false;
    }
    amble_event *items = array_reserve(list->items, &list->capacity, count, sizeof *items);
    if (!items) {
        return OUT_OF_MEMORY(error);
    }
    list->items = items;
    const amble_result result =
        amble_world_get_events(world, items, sizeof *items, count, &list->count);
    return problem_check(error, result, NULL) &&
           (is_grouped(list) || group_by_character(list, error));
}

event_span event_list_find(const event_list *list, amble_character_id character) {
    uint32_t first = 0;
    for (uint32_t high = list->count; first < high;) {
        const uint32_t middle = first + (high - first) / 2;
        if (list->items[middle].character.index < character.index) {
            first = middle + 1;
        } else {
            high = middle;
        }
    }
    uint32_t end = first;
    while (end < list->count && list->items[end].character.index == character.index) {
        end++;
    }
    return (event_span){end > first ? list->items + first : NULL, end - first};
}

bool event_span_has(event_span events, amble_event_type type) {
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].type == type) {
            return true;
        }
    }
    return false;
}

void event_list_free(event_list *list) {
    free(list->items);
    *list = (event_list){0};
}
