#include "collision/search.h"

#include "collision/source.h"

enum { CLUSTER_BATCH = 128, MOST_CLUSTERS_TO_GATHER = 30 };

NEVER_INLINE void fill_cut(mesh_cut *cut, const search_scope *search, const piece_view *view) {
    const placement *at = view->at;
    const float_box *inner = &view->capsule.box;
    bounds box = {vec3_from_floats(inner->min), vec3_from_floats(inner->max)};
    box = box_to_remember(search, box, at);
    COUNT_WORK(search, cache_fills);
    cut->shape_serial = view->shape->serial;
    cut->collider = at->collider;
    cut->piece = at->piece;
    vec3_to_floats(box.min, cut->box.min);
    vec3_to_floats(box.max, cut->box.max);
    mesh_walk walk;
    mesh_walk_start(&walk);
    cut->count = amble_mesh_walk(&walk, &view->shape->as.mesh, search->world->lanes, &cut->box,
                                 cut->clusters, MAX_CUT_CLUSTERS);
    cut->count = walk.depth > 0 ? NO_INDEX : cut->count;
    cut->block_count = NO_INDEX;
    search->cache->lone.shape = NULL;
    if (cut == search->cache->cuts && cut->count <= MOST_CLUSTERS_TO_GATHER) {
        const baked_mesh *mesh = &view->shape->as.mesh;
        cut->block_count = search->world->lanes->gather(
            &(block_set){mesh->blocks, mesh->nodes, cut->clusters, cut->count}, &cut->box,
            search->cache->gathered, CUT_BLOCKS);
    }
}

/* Null if every cut is busy with another mesh. */
ALWAYS_INLINE const mesh_cut *find_cut(const search_scope *search, const piece_view *view) {
    local_cache *cache = search->cache;
    mesh_cut *chosen = NULL;
    for (int i = 0; i < MESH_CUT_COUNT; i++) {
        mesh_cut *cut = &cache->cuts[i];
        if (cut->shape_serial == view->shape->serial && cut->collider == view->at->collider &&
            cut->piece == view->at->piece) {
            cut->last_used = cache->fill_count;
            if (!float_box_contains(&cut->box, &view->capsule.box)) {
                fill_cut(cut, search, view);
            }
            return cut;
        }
        if (!chosen && (cut->shape_serial == 0 || cache->fill_count - cut->last_used > 1)) {
            chosen = cut;
        }
    }
    if (chosen) {
        chosen->last_used = cache->fill_count;
        fill_cut(chosen, search, view);
    }
    return chosen;
}

