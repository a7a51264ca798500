/* Finds the triangles that a capsule might meet, and hands them to a visitor in their own frame. */
#ifndef AMBLE_COLLISION_SEARCH_H
#define AMBLE_COLLISION_SEARCH_H

#include "collision/collider.h"
#include "collision/local_cache.h"
#include "geometry/segment.h"

enum { SEARCH_SOLIDS = 1, SEARCH_SENSORS = 2, SEARCH_CHARACTERS = 4 };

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

/* Who is searching, and what they may meet. Nobody changes one: a narrower search is a copy. */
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

/* Some triangles, with the probe in their frame. */
typedef struct piece_view {
    local_capsule capsule;
    block_set set;
    const placement *at;
    const shape *shape;
    const emitted_frame *frames; /* a source's, by block */
    vec3 center;
} piece_view;

typedef struct probe {
    capsule_shape capsule;
    vec3 motion;
    bounds box;
    gap_limits limits;
    float length, least_approach, rest_cosine; /* as in local_capsule */
    const kernels *lanes;
    void (*visit)(struct probe *, const piece_view *);
} probe;

ALWAYS_INLINE vec3 placed_direction(const placement *at, vec3 local) {
    return at->turned ? quat_rotate(at->pose.rotation, local) : local;
}

void amble_search(const search_scope *search, probe *query);
void amble_search_remember(const search_scope *search, const bounds *box);
void amble_search_characters(const search_scope *search, probe *query);

/* Visits one body at this pose, if the search may meet it. */
void amble_search_body(const search_scope *search, probe *query, uint32_t index,
                       const amble_pose *pose);

/* The bodies from index `first` on that the search may meet, in order, whose way in the latest
 * step overlaps the box. Returns the count. */
uint32_t amble_search_bodies(const search_scope *search, const bounds *box, uint32_t first,
                             uint32_t *bodies, uint32_t capacity);

/* For the visitors of each kind of shape. */
void amble_search_shape(const search_scope *search, probe *query, const shape *geometry,
                        const placement *at);
void amble_search_source(const search_scope *search, probe *query, const shape *geometry,
                         const placement *at);
placement amble_placement_child(const placement *parent, const amble_pose *pose, uint32_t piece);

ALWAYS_INLINE void view_along_axis(local_capsule *capsule, int i, double center, double axis,
                                   double motion, double half_length, double room) {
    double extent = fabs(axis) * half_length + room;
    capsule->center[i] = (float)center;
    capsule->center_rest[i] = (float)(center - (float)center);
    capsule->axis[i] = (float)axis;
    capsule->motion[i] = (float)motion;
    capsule->box.min[i] = (float)(min_of(center, center + motion) - extent);
    capsule->box.max[i] = (float)(max_of(center, center + motion) + extent);
}

/* Puts the probe in the frame of triangles whose floats start at `origin`. */
ALWAYS_INLINE void view_piece(piece_view *view, const probe *query, const shape *geometry,
                              const placement *at, vec3 origin) {
    vec3 center = vec3_sub(query->capsule.center, at->pose.position);
    vec3 axis = query->capsule.axis;
    vec3 motion = query->motion;
    if (at->turned) {
        center = quat_unrotate(at->pose.rotation, center);
        axis = quat_unrotate(at->pose.rotation, axis);
        motion = quat_unrotate(at->pose.rotation, motion);
    }
    center = vec3_sub(center, origin);
    local_capsule *capsule = &view->capsule;
    double half_length = query->capsule.half_length;
    double reach = query->capsule.radius + geometry->margin;
    double room = reach + (query->limits.skin + query->limits.tolerance);
    view_along_axis(capsule, 0, center.x, axis.x, motion.x, half_length, room);
    view_along_axis(capsule, 1, center.y, axis.y, motion.y, half_length, room);
    view_along_axis(capsule, 2, center.z, axis.z, motion.z, half_length, room);
    capsule->half_length = (float)half_length;
    capsule->reach = (float)reach;
    capsule->front_span = geometry->sides == SIDES_SOLID ? 1.0f : 0.0f;
    capsule->front_bias = geometry->sides == SIDES_BOTH ? NOWHERE : 0.0f;
    capsule->one_sided = geometry->sides == SIDES_FRONT;
    capsule->length = query->length;
    capsule->least_approach = query->least_approach;
    capsule->rest_cosine = query->rest_cosine;
    capsule->limits = query->limits;
    view->at = at;
    view->shape = geometry;
    view->frames = NULL;
    view->center = center;
}

ALWAYS_INLINE vec3 view_axis(const piece_view *view) {
    return vec3_from_floats(view->capsule.axis);
}

ALWAYS_INLINE vec3 local_direction(const placement *at, vec3 world) {
    return at->turned ? quat_unrotate(at->pose.rotation, world) : world;
}

ALWAYS_INLINE bounds probe_bounds(const probe *query, vec3 center, vec3 axis, vec3 motion) {
    double room = query->capsule.radius + query->limits.skin + query->limits.tolerance;
    return bounds_sweep(bounds_of_capsule(center, axis, query->capsule.half_length, room), motion);
}

/* The probe's box in a shape's frame. */
static inline bounds probe_local_bounds(const probe *query, const placement *at) {
    return probe_bounds(query, pose_to_local(&at->pose, query->capsule.center),
                        local_direction(at, query->capsule.axis),
                        local_direction(at, query->motion));
}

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

/* Filling a cache costs much the same anywhere, and a large one only costs among many triangles. */
static inline double look_ahead_time(const local_cache *cache) {
    bool open = cache && cache->cuts[0].shape_serial != 0 && cache->cuts[0].block_count <= 1;
    return open ? OPEN_LOOK_AHEAD_TIME : LOOK_AHEAD_TIME;
}

/* The box to remember: the query's and the asker's own, with room for where it is going. */
static inline bounds box_to_remember(const search_scope *search, bounds query_box,
                                     const placement *at) {
    vec3 foot = at ? pose_to_local(&at->pose, *search->asker_foot) : *search->asker_foot;
    vec3 up = at ? local_direction(at, *search->asker_up) : *search->asker_up;
    bounds own =
        bounds_of_capsule(vec3_add_scaled(foot, up, 0.5 * search->asker_height), up,
                          0.5 * search->asker_height - search->asker_radius, search->asker_radius);
    bounds near_query = bounds_grow(query_box, 2.0 * search->asker_height);
    bounds box = bounds_overlap(&near_query, &own) ? bounds_union(query_box, own) : query_box;
    box = bounds_sweep(bounds_grow(box, REMEMBERED_MARGIN), vec3_scale(up, -REMEMBERED_DEPTH));
    vec3 ahead = search->velocity
                     ? vec3_limit(vec3_scale(*search->velocity, look_ahead_time(search->cache)),
                                  LOOK_AHEAD_DISTANCE)
                     : VEC3_ZERO;
    return bounds_sweep(box, at ? local_direction(at, ahead) : ahead);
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
