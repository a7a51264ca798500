/* A capsule and its motion, and the same seen from the frame of some triangles. */
#ifndef AMBLE_COLLISION_PROBE_H
#define AMBLE_COLLISION_PROBE_H

#include "collision/gather.h"

/* Gathered triangles, with the probe in their frame. */
typedef struct frame_view {
    const triangle_frame *frame;
    const gathered_set *set;
    const bounds *box; /* holds all that the probe can meet, in the frame's base */
    free_space *open;  /* null unless the set is a cache's */
    capsule_shape capsule;
    vec3 motion;
} frame_view;

typedef struct probe {
    capsule_shape capsule;
    vec3 motion;
    bounds box;
    gap_limits limits;
    float rest_cosine; /* as in local_capsule */
    const kernels *lanes;
    void (*visit)(struct probe *, const frame_view *);
    /* Is shown each solid first, and returns true if it needs none of its triangles. May be null.
     */
    bool (*visit_solid)(struct probe *, const frame_view *, const piece *);
} probe;

ALWAYS_INLINE double probe_room(const probe *query) {
    return query->capsule.radius + (query->limits.skin + query->limits.tolerance);
}

ALWAYS_INLINE bounds probe_bounds(const probe *query, const capsule_shape *capsule, vec3 motion) {
    return bounds_sweep(capsule_bounds(capsule, query->limits.skin + query->limits.tolerance),
                        motion);
}

/* `in_base` is the probe's centre in the frame's base. Unless that is the world, the caller sets
 * the box. */
ALWAYS_INLINE void view_at(frame_view *view, const probe *query, const triangle_frame *frame,
                           vec3 in_base) {
    view->frame = frame;
    view->box = &query->box;
    view->open = NULL;
    view->capsule = query->capsule;
    view->capsule.center = vec3_sub(in_base, frame->origin);
    if (frame->turn) {
        view->capsule.axis = world_to_frame(frame, query->capsule.axis);
        if (query->capsule.form == FORM_BOX) {
            vec3_to_floats(world_to_frame(frame, vec3_from_floats(query->capsule.front)),
                           view->capsule.front);
        }
    }
    view->motion = world_to_frame(frame, query->motion);
}

ALWAYS_INLINE void view_from(frame_view *view, const probe *query, const triangle_frame *frame) {
    view_at(view, query, frame, point_in_base(frame, query->capsule.center));
}

ALWAYS_INLINE void localize_axis(local_capsule *capsule, int i, double center, double axis,
                                 double motion) {
    capsule->center[i] = (float)center;
    capsule->center_rest[i] = (float)(center - (float)center);
    capsule->axis[i] = (float)axis;
    capsule->motion[i] = (float)motion;
}

/* The probe as the kernels want it. */
ALWAYS_INLINE void localize(local_capsule *capsule, const probe *query, const frame_view *view) {
    const capsule_shape *own = &view->capsule;
    localize_axis(capsule, 0, own->center.x, own->axis.x, view->motion.x);
    localize_axis(capsule, 1, own->center.y, own->axis.y, view->motion.y);
    localize_axis(capsule, 2, own->center.z, own->axis.z, view->motion.z);
    vec3 slack = vec3_splat(GATHER_SLACK + view->set->widest_margin);
    vec3_to_floats(vec3_sub(vec3_sub(view->box->min, view->frame->origin), slack),
                   capsule->box.min);
    vec3_to_floats(vec3_add(vec3_sub(view->box->max, view->frame->origin), slack),
                   capsule->box.max);
    capsule->half_length = (float)own->half_length;
    capsule->radius = (float)own->radius;
    float length = capsule->length = (float)vec3_largest(query->motion);
    float tolerance = query->limits.tolerance;
    capsule->least_approach = 1e-3f * length < tolerance ? 1e-3f * length : tolerance;
    capsule->rest_cosine = query->rest_cosine;
    capsule->limits = query->limits;
    capsule->guide_count = 0;
}

/* These two hold all that the probe can meet, in the frame's base. */
ALWAYS_INLINE bounds box_of_view(const probe *query, const frame_view *view) {
    bounds box = probe_bounds(query, &view->capsule, view->motion);
    return (bounds){vec3_add(box.min, view->frame->origin), vec3_add(box.max, view->frame->origin)};
}

ALWAYS_INLINE region region_of_view(const probe *query, const frame_view *view) {
    const capsule_shape *capsule = &view->capsule;
    return (region){
        vec3_add_scaled(vec3_add(capsule->center, view->frame->origin), view->motion, 0.5),
        {vec3_scale(capsule->axis, capsule->half_length), vec3_scale(view->motion, 0.5)},
        probe_room(query) + (is_flat(capsule)
                                 ? capsule->radius + vec3_length(vec3_from_floats(capsule->front))
                                 : 0.0),
        box_of_view(query, view)};
}

#endif
