/* Who is searching, and what they may meet. */
#ifndef AMBLE_COLLISION_SCOPE_H
#define AMBLE_COLLISION_SCOPE_H

#include "collision/collider.h"
#include "collision/local_cache.h"

enum { SEARCH_SOLIDS = 1, SEARCH_SENSORS = 2, SEARCH_CHARACTERS = 4, SEARCH_UNFILTERED = 8 };

/* For one search, a collider is left out, or is a body that is about to be put back by `shift`. */
typedef struct collider_exception {
    vec3 shift;
    uint32_t collider;
    bool ignored;
} collider_exception;

enum { MAX_EXCEPTIONS = 8 };

typedef struct exception_list {
    uint32_t count;
    collider_exception items[MAX_EXCEPTIONS];
} exception_list;

/* Nobody changes one: a narrower search is a copy. */
typedef struct search_scope {
    const amble_world *world;
    local_cache *cache;       /* may be null */
    amble_counters *counters; /* may be null */
    const vec3 *velocity;     /* of the asker, so that caches are filled ahead of it; may be null */
    uint64_t mask;
    uint32_t flags;
    uint32_t only_body; /* or NO_COLLIDER */
    const exception_list *exceptions;
    amble_filter_fn filter;
    void *filter_context;
    const vec3 *asker_foot, *asker_up;
    double asker_radius, asker_height;
    amble_character_id asker;
    uint64_t asker_user_data;
    const struct tick_memo *asker_memo; /* may be null */
} search_scope;

#define COUNT_WORK(search, counter)                                                                \
    ((search)->counters ? (void)(search)->counters->counter++ : (void)0)

/* Null if there is none. */
ALWAYS_INLINE const collider_exception *find_exception(const exception_list *list,
                                                       uint32_t collider) {
    for (uint32_t i = 0; list && i < list->count; i++) {
        if (list->items[i].collider == collider) {
            return &list->items[i];
        }
    }
    return NULL;
}

/* The collider's exception, which is added if it has none. Null if the list is full. */
static inline collider_exception *claim_exception(exception_list *list, uint32_t collider) {
    const collider_exception *known = find_exception(list, collider);
    if (known || list->count == MAX_EXCEPTIONS) {
        return known ? &list->items[known - list->items] : NULL;
    }
    list->items[list->count] = (collider_exception){.collider = collider};
    return &list->items[list->count++];
}

/* False if the list is full. */
static inline bool ignore_collider(exception_list *list, uint32_t collider) {
    collider_exception *exception = claim_exception(list, collider);
    if (exception) {
        exception->ignored = true;
    }
    return exception != NULL;
}

/* The same search, with a copy of its exceptions that the caller may add to. */
static inline search_scope search_with_exceptions(const search_scope *search,
                                                  exception_list *copy) {
    search_scope narrower = *search;
    *copy = search->exceptions ? *search->exceptions : (exception_list){0};
    narrower.exceptions = copy;
    return narrower;
}

ALWAYS_INLINE search_scope search_only(const search_scope *search, uint32_t body) {
    search_scope narrower = *search;
    narrower.only_body = body;
    return narrower;
}

/* The box for a cache to remember, in the frame of `pose` or else the world's: the query's and the
 * asker's own, with room for where it is going. */
bounds amble_box_to_remember(const search_scope *search, bounds query_box, const amble_pose *pose);

/* Asks the search's filter and the body's, and applies the rule for one-way bodies. */
bool amble_filters_allow(const search_scope *search, uint32_t index);

ALWAYS_INLINE bool has_kind_and_layer(const search_scope *search, const body_object *body) {
    return (body->layers & search->mask) &&
           (search->flags & (body->sensor ? SEARCH_SENSORS : SEARCH_SOLIDS));
}

ALWAYS_INLINE bool may_meet(const search_scope *search, uint32_t index) {
    const body_object *body = &search->world->bodies[index];
    return has_kind_and_layer(search, body) &&
           ((!search->filter && !body->is_filtered) || amble_filters_allow(search, index));
}

#endif
