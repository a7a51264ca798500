#include "world/search.h"

#include "world/movers.h"

enum { CLUSTER_BATCH = 128, MOST_CLUSTERS_TO_GATHER = 30 };

NEVER_INLINE void fill_cut(mesh_cut *cut, const search *how, const piece_view *view) {
    const placement *at = view->at;
    const float_box *inner = &view->capsule.box;
    bounds box = {vec3_from_floats(inner->min), vec3_from_floats(inner->max)};
    box = box_to_remember(how, box, at);
    cut->shape_serial = view->shape->serial;
    cut->party = at->party;
    cut->piece = at->piece;
    vec3_to_floats(box.min, cut->box.min);
    vec3_to_floats(box.max, cut->box.max);
    mesh_walk walk;
    mesh_walk_start(&walk);
    cut->count = amble_mesh_walk(&walk, &view->shape->as.mesh, how->world->lanes, &cut->box,
                                 cut->clusters, MAX_CUT_CLUSTERS);
    cut->count = walk.depth > 0 ? NO_INDEX : cut->count;
    cut->block_count = NO_INDEX;
    how->near->lone.shape = NULL;
    if (cut == how->near->cuts && cut->count <= MOST_CLUSTERS_TO_GATHER) {
        const baked_mesh *mesh = &view->shape->as.mesh;
        cut->block_count = how->world->lanes->gather(
            &(block_set){mesh->blocks, mesh->nodes, cut->clusters, cut->count}, &cut->box,
            how->near->gathered, CUT_BLOCKS);
    }
}

/* Null if every cut is busy with another mesh. */
ALWAYS_INLINE const mesh_cut *find_cut(const search *how, const piece_view *view) {
    surroundings *near = how->near;
    mesh_cut *chosen = NULL;
    for (int i = 0; i < MESH_CUT_COUNT; i++) {
        mesh_cut *cut = &near->cuts[i];
        if (cut->shape_serial == view->shape->serial && cut->party == view->at->party &&
            cut->piece == view->at->piece) {
            cut->last_used = near->fill_count;
            if (!float_box_contains(&cut->box, &view->capsule.box)) {
                fill_cut(cut, how, view);
            }
            return cut;
        }
        if (!chosen && (cut->shape_serial == 0 || near->fill_count - cut->last_used > 1)) {
            chosen = cut;
        }
    }
    if (chosen) {
        chosen->last_used = near->fill_count;
        fill_cut(chosen, how, view);
    }
    return chosen;
}

NEVER_INLINE void note_lone_mesh(const search *how, const shape *geometry, const placement *at) {
    surroundings *near = how->near;
    if (near->kinds != 0 || near->bodies[0] != at->party || at->piece != NO_INDEX ||
        near->revision != how->world->revision || at->turned || !vec3_is_zero(geometry->origin) ||
        how->shift_count > 0) {
        return;
    }
    const float_box *cut = &near->cuts[0].box;
    bounds known = {vec3_sub(near->box.min, at->pose.position),
                    vec3_sub(near->box.max, at->pose.position)};
    known = bounds_grow(known, -1e-6 * vec3_largest(known.min));
    near->lone = (lone_mesh){.shape = geometry, .mask = how->mask, .at = *at};
    vec3_to_floats(vec3_max(known.min, vec3_from_floats(cut->min)), near->lone.box.min);
    vec3_to_floats(vec3_min(known.max, vec3_from_floats(cut->max)), near->lone.box.max);
}

NEVER_INLINE void visit_whole_tree(probe *query, piece_view *view) {
    uint32_t clusters[CLUSTER_BATCH];
    mesh_walk walk;
    mesh_walk_start(&walk);
    do {
        view->set.clusters = clusters;
        view->set.count = amble_mesh_walk(&walk, &view->shape->as.mesh, query->lanes,
                                          &view->capsule.box, clusters, CLUSTER_BATCH);
        query->visit(query, view);
    } while (walk.depth > 0);
    view->set.clusters = NULL;
}

