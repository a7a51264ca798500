/* Finds the triangles that a capsule might meet, and hands them to a visitor in their frame. */
#ifndef AMBLE_COLLISION_SEARCH_H
#define AMBLE_COLLISION_SEARCH_H

#include "collision/probe.h"

void amble_search_characters(const search_scope *search, probe *query);

/* Visits one body at this pose, if the search may meet it. */
void amble_search_body(const search_scope *search, probe *query, uint32_t index,
                       const amble_pose *pose);

typedef void (*visit_body_fn)(void *context, uint32_t index);

/* Visits, in no fixed order, the bodies that the search may meet and whose way in the latest step
 * overlaps the box. */
void amble_search_bodies(const search_scope *search, const bounds *box, visit_body_fn visit,
                         void *context);

/* The slow parts of what follows. */
void amble_search_refresh(const search_scope *search, const bounds *box);
void amble_search_ask_filters(const search_scope *search);
void amble_search_listed(const search_scope *search, probe *query, uint64_t bodies);
void amble_search_uncached(const search_scope *search, probe *query);

/* Makes the cache's bodies cover the box. */
ALWAYS_INLINE void search_cover(const search_scope *search, const bounds *box) {
    const local_cache *cache = search->cache;
    if (cache->revision != search->world->revision ||
        cache->mover_revision != search->world->mover_revision ||
        !bounds_contain(&cache->box, box)) {
        amble_search_refresh(search, box);
    }
}

ALWAYS_INLINE bool search_is_filtered(const search_scope *search) {
    return search->filter || (search->cache->kinds & NEAR_FILTER);
}

/* Visits the cache's fixed bodies together, and then the loose ones. */
ALWAYS_INLINE void search_with(const search_scope *search, probe *query,
                               void (*visit)(probe *, const frame_view *)) {
    local_cache *cache = search->cache;
    if (!cache || search->only_body != NO_COLLIDER || search->exceptions ||
        search->flags != SEARCH_SOLIDS) {
        amble_search_uncached(search, query);
        return;
    }
    search_cover(search, &query->box);
    if (cache->kinds & NEAR_TOO_MANY) {
        amble_search_uncached(search, query);
        return;
    }
    if (search_is_filtered(search) || cache->refused) {
        amble_search_ask_filters(search);
    }
    if (!cache->fixed.current || cache->mask != search->mask ||
        !is_well_in_cell(search, query->capsule.center, cache->fixed.origin)) {
        amble_gather_fixed_bodies(search, &query->capsule.center);
    }
    const triangle_frame frame = {NULL, NULL, cache->fixed.origin};
    uint64_t loose = cache->loose;
    if (query->visit_solid && cache->fixed.has_solids) {
        loose = (UINT64_C(1) << cache->count) - 1;
    } else if (cache->fixed.set.count > 0) {
        frame_view view;
        view_from(&view, query, &frame);
        view.set = &cache->fixed.set;
        view.open = &cache->open;
        visit(query, &view);
    }
    if (loose) {
        amble_search_listed(search, query, loose & ~cache->refused);
    }
}

void amble_search(const search_scope *search, probe *query);

#endif
