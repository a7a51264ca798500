#include "collision/pieces.h"

#include "collision/source.h"

enum { CLUSTER_BATCH = 128, FIELD_BLOCKS = 4 };

NEVER_INLINE void fill_cut(mesh_cut *cut, const piece_search *walk, const piece *part) {
    bounds box = {vec3_from_floats(part->box.min), vec3_from_floats(part->box.max)};
    COUNT_WORK(walk->search, cache_fills);
    cut->shape_serial = part->shape->serial;
    cut->collider = part->at->owner.collider;
    cut->part = part->at->owner.part;
    cut->box = float_box_around(box_to_remember_in(walk, box, part->at), 0.0);
    mesh_walk clusters;
    mesh_walk_start(&clusters);
    cut->count = amble_mesh_walk(&clusters, &part->shape->as.mesh, walk->search->world->lanes,
                                 &cut->box, cut->clusters, MAX_CUT_CLUSTERS);
    cut->count = clusters.depth > 0 ? NO_INDEX : cut->count;
}

/* Null if the cut is busy with another mesh, or too small for this one. */
ALWAYS_INLINE const mesh_cut *find_cut(const piece_search *walk, const piece *part) {
    local_cache *cache = walk->search->cache;
    mesh_cut *cut = &cache->cut;
    bool known = cut->shape_serial == part->shape->serial &&
                 cut->collider == part->at->owner.collider && cut->part == part->at->owner.part;
    if (!known && cut->shape_serial != 0 && cache->fill_count - cut->last_used <= 1) {
        return NULL;
    }
    cut->last_used = cache->fill_count;
    if (!known || !float_box_contains(&cut->box, &part->box)) {
        fill_cut(cut, walk, part);
    }
    return cut->count == NO_INDEX ? NULL : cut;
}

NEVER_INLINE void visit_whole_tree(piece_search *walk, piece *part) {
    uint32_t clusters[CLUSTER_BATCH];
    mesh_walk tree;
    mesh_walk_start(&tree);
    do {
        part->set.clusters = clusters;
        part->set.count = amble_mesh_walk(&tree, &part->shape->as.mesh, walk->search->world->lanes,
                                          &part->box, clusters, CLUSTER_BATCH);
        walk->visit(walk, part);
    } while (tree.depth > 0 && !walk->done);
    part->set.clusters = NULL;
}

ALWAYS_INLINE void visit_baked(piece_search *walk, const shape *geometry, const placement *at,
                               const bounds *box) {
    static const uint32_t root = 0;
    const baked_mesh *mesh = &geometry->as.mesh;
    piece part = piece_of(geometry, at, box, geometry->origin);
    part.set = (block_set){mesh->blocks, mesh->nodes, &root, 1};
    if (mesh->node_count > 1) {
        bool worth_a_cut = walk->search->cache && !walk->remembers &&
                           mesh->node_count > 1 + BLOCK_SIZE && geometry->sides != SIDES_SOLID;
        const mesh_cut *cut = worth_a_cut ? find_cut(walk, &part) : NULL;
        if (!cut) {
            visit_whole_tree(walk, &part);
            return;
        }
        part.set.clusters = cut->clusters;
        part.set.count = cut->count;
    }
    walk->visit(walk, &part);
}

NEVER_INLINE void visit_height_field(piece_search *walk, const shape *geometry, const placement *at,
                                     const bounds *local) {
    triangle_block blocks[FIELD_BLOCKS];
    piece part = piece_of(geometry, at, local, VEC3_ZERO);
    part.set.blocks = blocks;
    bounds box = {vec3_from_floats(part.box.min), vec3_from_floats(part.box.max)};
    cell_range cells = amble_height_field_cells(&geometry->as.field, &box);
    uint32_t filled = BLOCK_SIZE;
    for (uint32_t row = cells.first_row; row < cells.end_row && !walk->done; row++) {
        for (uint32_t column = cells.first_column; column < cells.end_column; column++) {
            if (filled + 2 > BLOCK_SIZE) {
                if (part.set.count == FIELD_BLOCKS) {
                    walk->visit(walk, &part);
                    part.set.count = 0;
                }
                amble_block_clear(&blocks[part.set.count++]);
                filled = 0;
            }
            filled = amble_height_field_add_cell(&geometry->as.field, column, row, &box,
                                                 &blocks[part.set.count - 1], filled);
        }
    }
    walk->visit(walk, &part);
}

static void visit_children(piece_search *walk, const shape *compound, const placement *at,
                           const triangle_block *block, const bounds *box) {
    for (uint32_t i = 0; i < BLOCK_SIZE && block->id[i] != NO_INDEX; i++) {
        const shape_child *child = &compound->as.children.items[block->id[i]];
        if (bounds_overlap(&child->box, box)) {
            placement child_at = place_child(at, &child->pose, block->id[i]);
            amble_visit_pieces(walk, child->shape, &child_at);
        }
    }
}

NEVER_INLINE void visit_compound(piece_search *walk, const shape *compound, const placement *at,
                                 const bounds *box) {
    const kernels *lanes = walk->search->world->lanes;
    const baked_mesh *tree = &compound->as.children.tree;
    float_box rounded = float_box_around(*box, 0.0);
    mesh_walk clusters;
    mesh_walk_start(&clusters);
    for (uint32_t cluster; clusters.depth > 0 && !walk->done &&
                           amble_mesh_walk(&clusters, tree, lanes, &rounded, &cluster, 1) > 0;) {
        const tree_node *node = &tree->nodes[cluster];
        for (uint32_t bits = lanes->find_children(node, &rounded); bits; bits &= bits - 1) {
            visit_children(walk, compound, at, &tree->blocks[node->first_child + lowest_bit(bits)],
                           box);
        }
    }
}

/* It recurses no deeper than AMBLE_MAX_NESTING. */
void amble_visit_pieces(piece_search *walk, const shape *geometry, const placement *at) {
    bounds box = region_in_shape(&walk->within, at);
    if (geometry->kind == SHAPE_BAKED) {
        visit_baked(walk, geometry, at, &box);
    } else if (geometry->kind == SHAPE_HEIGHT_FIELD) {
        visit_height_field(walk, geometry, at, &box);
    } else if (geometry->kind == SHAPE_SOURCE) {
        amble_search_source(walk, geometry, at, &box, amble_visit_pieces);
    } else {
        visit_compound(walk, geometry, at, &box);
    }
}
