/* Both kinds of cast halve their way until a part is empty or short. */
#include "collision/long_cast.h"

/* m by which each part runs on into the next, so that rounding cannot hide a face between them. */
#define PART_OVERLAP 1e-5

typedef struct occupancy {
    probe query;
    bool occupied;
} occupancy;

static void note_character(probe *query, const frame_view *view) {
    (void)view;
    ((occupancy *)query)->occupied = true;
}

/* Whether anything may lie in the way. Height fields, compounds and sources would do work in
 * proportion to the box, so their own boxes answer for them. */
static bool may_be_occupied(const search_scope *search, const capsule_shape *capsule, vec3 motion) {
    const amble_world *world = search->world;
    occupancy test = {
        .query = {
            .capsule = *capsule, .motion = motion, .lanes = world->lanes, .visit = note_character}};
    test.query.box = bounds_sweep(capsule_bounds(capsule, 0.0), motion);
    amble_search_characters(search, &test.query);
    box_walk walk;
    box_walk_start(&walk, world->fixed_root, world->mover_root);
    for (uint32_t index; !test.occupied && (index = box_walk_next(&walk, &world->forest,
                                                                  &test.query.box)) != NO_INDEX;) {
        const body_object *body = &world->bodies[index];
        if (body->shape->kind != SHAPE_BAKED || body->shape->as.mesh.node_count == 1) {
            return true;
        }
        const triangle_frame frame = frame_of_body(body);
        frame_view view;
        view_from(&view, &test.query, &frame);
        bounds box = box_of_view(&test.query, &view);
        piece part = piece_of(body->shape, NULL, &box, body->shape->origin);
        mesh_walk clusters;
        mesh_walk_start(&clusters);
        uint32_t first;
        test.occupied = amble_mesh_walk(&clusters, &body->shape->as.mesh, world->lanes, &part.box,
                                        &first, 1) > 0;
    }
    return test.occupied;
}

typedef bool (*short_cast_fn)(const search_scope *search, const capsule_shape *capsule, vec3 motion,
                              contact *hit);

static bool cast_in_parts(const search_scope *search, const capsule_shape *capsule, vec3 motion,
                          short_cast_fn cast, contact *hit) {
    double shortest = LONGEST_SWEEP / max_of(vec3_length(motion), LONGEST_SWEEP);
    double share = shortest;
    for (double done = 0.0; done < 1.0;) {
        double part = min_of(share + shortest * (PART_OVERLAP / LONGEST_SWEEP), 1.0 - done);
        capsule_shape moved = *capsule;
        moved.center = vec3_add_scaled(capsule->center, motion, done);
        if (share > shortest && may_be_occupied(search, &moved, vec3_scale(motion, part))) {
            share *= 0.5;
            continue;
        }
        if (share == shortest && cast(search, &moved, vec3_scale(motion, part), hit)) {
            hit->time = done + hit->time * part;
            return true;
        }
        done = part < share ? 1.0 : done + share;
        share *= 2.0;
    }
    return false;
}

static bool sweep_short(const search_scope *search, const capsule_shape *capsule, vec3 motion,
                        contact *hit) {
    sweep cast = {.query = {.capsule = *capsule, .motion = motion, .limits = gap_limits_for(0.0)}};
    if (!amble_sweep(search, &cast)) {
        return false;
    }
    *hit = cast.hit;
    return true;
}

bool amble_sweep_far(const search_scope *search, const capsule_shape *capsule, vec3 motion,
                     contact *hit) {
    return cast_in_parts(search, capsule, motion, sweep_short, hit);
}

typedef struct ray {
    probe query;
    bool found;
    contact hit;
} ray;

static void offer_to_ray(ray *cast, const contact *found) {
    if (!cast->found || found->time < cast->hit.time ||
        (found->time == cast->hit.time && contact_precedes(found, &cast->hit))) {
        cast->hit = *found;
        cast->found = true;
    }
}

