/* A capsule and its motion, and the same seen from the frame of some triangles. */
#ifndef AMBLE_COLLISION_PROBE_H
#define AMBLE_COLLISION_PROBE_H

#include "collision/local_cache.h"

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

static inline placement place_child(const placement *parent, const amble_pose *pose,
                                    uint32_t piece) {
    placement child = *parent;
    child.pose = (amble_pose){pose_to_world(&parent->pose, pose->position),
                              quat_multiply(parent->pose.rotation, pose->rotation)};
    child.turned = !quat_is_identity(child.pose.rotation);
    child.piece = parent->piece == NO_INDEX ? piece : parent->piece;
    return child;
}

#endif
