/* Where shapes lie in the frame that their triangles are gathered in, and which part is wanted. */
#ifndef AMBLE_COLLISION_PLACEMENT_H
#define AMBLE_COLLISION_PLACEMENT_H

#include "collision/scope.h"

/* Floats start at `origin`, in the world's axes or in a body's own. */
typedef struct triangle_frame {
    const amble_pose *base;      /* null for the world */
    const rotation_matrix *turn; /* the base's; null for none */
    vec3 origin;                 /* in the base */
} triangle_frame;

/* A shape's place in a frame's base, and how hits on it are labelled. */
typedef struct placement {
    amble_pose pose;
    bool turned;
    triangle_owner owner;
    uint32_t material;
} placement;

/* All points within `radius` of the centre plus or minus any share of each span. */
typedef struct region {
    vec3 center, spans[3];
    double radius;
    bounds box;
} region;

/* Some of a placed shape's triangles. */
typedef struct piece {
    const shape *shape;
    const placement *at;
    vec3 origin;   /* of their floats, in the shape's frame */
    float_box box; /* the region among those floats, with room for the margin */
    block_set set;
    const emitted_frame *emitted; /* a source's, by block */
} piece;

/* A walk over the pieces of shapes in a region, which is in the frame's base. */
typedef struct piece_search {
    const search_scope *search;
    const triangle_frame *frame;
    region within;
    bool remembers; /* the region is a cache's, and so has room to spare already */
    bool done;
    void (*visit)(struct piece_search *, const piece *);
} piece_search;

ALWAYS_INLINE triangle_frame frame_of_body(const body_object *body) {
    return (triangle_frame){&body->pose, body->turned ? &body->turn : NULL, VEC3_ZERO};
}

ALWAYS_INLINE vec3 frame_to_world(const triangle_frame *frame, vec3 direction) {
    return frame->turn ? matrix_rotate(frame->turn, direction) : direction;
}

ALWAYS_INLINE vec3 world_to_frame(const triangle_frame *frame, vec3 direction) {
    return frame->turn ? matrix_unrotate(frame->turn, direction) : direction;
}

ALWAYS_INLINE vec3 point_in_base(const triangle_frame *frame, vec3 point) {
    return frame->base ? world_to_frame(frame, vec3_sub(point, frame->base->position)) : point;
}

ALWAYS_INLINE region region_of_box(bounds box) {
    vec3 half = vec3_scale(bounds_size(box), 0.5);
    return (region){
        bounds_center(box), {{half.x, 0.0, 0.0}, {0.0, half.y, 0.0}, {0.0, 0.0, half.z}}, 0.0, box};
}

/* Its box in a shape's frame. */
ALWAYS_INLINE bounds region_in_shape(const region *within, const placement *at) {
    if (!at->turned) {
        return (bounds){vec3_sub(within->box.min, at->pose.position),
                        vec3_sub(within->box.max, at->pose.position)};
    }
    const rotation_matrix turn = matrix_of(at->pose.rotation);
    vec3 extent = vec3_splat(within->radius);
    for (int i = 0; i < 3; i++) {
        extent = vec3_add(extent, vec3_abs(matrix_unrotate(&turn, within->spans[i])));
    }
    return bounds_around(matrix_unrotate(&turn, vec3_sub(within->center, at->pose.position)),
                         extent);
}

/* m. It covers the rounding of triangles on their way into a frame. */
#define GATHER_SLACK 1e-3

ALWAYS_INLINE piece piece_of(const shape *geometry, const placement *at, const bounds *box,
                             vec3 origin) {
    return (piece){
        .shape = geometry,
        .at = at,
        .origin = origin,
        .box = float_box_around((bounds){vec3_sub(box->min, origin), vec3_sub(box->max, origin)},
                                geometry->margin + GATHER_SLACK)};
}

static inline amble_pose pose_within(const amble_pose *parent, const amble_pose *pose) {
    return (amble_pose){pose_to_world(parent, pose->position),
                        quat_multiply(parent->rotation, pose->rotation)};
}

static inline placement place_child(const placement *parent, const amble_pose *pose, uint32_t id) {
    placement child = *parent;
    child.pose = pose_within(&parent->pose, pose);
    child.turned = !quat_is_identity(child.pose.rotation);
    child.owner.part = parent->owner.part * 0x9e3779b1u + id + 1;
    child.owner.piece = parent->owner.piece == NO_INDEX ? id : parent->owner.piece;
    return child;
}

/* The box that a cache should remember for a search's box, both in a placed shape's frame. */
static inline bounds box_to_remember_in(const piece_search *walk, bounds box, const placement *at) {
    amble_pose pose = walk->frame->base ? pose_within(walk->frame->base, &at->pose) : at->pose;
    return walk->remembers ? box : amble_box_to_remember(walk->search, box, &pose);
}

#endif
