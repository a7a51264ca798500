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
    float rear, least_approach, face_lead, rest_cosine; /* as in local_capsule */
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

ALWAYS_INLINE void spread_to_floats(vec3 v, float out[4]) {
    const double wide[4] = {v.x, v.y, v.z, 0.0};
    for (int i = 0; i < 4; i++) {
        out[i] = (float)wide[i];
    }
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
    spread_to_floats(center, capsule->center);
    spread_to_floats(vec3_sub(center, vec3_from_floats(capsule->center)), capsule->center_rest);
    spread_to_floats(axis, capsule->axis);
    spread_to_floats(motion, capsule->motion);
    capsule->half_length = (float)query->capsule.half_length;
    capsule->reach = (float)(query->capsule.radius + geometry->margin);
    float room = capsule->reach + query->limits.skin + query->limits.tolerance;
    for (int i = 0; i < 4; i++) {
        /* The last term covers the rounding of these sums. */
        float extent = fabsf(capsule->axis[i]) * capsule->half_length + room +
                       fabsf(capsule->center[i]) * 4e-7f;
        float middle = capsule->center[i] + 0.5f * capsule->motion[i];
        extent += 0.500001f * fabsf(capsule->motion[i]);
        capsule->box.min[i] = middle - extent;
        capsule->box.max[i] = middle + extent;
    }
    capsule->front_span = geometry->sides == SIDES_SOLID ? 1.0f : 0.0f;
    capsule->front_bias = geometry->sides == SIDES_BOTH ? NOWHERE : 0.0f;
    capsule->one_sided = geometry->sides == SIDES_FRONT;
    capsule->rear = query->rear;
    capsule->least_approach = query->least_approach;
    capsule->face_lead = query->face_lead;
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

ALWAYS_INLINE block_set cut_blocks(const surroundings *near, const mesh_cut *cut,
                                   const baked_mesh *mesh) {
    return cut->block_count != NO_INDEX
               ? (block_set){.blocks = near->gathered, .count = cut->block_count}
               : (block_set){mesh->blocks, mesh->nodes, cut->clusters, cut->count};
}

/* The usual case needs no search: one fixed mesh is all that is near, and the probe is within its
 * cut. If so, this gives the one view that amble_search would have visited. */
ALWAYS_INLINE bool view_lone_mesh(const search *how, const probe *query, piece_view *view) {
    const surroundings *near = how->near;
    if (!near || !near->lone.shape || near->revision != how->world->revision ||
        near->mover_revision != how->world->mover_revision ||
        (how->only_party & how->skip_party) != NO_PARTY || how->flags != SEARCH_SOLIDS ||
        how->mask != near->lone.mask || how->filter || how->find_capsules || how->shift_count > 0) {
        return false;
    }
    view_piece(view, query, near->lone.shape, &near->lone.at, VEC3_ZERO);
    view->set = cut_blocks(near, &near->cuts[0], &near->lone.shape->as.mesh);
    return float_box_contains(&near->lone.box, &view->capsule.box);
}

#endif
