#include "collision/contact.h"

#include "geometry/solid.h"

ALWAYS_INLINE void describe(contact *found, const probe *query, const piece_view *view,
                            const local_contact *local) {
    vec3 normal = vec3_from_floats(local->normal);
    vec3 face =
        block_normal(&view->set.blocks[local->triangle / BLOCK_SIZE], local->triangle % BLOCK_SIZE);
    double cosine = vec3_dot(face, normal);
    double margin = view->shape->margin;
    bool has_face = !vec3_is_zero(face);
    face = has_face ? vec3_scale(face, cosine < 0.0 ? -1.0 : 1.0) : normal;
    found->on_face = has_face ? fabs(cosine) > SAME_FACE_COSINE : margin > 0.0;
    found->normal = placed_direction(view->at, normal);
    found->face_normal = placed_direction(view->at, face);
    found->point =
        vec3_add(query->capsule.center,
                 placed_direction(view->at,
                                  vec3_add_scaled(vec3_from_floats(local->point), normal, margin)));
    found->time = local->time;
    found->gap = local->gap;
    found->face_top = 0.0;
    found->pierced = false;
    found->tall = false;
    contact_label(found, view, local->triangle);
}

/* Says whether a face is a wall or might be the riser of a step, which spares sweeps to find out.
 * `step_top` is the height above the capsule's centre up to which it might. */
