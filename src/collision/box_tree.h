/* A balanced tree of boxes that can be added and removed: the broad phase for bodies. */
#ifndef AMBLE_COLLISION_BOX_TREE_H
#define AMBLE_COLLISION_BOX_TREE_H

#include "base/bounds.h"
#include "base/memory.h"

/* A balanced tree of AMBLE_MAX_OBJECTS leaves is under 50 deep. */
enum { BOX_TREE_DEPTH = 64 };

/* Node 0 stands for none. */
typedef struct box_node {
    bounds box;
    uint32_t children[2]; /* a leaf keeps its item in the first */
    uint32_t parent;      /* or the next free node */
    uint32_t height;      /* 0 for a leaf */
} box_node;

/* Several trees share these, so that moving a leaf between them allocates nothing. */
typedef struct box_forest {
    LIST_OF(box_node) nodes;
    uint32_t first_free;
} box_forest;

static inline bool box_forest_reserve(box_forest *forest, allocator *memory, uint32_t leaves) {
    return LIST_RESERVE(memory, forest->nodes, 2 * leaves + 1);
}

/* Returns the leaf. Room must have been reserved. */
uint32_t amble_box_tree_insert(box_forest *forest, uint32_t *root, bounds box, uint32_t item);
void amble_box_tree_remove(box_forest *forest, uint32_t *root, uint32_t leaf);

/* Lists the items whose boxes overlap, and returns their count; or NO_INDEX if they are many. */
uint32_t amble_box_tree_list(const box_forest *forest, uint32_t root, const bounds *box,
                             uint32_t *items, uint32_t capacity);

typedef struct box_walk {
    uint32_t depth;
    uint32_t pending[BOX_TREE_DEPTH];
} box_walk;

ALWAYS_INLINE void box_walk_start(box_walk *walk, uint32_t root, uint32_t other_root) {
    walk->depth = 0;
    walk->pending[0] = root;
    walk->depth += root != 0;
    walk->pending[walk->depth] = other_root;
    walk->depth += other_root != 0;
}

/* The next item whose box overlaps, or NO_INDEX. */
static inline uint32_t box_walk_next(box_walk *walk, const box_forest *forest, const bounds *box) {
    while (walk->depth > 0) {
        const box_node *node = &forest->nodes.items[walk->pending[--walk->depth]];
        if (!bounds_overlap(&node->box, box)) {
            continue;
        }
        if (node->height == 0) {
            return node->children[0];
        }
        walk->pending[walk->depth++] = node->children[0];
        walk->pending[walk->depth++] = node->children[1];
    }
    return NO_INDEX;
}

#endif
