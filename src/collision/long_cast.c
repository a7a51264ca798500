/* Both kinds of cast halve their way until a part is empty or short. */
#include "collision/long_cast.h"

/* m by which each part runs on into the next, so that rounding cannot hide a face between them. */
#define PART_OVERLAP 1e-5

typedef struct occupancy {
    probe query;
    bool occupied;
} occupancy;

static void note_piece(probe *query, const piece_view *view) {
    /* A solid's or small mesh's set is its root, so the test is only ever too cautious. */
    ((occupancy *)query)->occupied |= view->set.count > 0;
}

/* Whether anything may lie in the way. Height fields, compounds and sources would do work in
 * proportion to the box, so their own boxes answer for them. */
static bool may_be_occupied(const search_scope *search, const capsule_shape *capsule, vec3 motion) {
    const amble_world *world = search->world;
    occupancy test = {
        .query = {
            .capsule = *capsule, .motion = motion, .lanes = world->lanes, .visit = note_piece}};
    test.query.box = bounds_sweep(
        bounds_of_capsule(capsule->center, capsule->axis, capsule->half_length, capsule->radius),
        motion);
    amble_search_characters(search, &test.query);
    box_walk walk;
    box_walk_start(&walk, world->fixed_root, world->mover_root);
    for (uint32_t index; !test.occupied && (index = box_walk_next(&walk, &world->forest,
                                                                  &test.query.box)) != NO_INDEX;) {
        const body_object *body = &world->bodies[index];
        if (body->shape->kind != SHAPE_BAKED || body->shape->as.mesh.node_count == 1) {
            return true;
        }
        piece_view view;
        view_piece(&view, &test.query, body->shape,
                   &(placement){.pose = body->pose, .turned = body->turned}, body->shape->origin);
        mesh_walk clusters;
        mesh_walk_start(&clusters);
        uint32_t first;
        test.occupied = amble_mesh_walk(&clusters, &body->shape->as.mesh, world->lanes,
                                        &view.capsule.box, &first, 1) > 0;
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
static void ray_triangle(ray *cast, const piece_view *view, uint32_t triangle) {
    const triangle_block *block = &view->set.blocks[triangle / BLOCK_SIZE];
    vec3 motion = local_direction(view->at, cast->query.motion);
    vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = vec3_sub(block_vertex(block, triangle % BLOCK_SIZE, i), view->center);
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
    if (approach == 0.0 || least == most || (approach > 0.0 && view->shape->sides != SIDES_BOTH)) {
        return;
    }
    double distance = vec3_dot(normal, corners[0]);
    if (fabs(distance) > 2.0 * fabs(approach)) {
        return; /* out of reach, perhaps so far that the quotient would overflow */
    }
    contact found = {.time = distance / approach, .on_face = true};
    if (found.time >= 0.0 && found.time <= 1.0 + 1e-12) {
        normal = vec3_scale(normal, (approach > 0.0 ? -1.0 : 1.0) / vec3_length(normal));
        found.normal = found.face_normal = placed_direction(view->at, normal);
        found.point = vec3_add_scaled(cast->query.capsule.center, cast->query.motion, found.time);
        contact_label(&found, view, triangle);
        offer_to_ray(cast, &found);
    }
}

/* A shape with a margin is round, which is the sweep kernel's job. */
static void ray_round_piece(ray *cast, const piece_view *view) {
    local_contact local = {.rank = 1.0f, .triangle = NO_INDEX, .id = NO_INDEX};
    WITHOUT_TRAPS(cast->query.lanes->sweep(&view->capsule, &view->set, &local));
    if (local.triangle != NO_INDEX && local.gap > -1e-4f) {
        contact found = {.time = local.time, .on_face = true};
        found.normal = found.face_normal =
            placed_direction(view->at, vec3_from_floats(local.normal));
        found.point = vec3_add_scaled(cast->query.capsule.center, cast->query.motion, found.time);
        contact_label(&found, view, local.triangle);
        offer_to_ray(cast, &found);
    }
}

static void ray_piece(probe *query, const piece_view *view) {
    ray *cast = (ray *)query;
    if (view->shape->margin > 0.0) {
        ray_round_piece(cast, view);
        return;
    }
    const block_set *set = &view->set;
    for (uint32_t entry = 0; entry < set->count; entry++) {
        const tree_node *cluster = set->nodes ? &set->nodes[set->clusters[entry]] : NULL;
        uint32_t bits = cluster ? query->lanes->find_children(cluster, &view->capsule.box) : 1;
        for (; bits; bits &= bits - 1) {
            uint32_t block = cluster ? cluster->first_child + lowest_bit(bits) : entry;
            for (uint32_t i = 0; i < BLOCK_SIZE && set->blocks[block].vertices[0][0][i] != NOWHERE;
                 i++) {
                ray_triangle(cast, view, block * BLOCK_SIZE + i);
            }
        }
    }
}

static bool ray_short(const search_scope *search, const capsule_shape *point, vec3 motion,
                      contact *hit) {
    ray cast = {.query = {.capsule = *point,
                          .motion = motion,
                          .limits = gap_limits_for(0.0),
                          .length = (float)vec3_largest(motion),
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