ALWAYS_INLINE void visit_baked(const search *how, probe *query, const shape *geometry,
                               const placement *at) {
    static const uint32_t root = 0;
    const baked_mesh *mesh = &geometry->as.mesh;
    piece_view view;
    view_piece(&view, query, geometry, at, geometry->origin);
    view.set = (block_set){mesh->blocks, mesh->nodes, &root, 1};
    if (mesh->node_count > 1) {
        const mesh_cut *cut =
            how->near && geometry->sides != SIDES_SOLID ? find_cut(how, &view) : NULL;
        if (!cut || cut->count == NO_INDEX) {
            visit_whole_tree(query, &view);
            return;
        }
        view_cut(&view, how->near, cut);
        if (how->near->count == 1 && cut == how->near->cuts) {
            note_lone_mesh(how, geometry, at);
        }
    }
    query->visit(query, &view);
}

static void visit_height_field(probe *query, const shape *geometry, const placement *at) {
    piece_view view;
    view_piece(&view, query, geometry, at, VEC3_ZERO);
    bounds box = probe_local_bounds(query, at);
    triangle_block block;
    view.set = (block_set){.blocks = &block, .count = 1};
    cell_range cells = amble_height_field_cells(&geometry->as.field, &box);
    uint32_t count = 0;
    amble_block_clear(&block);
    for (uint32_t row = cells.first_row; row < cells.end_row; row++) {
        for (uint32_t column = cells.first_column; column < cells.end_column; column++) {
            if (count + 2 > BLOCK_SIZE) {
                query->visit(query, &view);
                amble_block_clear(&block);
                count = 0;
            }
            count =
                amble_height_field_add_cell(&geometry->as.field, column, row, &box, &block, count);
        }
    }
    if (count > 0) {
        query->visit(query, &view);
    }
}

placement amble_placement_child(const placement *parent, const amble_pose *pose, uint32_t piece) {
    placement child = *parent;
    child.pose = (amble_pose){pose_to_world(&parent->pose, pose->position),
                              quat_multiply(parent->pose.rotation, pose->rotation)};
    child.turned = !quat_is_identity(child.pose.rotation);
    child.piece = parent->piece == NO_INDEX ? piece : parent->piece;
    return child;
}

/* It recurses no deeper than AMBLE_MAX_NESTING. */
void amble_search_shape(const search *how, probe *query, const shape *geometry,
                        const placement *at) {
    if (geometry->kind == SHAPE_BAKED) {
        visit_baked(how, query, geometry, at);
    } else if (geometry->kind == SHAPE_HEIGHT_FIELD) {
        visit_height_field(query, geometry, at);
    } else if (geometry->kind == SHAPE_SOURCE) {
        amble_search_source(how, query, geometry, at);
    } else {
        bounds box = probe_local_bounds(query, at);
        for (uint32_t i = 0; i < geometry->as.children.count; i++) {
            const shape_child *child = &geometry->as.children.items[i];
            if (bounds_overlap(&child->box, &box)) {
                placement child_at = amble_placement_child(at, &child->pose, i);
                amble_search_shape(how, query, child->shape, &child_at);
            }
        }
    }
}

void amble_search_capsule(probe *query, const capsule_shape *capsule, uint32_t party) {
    const shape round = {.sides = SIDES_BOTH, .margin = capsule->radius};
    const placement at = {{capsule->center, QUAT_IDENTITY}, false, party, NO_INDEX, 0};
    vec3 top = vec3_scale(capsule->axis, capsule->half_length);
    triangle_block block;
    amble_block_clear(&block);
    amble_block_set(&block, 0, (vec3[]){vec3_negate(top), top, top}, 0);
    piece_view view;
    view_piece(&view, query, &round, &at, VEC3_ZERO);
    view.set = (block_set){.blocks = &block, .count = 1};
    query->visit(query, &view);
}

NEVER_INLINE bool filters_allow(const search *how, uint32_t index) {
    const body *thing = &how->world->bodies[index];
    const amble_filter_query query = {*how->asker_foot,     *how->asker_up,
                                      how->asker,           world_body_id(how->world, index),
                                      how->asker_user_data, thing->user_data};
    return (!how->filter || how->filter(how->filter_context, &query)) &&
           (!thing->filter || thing->filter(thing->context, &query));
}

