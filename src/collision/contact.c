#include "collision/contact.h"

#include "collision/free_space.h"
#include "geometry/flat_sweep.h"
#include "geometry/solid.h"

ALWAYS_INLINE void describe(contact *found, const probe *query, const frame_view *view,
                            const local_contact *local) {
    vec3 normal = vec3_from_floats(local->normal);
    vec3 face = gathered_normal(view->set, local->triangle);
    double cosine = vec3_dot(face, normal);
    double margin = gathered_margin(view->set, local->triangle);
    bool has_face = !vec3_is_zero(face);
    face = has_face ? vec3_scale(face, cosine < 0.0 ? -1.0 : 1.0) : normal;
    found->on_face = has_face ? fabs(cosine) > SAME_FACE_COSINE : margin > 0.0;
    found->normal = frame_to_world(view->frame, normal);
    found->face_normal = frame_to_world(view->frame, face);
    found->point =
        vec3_add(query->capsule.center,
                 frame_to_world(view->frame,
                                vec3_add_scaled(vec3_from_floats(local->point), normal, margin)));
    found->time = local->time;
    found->gap = local->gap;
    found->face_top = 0.0;
    found->pierced = false;
    found->tall = false;
    contact_label(found, view->set, local->triangle);
}

/* Says whether a face is a wall or might be the riser of a step, which spares sweeps to find out.
 * `step_top` is the height above the capsule's centre up to which it might. */
NEVER_INLINE void measure_step(contact *found, const frame_view *view, const local_contact *local,
                               vec3 up, double step_top) {
    vec3 normal = vec3_from_floats(local->normal);
    vec3 offset = vec3_from_floats(local->point);
    vec3 point = vec3_add(view->capsule.center, offset);
    vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = vec3_sub(gathered_vertex(view->set, local->triangle, i), point);
        found->face_top = max_of(found->face_top, vec3_dot(corners[i], up));
    }
    double margin = gathered_margin(view->set, local->triangle);
    found->face_top += margin * (1.0 - vec3_dot(normal, up));
    vec3 uphill = vec3_flatten(up, normal);
    double steepness = vec3_dot(uphill, up);
    double rise = step_top - vec3_dot(offset, up);
    if (!found->on_face || steepness < 1e-4 || found->face_top < rise || margin > 0.0) {
        return;
    }
    vec3 above = vec3_scale(uphill, rise / steepness);
    int inside = 0;
    for (int i = 0; i < 3; i++) {
        vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]);
        inside += vec3_dot(vec3_cross(edge, vec3_sub(above, corners[i])), normal) > 0.0;
    }
    found->tall = inside == 0 || inside == 3;
}

ALWAYS_INLINE void note_rest(sweep *cast, const frame_view *view, uint32_t triangle) {
    const capsule_shape *capsule = &cast->query.capsule;
    contact rest;
    contact_label(&rest, view->set, triangle);
    if (cast->rests && !contact_precedes(&rest, &cast->rest)) {
        return;
    }
    vec3 normal = frame_to_world(view->frame, gathered_normal(view->set, triangle));
    cast->rests = true;

    cast->rest.normal = vec3_dot(normal, capsule->axis) < 0.0 ? vec3_negate(normal) : normal;
    cast->rest.collider = rest.collider;
    cast->rest.part = rest.part;
    cast->rest.piece = rest.piece;
    cast->rest.material = rest.material;
    cast->rest.triangle_id = rest.triangle_id;
}

ALWAYS_INLINE void add_guide(local_capsule *capsule, const frame_view *view, vec3 normal) {
    local_guide *guide = &capsule->guides[capsule->guide_count++];
    double span = view->capsule.half_length * fabs(vec3_dot(normal, view->capsule.axis));
    vec3_to_floats(normal, guide->normal);
    guide->offset =
        (float)(min_of(vec3_dot(normal, view->motion), 0.0) - span) - capsule->limits.face_limit;
}

