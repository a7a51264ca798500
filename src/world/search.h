/* Finds the triangles that a capsule might meet, and hands them to a visitor in their own frame. */
#ifndef AMBLE_WORLD_SEARCH_H
#define AMBLE_WORLD_SEARCH_H

#include "geometry/segment.h"
#include "world/surroundings.h"

/* A party is a body's index, or this bit and the index of a capsule that is not a body. */
#define PARTY_CAPSULE 0x80000000u
#define NO_PARTY NO_INDEX

enum {
    SEARCH_SOLIDS = 1,
    SEARCH_SENSORS = 2,
    SEARCH_SKIP_MOVERS = 4, /* those that travelled in the latest step */
    SEARCH_SKIP_CAPSULES = 8
};

/* For this search, a dynamic body is where it is about to be put back to. */
typedef struct body_shift {
    vec3 shift;
    uint32_t party;
} body_shift;

struct probe;

/* Who is searching, and what they may meet. */
typedef struct search {
    const amble_world *world;
    surroundings *near; /* may be null */
    vec3 ahead;
    uint64_t mask;
    uint32_t flags;
    uint32_t only_party, skip_party; /* NO_PARTY for neither */
    uint32_t shift_count;
    const body_shift *shifts;
    /* Calls amble_search_capsule for each other capsule in the probe's box. May be null. */
    void (*find_capsules)(const struct search *, struct probe *);
    uint32_t own_party;
    amble_filter_fn filter;
    void *filter_context;
    const vec3 *asker_foot, *asker_up;
    amble_character_id asker;
    uint64_t asker_user_data;
} search;

/* A shape's place in the world, and how hits on it are labelled. */
typedef struct placement {
    amble_pose pose;
    bool turned;
    uint32_t party;
    uint32_t piece; /* NO_INDEX: the triangle's id */
    uint32_t material;
} placement;

/* Some triangles, with the probe in their frame. */
typedef struct piece_view {
    local_capsule capsule;
    block_set set;
    const placement *at;
    const shape *shape;
    const emitted_frame *frames; /* a source's, by block */
    vec3 center, axis, motion;
} piece_view;

typedef struct probe {
    capsule_shape capsule;
    vec3 motion;
    bounds box;
    gap_limits limits;
    float least_approach, face_lead;
    const kernels *lanes;
    void (*visit)(struct probe *, const piece_view *);
} probe;

ALWAYS_INLINE vec3 placed_direction(const placement *at, vec3 local) {
    return at->turned ? quat_rotate(at->pose.rotation, local) : local;
}

void amble_search(const search *how, probe *query);
void amble_search_capsule(probe *query, const capsule_shape *capsule, uint32_t party);

/* The bodies from index `first` on whose boxes overlap and that the search may meet, in order.
 * With `movers`, only those that travelled, by the box of their whole way. Returns the count. */
uint32_t amble_search_bodies(const search *how, const bounds *box, bool movers, uint32_t first,
                             uint32_t *bodies, uint32_t capacity);

/* For the visitors of each kind of shape. */
void amble_search_shape(const search *how, probe *query, const shape *geometry,
                        const placement *at);
void amble_search_source(const search *how, probe *query, const shape *geometry,
                         const placement *at);
placement amble_placement_child(const placement *parent, const amble_pose *pose, uint32_t piece);

/* Puts the probe in the frame of triangles whose floats start at `origin`. Returns its box there.
 */
ALWAYS_INLINE bounds view_piece(piece_view *view, const probe *query, const shape *geometry,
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
    double reach = query->capsule.radius + geometry->margin;
    bounds box = bounds_sweep(
        bounds_of_capsule(center, axis, query->capsule.half_length, reach + query->limits.skin),
        motion);

    local_capsule *capsule = &view->capsule;
    vec3_to_floats(box.min, capsule->box.min);
    vec3_to_floats(box.max, capsule->box.max);
    vec3_to_floats(center, capsule->center);
    vec3_to_floats(vec3_sub(center, vec3_from_floats(capsule->center)), capsule->center_rest);
    vec3_to_floats(axis, capsule->axis);
    vec3_to_floats(motion, capsule->motion);
    capsule->half_length = (float)query->capsule.half_length;
    capsule->reach = (float)reach;
    capsule->front_span = geometry->sides == SIDES_SOLID ? 1.0f : 0.0f;
    capsule->front_bias = geometry->sides == SIDES_BOTH ? NOWHERE : 0.0f;
    capsule->least_approach = query->least_approach;
    capsule->face_lead = query->face_lead;
    capsule->limits = query->limits;
    view->at = at;
    view->shape = geometry;
    view->frames = NULL;
    view->center = center;
    view->axis = axis;
    view->motion = motion;
    return box;
}

#endif
