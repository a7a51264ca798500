/* Finds the triangles that a capsule might meet, and hands them to a visitor in their own frame. */
#ifndef AMBLE_COLLISION_SEARCH_H
#define AMBLE_COLLISION_SEARCH_H

#include "collision/scope.h"

void amble_search(const search_scope *search, probe *query);
void amble_search_remember(const search_scope *search, const bounds *box);
void amble_search_characters(const search_scope *search, probe *query);

/* Visits one body at this pose, if the search may meet it. */
void amble_search_body(const search_scope *search, probe *query, uint32_t index,
                       const amble_pose *pose);

typedef void (*visit_body_fn)(void *context, uint32_t index);

/* Visits, in no fixed order, the bodies that the search may meet and whose way in the latest step
 * overlaps the box. */
void amble_search_bodies(const search_scope *search, const bounds *box, visit_body_fn visit,
                         void *context);

ALWAYS_INLINE bool float_box_contains(const float_box *outer, const float_box *inner) {
    return outer->min[0] <= inner->min[0] && inner->max[0] <= outer->max[0] &&
           outer->min[2] <= inner->min[2] && inner->max[2] <= outer->max[2] &&
           outer->min[1] <= inner->min[1] && inner->max[1] <= outer->max[1];
}

ALWAYS_INLINE void view_cut(piece_view *view, const local_cache *cache, const mesh_cut *cut) {
    bool gathered = cut->block_count != NO_INDEX;
    view->set.blocks = gathered ? cache->gathered : view->shape->as.mesh.blocks;
    view->set.nodes = gathered ? NULL : view->shape->as.mesh.nodes;
    view->set.clusters = cut->clusters;
    view->set.count = gathered ? cut->block_count : cut->count;
}

/* Makes the cache's bodies cover the box. */
ALWAYS_INLINE void search_cover(const search_scope *search, const bounds *box) {
    local_cache *cache = search->cache;
    if (cache->revision != search->world->revision || !bounds_contain(&cache->box, box)) {
        amble_search_remember(search, box);
    } else if (cache->mover_revision != search->world->mover_revision) {
        amble_local_cache_fill_movers(cache, search->world);
    }
}

/* Whether one fixed mesh is all that this search could meet nearby, which is the usual case. */
ALWAYS_INLINE bool search_is_lone(const search_scope *search) {
    const local_cache *cache = search->cache;
    return cache && cache->lone.shape && cache->revision == search->world->revision &&
           cache->mover_revision == search->world->mover_revision &&
           search->only_body == NO_COLLIDER && search->flags == SEARCH_SOLIDS &&
           search->mask == cache->lone.mask && !search->filter && !search->exceptions;
}

/* If the probe is within such a mesh's cut, gives the one view that amble_search would visit. */
ALWAYS_INLINE bool view_lone_mesh(const search_scope *search, const probe *query,
                                  piece_view *view) {
    const local_cache *cache = search->cache;
    if (!search_is_lone(search)) {
        return false;
    }
    view_piece(view, query, cache->lone.shape, &cache->lone.at, VEC3_ZERO);
    view_cut(view, cache, &cache->cuts[0]);
    return float_box_contains(&cache->lone.box, &view->capsule.box);
}

#endif
