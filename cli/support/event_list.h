/* One tick's events, grouped by character. */
#ifndef TOOL_EVENT_LIST_H
#define TOOL_EVENT_LIST_H

#include "amble/world.h"
#include "support/problem.h"

/* All zeros is an empty list. */
typedef struct event_list {
    amble_event *items; /* by character, and for each in the order raised */
    uint32_t count;
    size_t capacity;
} event_list;

typedef struct event_span {
    const amble_event *items;
    uint32_t count;
} event_span;

/* Replaces the list with the events since the world's latest step began. */
bool event_list_read(event_list *list, const amble_world *world, problem *error);
event_span event_list_find(const event_list *list, amble_character_id character);
bool event_span_has(event_span events, amble_event_type type);
void event_list_free(event_list *list);

#endif