/* Each edge is judged from its own two ends alone, so a ray cannot slip between neighbours. */
static void ray_triangle(ray *cast, const frame_view *view, uint32_t triangle) {
    const gathered_block *block = gathered_block_of(view->set, triangle);
    bool has_back = !((block->solid_lanes | block->one_sided_lanes) >> triangle % BLOCK_SIZE & 1);
    vec3 motion = view->motion;
    vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = vec3_sub(gathered_vertex(view->set, triangle, i), view->capsule.center);
    }
    double least = 1e300;
    double most = -1e300;
    for (int i = 0; i < 3; i++) {
        double turn = vec3_dot(vec3_cross(corners[i], corners[(i + 1) % 3]), motion);
        least = min_of(least, turn);
        most = max_of(most, turn);
    }
    if (least < 0.0 && most > 0.0) {
        return;
    }
    vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    double approach = vec3_dot(normal, motion);
    if (approach == 0.0 || least == most || (approach > 0.0 && !has_back)) {
        return;
    }
    double distance = vec3_dot(normal, corners[0]);
    if (fabs(distance) > 2.0 * fabs(approach)) {
        return; /* out of reach, perhaps so far that the quotient would overflow */
    }
    contact found = {.time = distance / approach, .on_face = true};
    if (found.time >= 0.0 && found.time <= 1.0 + 1e-12) {
        normal = vec3_scale(normal, (approach > 0.0 ? -1.0 : 1.0) / vec3_length(normal));
        found.normal = found.face_normal = frame_to_world(view->frame, normal);
        found.point = vec3_add_scaled(cast->query.capsule.center, cast->query.motion, found.time);
        contact_label(&found, view->set, triangle);
        offer_to_ray(cast, &found);
    }
}

/* A triangle with a margin is round, which is the sweep kernel's job. */
static void ray_round_block(ray *cast, const frame_view *whole, const gathered_block *block) {
    gathered_block round = *block;
    for (int i = 0; i < BLOCK_SIZE; i++) {
        for (int corner = 0; corner < 3 && round.margin[i] == 0.0f; corner++) {
            round.triangles.vertices[corner][0][i] = NOWHERE;
        }
    }
    frame_view alone = *whole;
    alone.set = &(gathered_set){&round, whole->set->owners, BLOCK_SIZE, whole->set->widest_margin};
    const frame_view *view = &alone;
    local_capsule localized;
    localize(&localized, &cast->query, view);
    localized.least_approach = 0.0f;
    local_contact local = {.rank = 1.0f, .triangle = NO_INDEX};
    WITHOUT_TRAPS(cast->query.lanes->sweep(&localized, view->set, &local));
    if (local.triangle != NO_INDEX && local.gap > -1e-4f) {
        contact found = {.time = local.time, .on_face = true};
        found.normal = found.face_normal =
            frame_to_world(view->frame, vec3_from_floats(local.normal));
        found.point = vec3_add_scaled(cast->query.capsule.center, cast->query.motion, found.time);
        contact_label(&found, view->set, local.triangle);
        offer_to_ray(cast, &found);
    }
}

static void ray_piece(probe *query, const frame_view *view) {
    ray *cast = (ray *)query;
    for (uint32_t triangle = 0; triangle < view->set->count; triangle++) {
        if (gathered_margin(view->set, triangle) == 0.0f) {
            ray_triangle(cast, view, triangle);
        }
        if (view->set->widest_margin > 0.0f && triangle % BLOCK_SIZE == 0) {
            ray_round_block(cast, view, gathered_block_of(view->set, triangle));
        }
    }
}

static bool ray_short(const search_scope *search, const capsule_shape *point, vec3 motion,
                      contact *hit) {
    ray cast = {.query = {.capsule = *point,
                          .motion = motion,
                          .limits = gap_limits_for(0.0),
                          .lanes = search->world->lanes,
                          .visit = ray_piece}};
    cast.query.box = bounds_sweep(bounds_around(point->center, vec3_splat(1e-6)), motion);
    amble_search(search, &cast.query);
    *hit = cast.hit;
    return cast.found;
}

bool amble_ray(const search_scope *search, vec3 origin, vec3 travel, contact *hit) {
    return cast_in_parts(search, &(capsule_shape){.center = origin, .axis = {0.0, 1.0, 0.0}},
                         travel, ray_short, hit);
}
