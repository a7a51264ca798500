/* Gathers the triangles of placed shapes into a frame.
 *
 * A gathered float depends only on its triangle, its body's pose and the frame. The frame follows
 * from the body and the search alone, so it cannot matter what was gathered when. */
#ifndef AMBLE_COLLISION_GATHER_H
#define AMBLE_COLLISION_GATHER_H

#include "collision/pieces.h"

/* Adding and taking away this much rounds to the grid. */
#define FRAME_ROUNDER (0x1.8p52 * FRAME_CELL)

ALWAYS_INLINE vec3 nearest_frame_origin(vec3 point) {
    return vec3_sub(vec3_add(point, vec3_splat(FRAME_ROUNDER)), vec3_splat(FRAME_ROUNDER));
}

/* The asker's foot, so that all the sweeps of a tick share a frame, unless that is far off. */
ALWAYS_INLINE vec3 frame_anchor(const search_scope *search, vec3 center) {
    return vec3_largest(vec3_sub(center, *search->asker_foot)) < FRAME_CELL ? *search->asker_foot
                                                                            : center;
}

ALWAYS_INLINE triangle_frame world_frame(const search_scope *search, vec3 center) {
    return (triangle_frame){NULL, NULL, nearest_frame_origin(frame_anchor(search, center))};
}

/* A quick way to know that the world's frame has this origin. */
ALWAYS_INLINE bool is_well_in_cell(const search_scope *search, vec3 center, vec3 origin) {
    return max_of(vec3_largest(vec3_sub(*search->asker_foot, origin)),
                  vec3_largest(vec3_sub(center, origin))) < 0.5 * FRAME_CELL;
}

/* For a large body's own frame. `in_base` is the centre there. */
ALWAYS_INLINE vec3 origin_in_body(const search_scope *search, const triangle_frame *frame,
                                  vec3 center, vec3 in_base) {
    vec3 origin = nearest_frame_origin(in_base);
    /* However the body is turned, the foot is then in the same cell. */
    bool is_well_in = vec3_largest(vec3_sub(in_base, origin)) +
                          2.0 * vec3_largest(vec3_sub(center, *search->asker_foot)) <
                      0.49 * FRAME_CELL;
    return is_well_in ? origin
                      : nearest_frame_origin(point_in_base(frame, frame_anchor(search, center)));
}

/* A body that moves keeps its own frame. So does a large one that is turned, since turning its
 * floats would lose too much, and any that a query meets, since a query has no cache. */
ALWAYS_INLINE bool keeps_own_frame(const search_scope *search, const body_object *body) {
    return body->travelled || (body->large && body->turned) || AMBLE_IS_NULL(search->asker);
}

/* Where a body's shape lies in a frame: its own, or the world's. */
ALWAYS_INLINE placement place_body(const triangle_frame *frame, const body_object *body,
                                   uint32_t index) {
    return (placement){frame->base ? (amble_pose){VEC3_ZERO, QUAT_IDENTITY} : body->pose,
                       !frame->base && body->turned,
                       {index, 0, NO_INDEX},
                       body->material};
}

void amble_gather_piece(const piece_search *walk, const piece *part, gathering *into);

/* Sees that the cache's group holds the fixed bodies that the search may meet, in the frame for a
 * query at `center`. The rest become loose. */
void amble_gather_fixed_bodies(const search_scope *search, const vec3 *center);

void amble_gather_moving_body(const search_scope *search, uint32_t index,
                              const triangle_frame *frame, const bounds *box);

/* The cache's group for a body in its own frame, if it has room for that. `box` is in the base. */
ALWAYS_INLINE const cached_group *find_body_group(const search_scope *search, uint32_t index,
                                                  const triangle_frame *frame, const bounds *box) {
    const body_object *body = &search->world->bodies[index];
    local_cache *cache = search->cache;
    body_group *kept = &cache->moving;
    bool known = kept->body == index && kept->shape_serial == body->shape->serial;
    if (!known && kept->group.current && cache->fill_count - kept->last_used <= 1) {
        return NULL;
    }
    kept->last_used = cache->fill_count;
    if (!known || !kept->group.current || !bounds_contain(&kept->box, box) ||
        !vec3_equal(kept->group.origin, frame->origin) || kept->material != body->material ||
        (body->shape->holds_source && kept->source_revision != search->world->source_revision)) {
        amble_gather_moving_body(search, index, frame, box);
    }
    return kept->overflowed ? NULL : &kept->group;
}

#endif