ALWAYS_INLINE void run_sweep(sweep *cast, const frame_view *view) {
    const probe *query = &cast->query;
    local_capsule localized;
    localize(&localized, query, view);
    for (uint32_t i = 0; cast->walks && i < MAX_GUIDES && cast->guides[i]; i++) {
        add_guide(&localized, view, world_to_frame(view->frame, *cast->guides[i]));
    }
    local_contact local;
    local.rank = cast->rank;
    local.triangle = local.rest_triangle = NO_INDEX;
    local.worn = local.came_through = false;
    if (is_flat(&view->capsule)) {
        amble_flat_sweep(query->lanes, &view->capsule, view->motion, &localized, view->set, &local);
    } else {
        WITHOUT_TRAPS(query->lanes->sweep(&localized, view->set, &local));
    }
    cast->ran = true;
    cast->worn |= local.worn;
    cast->came_through |= local.came_through;
    if (local.rest_triangle != NO_INDEX) {
        note_rest(cast, view, local.rest_triangle);
    }
    if (local.triangle == NO_INDEX) {
        if (cast->travels && view->open && !is_flat(&view->capsule) && !cast->found &&
            view->open->pause-- == 0) {
            view->open->pause = 0;
            amble_free_space_measure(query, view, local.rest_triangle);
        }
        return;
    }
    if (cast->found && local.rank == cast->rank) {
        contact rival;
        contact_label(&rival, view->set, local.triangle);
        if (!contact_precedes(&rival, &cast->hit)) {
            return;
        }
    }
    cast->found = true;
    cast->rank = local.rank;
    describe(&cast->hit, query, view, &local);
    if (cast->walks) {
        const capsule_shape *capsule = &query->capsule;
        vec3 up = *cast->up;
        double step_top = vec3_dot(vec3_sub(*cast->ground_point, capsule->center), up) +
                          max_of(vec3_dot(query->motion, up), 0.0) + cast->step_height +
                          0.5 * capsule->radius;
        measure_step(&cast->hit, view, &local, world_to_frame(view->frame, up), step_top);
    }
}

NEVER_INLINE void sweep_piece(probe *query, const frame_view *view) {
    run_sweep((sweep *)query, view);
}

ALWAYS_INLINE void travel_through(probe *query, const frame_view *view) {
    if (!view->open || !free_space_spares(query, view)) {
        sweep_piece(query, view);
    } else if (view->open->floor != NO_INDEX && query->rest_cosine > 0.0f) {
        note_rest((sweep *)query, view, view->open->floor);
    }
}

static void travel_piece(probe *query, const frame_view *view) {
    travel_through(query, view);
}

ALWAYS_INLINE void aim_probe(probe *query, const search_scope *search,
                             void (*visit)(probe *, const frame_view *)) {
    query->box = probe_bounds(query, &query->capsule, query->motion);
    query->lanes = search->world->lanes;
    query->visit = visit;
}

ALWAYS_INLINE void start_sweep(const search_scope *search, sweep *cast, bool travels) {
    probe *query = &cast->query;
    aim_probe(query, search, travels ? travel_piece : sweep_piece);
    query->visit_solid = NULL;
    cast->travels = travels;
    cast->ran = false;
    cast->rank = 1.0f;
    cast->found = false;
    cast->worn = false;
    cast->came_through = false;
    cast->rests = false;
    query->rest_cosine = cast->walks ? cast->rest_cosine : 0.0f;
}

ALWAYS_INLINE bool finish_sweep(const search_scope *search, sweep *cast) {
    cast->ran || !cast->travels ? COUNT_WORK(search, sweeps) : COUNT_WORK(search, spared_sweeps);
    if (cast->found) {
        /* Which other triangles were looked at before the hit was found depends on their order. */
        cast->worn = cast->hit.gap < cast->query.limits.worn_limit;
    }
    return cast->found;
}

bool amble_sweep(const search_scope *search, sweep *cast) {
    start_sweep(search, cast, false);
    search_with(search, &cast->query, sweep_piece);
    return finish_sweep(search, cast);
}

bool amble_sweep_travel(const search_scope *search, sweep *cast) {
    start_sweep(search, cast, true);
    search_with(search, &cast->query, travel_through);
    return finish_sweep(search, cast);
}

bool amble_sweep_body(const search_scope *search, uint32_t index, const amble_pose *pose,
                      sweep *cast) {
    start_sweep(search, cast, false);
    amble_search_body(search, &cast->query, index, pose);
    return finish_sweep(search, cast);
}

typedef struct touch {
    probe query;
    contact_fn found;
    void *context;
    const frame_view *view;
} touch;

/* A pierced triangle pushes along its normal, to the side that the centre is on. */
static void describe_pierced(contact *found, const probe *query, const frame_view *view,
                             const local_contact *local) {
    vec3 normal = gathered_normal(view->set, local->triangle);
    vec3 corner = gathered_vertex(view->set, local->triangle, 0);
    if (vec3_is_zero(normal)) {
        vec3 first = vec3_sub(gathered_vertex(view->set, local->triangle, 1), corner);
        vec3 second = vec3_sub(gathered_vertex(view->set, local->triangle, 2), corner);
        vec3 edge = vec3_length_squared(first) > vec3_length_squared(second) ? first : second;
        normal = vec3_normalize_or(vec3_cross(edge, view->capsule.axis),
                                   vec3_perpendicular(view->capsule.axis));
    }
    double side = vec3_dot(normal, vec3_sub(view->capsule.center, corner));
    found->gap = fabs(side) -
                 query->capsule.half_length * fabs(vec3_dot(normal, view->capsule.axis)) -
                 (query->capsule.radius + gathered_margin(view->set, local->triangle));
    found->normal = found->face_normal =
        frame_to_world(view->frame, side < 0.0 ? vec3_negate(normal) : normal);
    found->on_face = true;
    found->pierced = true;
}