NEVER_INLINE void note_lone_mesh(const search_scope *search, const shape *geometry,
                                 const placement *at) {
    local_cache *cache = search->cache;
    if (cache->kinds != 0 || cache->bodies[0] != at->collider || at->piece != NO_INDEX ||
        cache->revision != search->world->revision || at->turned ||
        !vec3_is_zero(geometry->origin) || search->exceptions || search->only_body != NO_COLLIDER) {
        return;
    }
    const float_box *cut = &cache->cuts[0].box;
    bounds known = {vec3_sub(cache->box.min, at->pose.position),
                    vec3_sub(cache->box.max, at->pose.position)};
    known = bounds_grow(known, -1e-6 * vec3_largest(known.min));
    cache->lone = (lone_mesh){.shape = geometry, .mask = search->mask, .at = *at};
    vec3_to_floats(vec3_max(known.min, vec3_from_floats(cut->min)), cache->lone.box.min);
    vec3_to_floats(vec3_min(known.max, vec3_from_floats(cut->max)), cache->lone.box.max);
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

ALWAYS_INLINE void visit_baked(const search_scope *search, probe *query, const shape *geometry,
                               const placement *at) {
    static const uint32_t root = 0;
    const baked_mesh *mesh = &geometry->as.mesh;
    piece_view view;
    view_piece(&view, query, geometry, at, geometry->origin);
    view.set = (block_set){mesh->blocks, mesh->nodes, &root, 1};
    if (mesh->node_count > 1) {
        const mesh_cut *cut =
            search->cache && geometry->sides != SIDES_SOLID ? find_cut(search, &view) : NULL;
        if (!cut || cut->count == NO_INDEX) {
            visit_whole_tree(query, &view);
            return;
        }
        view_cut(&view, search->cache, cut);
        if (search->cache->count == 1 && cut == search->cache->cuts) {
            note_lone_mesh(search, geometry, at);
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

static void visit_shape(const search_scope *search, probe *query, const shape *geometry,
                        const placement *at);

static void visit_children(const search_scope *search, probe *query, const shape *compound,
                           const placement *at, const triangle_block *block, const bounds *box) {
    for (uint32_t i = 0; i < BLOCK_SIZE && block->id[i] != NO_INDEX; i++) {
        const shape_child *child = &compound->as.children.items[block->id[i]];
        if (bounds_overlap(&child->box, box)) {
            placement child_at = place_child(at, &child->pose, block->id[i]);
            visit_shape(search, query, child->shape, &child_at);
        }
    }
}

NEVER_INLINE void visit_compound(const search_scope *search, probe *query, const shape *compound,
                                 const placement *at) {
    const baked_mesh *tree = &compound->as.children.tree;
    bounds box = probe_local_bounds(query, at);
    float_box rounded;
    vec3_to_floats(box.min, rounded.min);
    vec3_to_floats(box.max, rounded.max);
    mesh_walk walk;
    mesh_walk_start(&walk);
    for (uint32_t cluster;
         walk.depth > 0 && amble_mesh_walk(&walk, tree, query->lanes, &rounded, &cluster, 1) > 0;) {
        const tree_node *node = &tree->nodes[cluster];
        for (uint32_t bits = query->lanes->find_children(node, &rounded); bits; bits &= bits - 1) {
            visit_children(search, query, compound, at,
                           &tree->blocks[node->first_child + lowest_bit(bits)], &box);
        }
    }
}

/* It recurses no deeper than AMBLE_MAX_NESTING. */
static void visit_shape(const search_scope *search, probe *query, const shape *geometry,
                        const placement *at) {
    if (geometry->kind == SHAPE_BAKED) {
        visit_baked(search, query, geometry, at);
    } else if (geometry->kind == SHAPE_HEIGHT_FIELD) {
        visit_height_field(query, geometry, at);
    } else if (geometry->kind == SHAPE_SOURCE) {
        amble_search_source(search, query, geometry, at, visit_shape);
    } else {
        visit_compound(search, query, geometry, at);
    }
}

typedef struct character_search {
    const search_scope *search;
    probe *query;
} character_search;

static void visit_character(void *context, uint32_t index) {
    const character_search *finding = context;
    const grid_entry *entry = &finding->search->world->grid.entries.items[index];
    const capsule_shape *capsule = &entry->capsule;
    uint32_t collider = COLLIDER_CHARACTER | index;
    if (!(entry->layers & finding->search->mask) ||
        find_exception(finding->search->exceptions, collider)) {
        return;
    }
    const shape round = {.sides = SIDES_BOTH, .margin = capsule->radius};
    const placement at = {{capsule->center, QUAT_IDENTITY}, false, collider, NO_INDEX, 0};
    vec3 top = vec3_scale(capsule->axis, capsule->half_length);
    triangle_block block;
    amble_block_clear(&block);
    amble_block_set(&block, 0, (vec3[]){vec3_negate(top), top, top}, 0);
    piece_view view;
    view_piece(&view, finding->query, &round, &at, VEC3_ZERO);
    view.set = (block_set){.blocks = &block, .count = 1};
    finding->query->visit(finding->query, &view);
}

void amble_search_characters(const search_scope *search, probe *query) {
    if (search->flags & SEARCH_CHARACTERS) {
        amble_grid_visit(&search->world->grid, &query->box, visit_character,
                         &(character_search){search, query});
    }
}

NEVER_INLINE bool filters_allow(const search_scope *search, uint32_t index) {
    const body_object *body = &search->world->bodies[index];
    const amble_filter_query query = {*search->asker_foot,     *search->asker_up,
                                      search->asker,           world_body_id(search->world, index),
                                      search->asker_user_data, body->user_data};
    return (!search->filter || search->filter(search->filter_context, &query)) &&
           (!body->filter || body->filter(body->context, &query));
}

ALWAYS_INLINE bool may_meet(const search_scope *search, const body_object *body, uint32_t index) {
    return (body->layers & search->mask) &&
           (search->flags & (body->sensor ? SEARCH_SENSORS : SEARCH_SOLIDS)) &&
           ((!search->filter && !body->filter) || filters_allow(search, index));
}

ALWAYS_INLINE void visit_placed(const search_scope *search, probe *query, const shape *geometry,
                                const placement *at) {
    if (geometry->kind == SHAPE_BAKED) {
        visit_baked(search, query, geometry, at);
    } else {
        visit_shape(search, query, geometry, at);
    }
}

ALWAYS_INLINE void visit_body(const search_scope *search, probe *query, uint32_t index) {
    const body_object *body = &search->world->bodies[index];
    if (bounds_overlap(&body->box, &query->box) && may_meet(search, body, index)) {
        visit_placed(search, query, body->shape,
                     &(placement){body->pose, body->turned, index, NO_INDEX, body->material});
    }
}

void amble_search_body(const search_scope *search, probe *query, uint32_t index,
                       const amble_pose *pose) {
    const body_object *body = &search->world->bodies[index];
    const collider_exception *exception = find_exception(search->exceptions, index);
    if ((exception && exception->ignored) || !may_meet(search, body, index)) {
        return;
    }
    placement at = {*pose, !quat_is_identity(pose->rotation), index, NO_INDEX, body->material};
    at.pose.position = exception ? vec3_add(pose->position, exception->shift) : pose->position;
    search_scope only = search_only(search, index);
    visit_shape(&only, query, body->shape, &at);
}

NEVER_INLINE void visit_bodies_from_trees(const search_scope *search, probe *query) {
    const amble_world *world = search->world;
    box_walk walk;
    box_walk_start(&walk, world->fixed_root, world->mover_root);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, &query->box)) != NO_INDEX;) {
        if (!find_exception(search->exceptions, index)) {
            visit_body(search, query, index);
        }
    }
    for (uint32_t i = 0; search->exceptions && i < search->exceptions->count; i++) {
        uint32_t index = search->exceptions->items[i].collider;
        if (collider_is_body(index)) {
            amble_search_body(search, query, index, &world->bodies[index].pose);
        }
    }
}

void amble_search_remember(const search_scope *search, const bounds *box) {
    COUNT_WORK(search, cache_fills);
    amble_local_cache_fill(search->cache, search->world, box_to_remember(search, *box, NULL));
}

void amble_search(const search_scope *search, probe *query) {
    local_cache *cache = search->cache;
    if (search->only_body != NO_COLLIDER) {
        amble_search_body(search, query, search->only_body,
                          &search->world->bodies[search->only_body].pose);
        return;
    }
    amble_search_characters(search, query);
    if (cache) {
        search_cover(search, &query->box);
    }
    if (!cache || (cache->kinds & NEAR_TOO_MANY) || search->exceptions) {
        visit_bodies_from_trees(search, query);
        return;
    }
    for (uint32_t i = 0; i < cache->count; i++) {
        visit_body(search, query, cache->bodies[i]);
    }
}

void amble_search_bodies(const search_scope *search, const bounds *box, visit_body_fn visit,
                         void *context) {
    const amble_world *world = search->world;
    box_walk walk;
    box_walk_start(&walk, world->mover_root, world->fixed_root);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, box)) != NO_INDEX;) {
        const body_object *body = &world->bodies[index];
        if (bounds_overlap(&body->swept_box, box) && may_meet(search, body, index)) {
            visit(context, index);
        }
    }
}