ALWAYS_INLINE bool may_meet(const search *how, const body *thing, uint32_t index) {
    if (!(thing->layers & how->mask) ||
        !(how->flags & (thing->sensor ? SEARCH_SENSORS : SEARCH_SOLIDS)) ||
        index == how->skip_party) {
        return false;
    }
    if ((how->flags & SEARCH_SKIP_MOVERS) && body_travelled(thing)) {
        return false;
    }
    return (!how->filter && !thing->filter) || filters_allow(how, index);
}

ALWAYS_INLINE void visit_body(const search *how, probe *query, uint32_t index, const vec3 *shift) {
    const body *thing = &how->world->bodies[index];
    if ((!shift && !bounds_overlap(&thing->box, &query->box)) || !may_meet(how, thing, index)) {
        return;
    }
    placement at = {thing->pose, thing->turned, index, NO_INDEX, thing->material};
    if (shift) {
        at.pose.position = vec3_add(at.pose.position, *shift);
    }
    if (thing->shape->kind == SHAPE_BAKED) {
        visit_baked(how, query, thing->shape, &at);
    } else {
        amble_search_shape(how, query, thing->shape, &at);
    }
}

static const vec3 *shift_of(const search *how, uint32_t index) {
    for (uint32_t i = 0; i < how->shift_count; i++) {
        if (how->shifts[i].party == index) {
            return &how->shifts[i].shift;
        }
    }
    return NULL;
}

NEVER_INLINE void visit_any_body(const search *how, probe *query, uint32_t index) {
    visit_body(how, query, index, shift_of(how, index));
}

NEVER_INLINE void visit_bodies_from_trees(const search *how, probe *query) {
    const amble_world *world = how->world;
    box_walk walk;
    box_walk_start(&walk, world->fixed_root, world->mover_root);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, &query->box)) != NO_INDEX;) {
        if (!shift_of(how, index)) {
            visit_any_body(how, query, index);
        }
    }
    for (uint32_t i = 0; i < how->shift_count; i++) {
        visit_any_body(how, query, how->shifts[i].party);
    }
}

void amble_search_remember(const search *how, const bounds *box) {
    amble_surroundings_fill(how->near, how->world, box_to_remember(how, *box, NULL));
}

void amble_search(const search *how, probe *query) {
    surroundings *near = how->near;
    if (how->only_party < PARTY_CAPSULE) {
        visit_any_body(how, query, how->only_party);
        return;
    }
    if (how->find_capsules && !(how->flags & SEARCH_SKIP_CAPSULES)) {
        how->find_capsules(how, query);
    }
    if (how->only_party != NO_PARTY) {
        return;
    }
    if (near) {
        search_cover(how, &query->box);
    }
    if (!near || (near->kinds & NEAR_TOO_MANY) || how->shift_count > 0) {
        visit_bodies_from_trees(how, query);
        return;
    }
    for (uint32_t i = 0; i < near->count; i++) {
        visit_body(how, query, near->bodies[i], NULL);
    }
}

static bool is_wanted(const search *how, uint32_t index, const bounds *box, bool movers) {
    const body *thing = &how->world->bodies[index];
    bounds covered = thing->box;
    if (movers) {
        if (!body_travelled(thing)) {
            return false;
        }
        covered = bounds_union(covered, bounds_to_world(thing->shape->box, &thing->travel.start));
    }
    return bounds_overlap(&covered, box) && may_meet(how, thing, index);
}

static uint32_t insert_sorted(uint32_t *sorted, uint32_t count, uint32_t capacity, uint32_t index) {
    uint32_t at = count;
    for (; at > 0 && sorted[at - 1] > index; at--) {
        if (at < capacity) {
            sorted[at] = sorted[at - 1];
        }
    }
    if (at < capacity) {
        sorted[at] = index;
    }
    return count + (count < capacity);
}

uint32_t amble_search_bodies(const search *how, const bounds *box, bool movers, uint32_t first,
                             uint32_t *bodies, uint32_t capacity) {
    const amble_world *world = how->world;
    uint32_t count = 0;
    box_walk walk;
    box_walk_start(&walk, world->mover_root, movers ? 0 : world->fixed_root);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, box)) != NO_INDEX;) {
        if (index >= first && is_wanted(how, index, box, movers)) {
            count = insert_sorted(bodies, count, capacity, index);
        }
    }
    return count;
}