static void touch_triangle(void *context, const local_contact *local) {
    touch *state = context;
    contact found;
    describe(&found, &state->query, state->view, local);
    found.pierced = local->pierced;
    if (local->pierced && !is_flat(&state->query.capsule)) {
        describe_pierced(&found, &state->query, state->view, local);
    }
    state->found(state->context, &found);
}

static void run_touch(const probe *query, const frame_view *view, touch_fn found, void *context) {
    local_capsule localized;
    localize(&localized, query, view);
    if (is_flat(&view->capsule)) {
        amble_flat_touch(query->lanes, &view->capsule, &localized, view->set, found, context);
    } else {
        WITHOUT_TRAPS(query->lanes->touch(&localized, view->set, found, context));
    }
}

static void touch_piece(probe *query, const frame_view *view) {
    ((touch *)query)->view = view;
    run_touch(query, view, touch_triangle, query);
}

/* The capsule among a piece's own floats. */
static capsule_shape capsule_in_piece(const frame_view *view, const piece *part) {
    capsule_shape capsule = view->capsule;
    capsule.center =
        vec3_sub(pose_to_local(&part->at->pose, vec3_add(capsule.center, view->frame->origin)),
                 part->origin);
    capsule.axis = quat_unrotate(part->at->pose.rotation, capsule.axis);
    return capsule;
}

static bool touch_solid(probe *query, const frame_view *view, const piece *solid) {
    const capsule_shape *capsule = &query->capsule;
    capsule_shape own = capsule_in_piece(view, solid);
    vec3 way_out;
    double depth;
    if (!amble_solid_find_exit(&solid->shape->as.mesh, own.center, own.axis, own.half_length,
                               &way_out, &depth)) {
        return false;
    }
    const triangle_owner *owner = &solid->at->owner;
    uint32_t id = solid->shape->as.mesh.blocks[0].id[0];
    contact found = {
        .normal = frame_to_world(view->frame, quat_rotate(solid->at->pose.rotation, way_out)),
        .gap = -depth - (capsule->radius + solid->shape->margin),
        .collider = owner->collider,
        .piece = owner->piece == NO_INDEX ? id : owner->piece,
        .material = solid->at->material,
        .part = owner->part,
        .triangle_id = id,
        .on_face = true,
        .pierced = true};
    double tilt = vec3_dot(found.normal, capsule->axis);
    if (is_flat(capsule)) {
        found.gap -= amble_shape_extent(capsule, found.normal) - capsule->radius -
                     capsule->half_length * fabs(tilt);
    }
    vec3 end = vec3_add_scaled(capsule->center, capsule->axis,
                               clamp(-1e6 * tilt, -1.0, 1.0) * capsule->half_length);
    found.point = vec3_add_scaled(end, found.normal, depth + solid->shape->margin);
    found.face_normal = found.normal;
    ((touch *)query)->found(((touch *)query)->context, &found);
    return true;
}

void amble_touch(const search_scope *search, const capsule_shape *capsule, double range,
                 contact_fn found, void *context) {
    touch state = {.query = {.capsule = *capsule,
                             .limits = {.skin = (float)range},
                             .visit_solid = touch_solid},
                   .found = found,
                   .context = context};
    COUNT_WORK(search, overlap_tests);
    aim_probe(&state.query, search, touch_piece);
    amble_search(search, &state.query);
}

static void note_overlap(void *context, const local_contact *local) {
    (void)local;
    *(bool *)context = true;
}

typedef struct overlap_test {
    probe query;
    bool found;
} overlap_test;

static void overlap_piece(probe *query, const frame_view *view) {
    bool *found = &((overlap_test *)query)->found;
    if (!*found) {
        run_touch(query, view, note_overlap, found);
    }
}

static bool overlap_solid(probe *query, const frame_view *view, const piece *solid) {
    bool *found = &((overlap_test *)query)->found;
    capsule_shape own = capsule_in_piece(view, solid);
    *found =
        *found || amble_solid_holds(&solid->shape->as.mesh, own.center, own.axis, own.half_length);
    return *found;
}

bool amble_overlaps(const search_scope *search, const capsule_shape *capsule) {
    overlap_test test = {.query = {.capsule = *capsule, .visit_solid = overlap_solid}};
    COUNT_WORK(search, overlap_tests);
    aim_probe(&test.query, search, overlap_piece);
    amble_search(search, &test.query);
    return test.found;
}

static void keep_deepest(void *context, const contact *found) {
    contact *deepest = context;
    if (contact_is_deeper(found, deepest)) {
        *deepest = *found;
    }
}

bool amble_touch_deepest(const search_scope *search, const capsule_shape *capsule, double range,
                         contact *deepest) {
    *deepest = (contact){.gap = 1e300, .collider = NO_COLLIDER};
    amble_touch(search, capsule, range, keep_deepest, deepest);
    return deepest->collider != NO_COLLIDER;
}