NEVER_INLINE void measure_step(contact *found, const piece_view *view, const local_contact *local,
                               double step_top) {
    const triangle_block *block = &view->set.blocks[local->triangle / BLOCK_SIZE];
    vec3 normal = vec3_from_floats(local->normal);
    vec3 offset = vec3_from_floats(local->point);
    vec3 point = vec3_add(view->center, offset);
    vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = vec3_sub(block_vertex(block, local->triangle % BLOCK_SIZE, i), point);
        found->face_top = max_of(found->face_top, vec3_dot(corners[i], view_axis(view)));
    }
    found->face_top += view->shape->margin * (1.0 - vec3_dot(normal, view_axis(view)));
    vec3 uphill = vec3_flatten(view_axis(view), normal);
    double steepness = vec3_dot(uphill, view_axis(view));
    double rise = step_top - vec3_dot(offset, view_axis(view));
    if (!found->on_face || steepness < 1e-4 || found->face_top < rise ||
        view->shape->margin > 0.0) {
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

ALWAYS_INLINE void note_rest(sweep *cast, const piece_view *view, uint32_t triangle) {
    const capsule_shape *capsule = &cast->query.capsule;
    contact rest;
    contact_label(&rest, view, triangle);
    if (cast->rests && !contact_precedes(&rest, &cast->rest)) {
        return;
    }
    vec3 normal = placed_direction(
        view->at, block_normal(&view->set.blocks[triangle / BLOCK_SIZE], triangle % BLOCK_SIZE));
    cast->rests = true;
    cast->rest_triangle = triangle;
    cast->rest.normal = vec3_dot(normal, capsule->axis) < 0.0 ? vec3_negate(normal) : normal;
    cast->rest.collider = rest.collider;
    cast->rest.piece = rest.piece;
    cast->rest.material = rest.material;
    cast->rest.triangle_id = rest.triangle_id;
}

ALWAYS_INLINE void sweep_view(sweep *cast, const piece_view *view) {
    const probe *query = &cast->query;
    local_contact local;
    local.rest_triangle = local.rest_id = NO_INDEX;
    local.rank = cast->rank;
    local.triangle = NO_INDEX;
    local.id = NO_INDEX;
    local.worn = false;
    local.came_through = false;
    WITHOUT_TRAPS(query->lanes->sweep(&view->capsule, &view->set, &local));
    cast->worn |= local.worn;
    cast->came_through |= local.came_through;
    if (local.rest_triangle != NO_INDEX) {
        note_rest(cast, view, local.rest_triangle);
    }
    if (local.triangle == NO_INDEX) {
        return;
    }
    if (cast->found && local.rank == cast->rank) {
        contact rival;
        contact_label(&rival, view, local.triangle);
        if (!contact_precedes(&rival, &cast->hit)) {
            return;
        }
    }
    cast->found = true;
    cast->rank = local.rank;
    describe(&cast->hit, query, view, &local);
    if (cast->walks) {
        const capsule_shape *capsule = &query->capsule;
        double step_top = vec3_dot(vec3_sub(*cast->ground_point, capsule->center), capsule->axis) +
                          max_of(vec3_dot(query->motion, capsule->axis), 0.0) + cast->step_height +
                          0.5 * capsule->radius;
        measure_step(&cast->hit, view, &local, step_top);
    }
}

static void sweep_piece(probe *query, const piece_view *view) {
    sweep_view((sweep *)query, view);
}

ALWAYS_INLINE void aim_probe(probe *query, const search_scope *search,
                             void (*visit)(probe *, const piece_view *)) {
    query->box = probe_bounds(query, query->capsule.center, query->capsule.axis, query->motion);
    query->lanes = search->world->lanes;
    query->visit = visit;
}

ALWAYS_INLINE void start_sweep(const search_scope *search, sweep *cast) {
    probe *query = &cast->query;
    COUNT_WORK(search, sweeps);
    float length = (float)vec3_largest(query->motion);
    float tolerance = query->limits.tolerance;
    query->least_approach = 1e-3f * length < tolerance ? 1e-3f * length : tolerance;
    query->length = length;
    cast->rank = 1.0f;
    cast->found = false;
    cast->worn = false;
    cast->came_through = false;
    cast->rests = false;
    query->rest_cosine = cast->walks ? cast->rest_cosine : 0.0f;
    query->lanes = search->world->lanes;
}

ALWAYS_INLINE bool finish_sweep(sweep *cast) {
    if (cast->found) {
        /* Which other triangles were looked at before the hit was found depends on their order. */
        cast->worn = cast->hit.gap < cast->query.limits.worn_limit;
    }
    return cast->found;
}

bool amble_sweep(const search_scope *search, sweep *cast) {
    start_sweep(search, cast);
    piece_view view;
    if (view_lone_mesh(search, &cast->query, &view)) {
        sweep_view(cast, &view);
    } else {
        aim_probe(&cast->query, search, sweep_piece);
        amble_search(search, &cast->query);
    }
    return finish_sweep(cast);
}

bool amble_sweep_body(const search_scope *search, uint32_t index, const amble_pose *pose,
                      sweep *cast) {
    start_sweep(search, cast);
    aim_probe(&cast->query, search, sweep_piece);
    amble_search_body(search, &cast->query, index, pose);
    return finish_sweep(cast);
}

typedef struct touch {
    probe query;
    contact_fn found;
    void *context;
    const piece_view *view;
} touch;

/* A pierced triangle pushes along its normal, to the side that the centre is on. */
static void describe_pierced(contact *found, const probe *query, const piece_view *view,
                             const local_contact *local) {
    const triangle_block *block = &view->set.blocks[local->triangle / BLOCK_SIZE];
    vec3 normal = block_normal(block, local->triangle % BLOCK_SIZE);
    vec3 corner = block_vertex(block, local->triangle % BLOCK_SIZE, 0);
    if (vec3_is_zero(normal)) {
        vec3 first = vec3_sub(block_vertex(block, local->triangle % BLOCK_SIZE, 1), corner);
        vec3 second = vec3_sub(block_vertex(block, local->triangle % BLOCK_SIZE, 2), corner);
        vec3 edge = vec3_length_squared(first) > vec3_length_squared(second) ? first : second;
        normal = vec3_normalize_or(vec3_cross(edge, view_axis(view)),
                                   vec3_perpendicular(view_axis(view)));
    }
    double side = vec3_dot(normal, vec3_sub(view->center, corner));
    found->gap = fabs(side) - query->capsule.half_length * fabs(vec3_dot(normal, view_axis(view))) -
                 view->capsule.reach;
    found->normal = found->face_normal =
        placed_direction(view->at, side < 0.0 ? vec3_negate(normal) : normal);
    found->on_face = true;
    found->pierced = true;
}

static void touch_triangle(void *context, const local_contact *local) {
    touch *state = context;
    contact found;
    describe(&found, &state->query, state->view, local);
    if (local->pierced) {
        describe_pierced(&found, &state->query, state->view, local);
    }
    state->found(state->context, &found);
}

static void touch_piece(probe *query, const piece_view *view) {
    touch *state = (touch *)query;
    const capsule_shape *capsule = &query->capsule;
    vec3 way_out;
    double depth;
    if (view->shape->sides == SIDES_SOLID &&
        amble_solid_find_exit(&view->shape->as.mesh, view->center, view_axis(view),
                              capsule->half_length, &way_out, &depth)) {
        contact found = {.normal = placed_direction(view->at, way_out),
                         .gap = -depth - view->capsule.reach,
                         .on_face = true,
                         .pierced = true};
        double tilt = vec3_dot(found.normal, capsule->axis);
        vec3 end = vec3_add_scaled(capsule->center, capsule->axis,
                                   clamp(-1e6 * tilt, -1.0, 1.0) * capsule->half_length);
        found.point = vec3_add_scaled(end, found.normal, depth + view->shape->margin);
        found.face_normal = found.normal;
        contact_label(&found, view, 0);
        state->found(state->context, &found);
        return;
    }
    state->view = view;
    WITHOUT_TRAPS(query->lanes->touch(&view->capsule, &view->set, touch_triangle, state));
}

void amble_touch(const search_scope *search, const capsule_shape *capsule, double range,
                 contact_fn found, void *context) {
    touch state = {.query = {.capsule = *capsule, .limits = {.skin = (float)range}},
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

static void overlap_piece(probe *query, const piece_view *view) {
    bool *found = &((overlap_test *)query)->found;
    if (!*found && view->set.count > 0) {
        WITHOUT_TRAPS(query->lanes->touch(&view->capsule, &view->set, note_overlap, found));
    }
    *found = *found || (view->shape->sides == SIDES_SOLID &&
                        amble_solid_holds(&view->shape->as.mesh, view->center, view_axis(view),
                                          query->capsule.half_length));
}

bool amble_overlaps(const search_scope *search, const capsule_shape *capsule) {
    overlap_test test = {.query = {.capsule = *capsule}};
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
