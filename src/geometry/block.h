/* The one form that the kernels read: triangles, eight to a block, under a tree of boxes.
 * A sphere or capsule is a triangle without area, grown by a margin. */
#ifndef AMBLE_GEOMETRY_BLOCK_H
#define AMBLE_GEOMETRY_BLOCK_H

#include "base/vector.h"

enum { BLOCK_SIZE = 8 };

/* Where unused lanes lie: no box reaches it, and its square is still a float. */
#define NOWHERE 1e18f

typedef struct triangle_block {
    float vertices[3][3][BLOCK_SIZE]; /* [corner][axis][lane] */
    float normal[3][BLOCK_SIZE];      /* unit, or zero for a triangle that counts as its edges */
    uint32_t id[BLOCK_SIZE];
} triangle_block;

/* The children of a cluster are blocks; those of any other node are nodes. */
typedef struct tree_node {
    float min[3][BLOCK_SIZE], max[3][BLOCK_SIZE];
    uint32_t first_child;
    uint32_t is_cluster;
    uint32_t padding[6];
} tree_node;

typedef struct float_box {
    float min[3], max[3];
} float_box;

/* The blocks under some clusters, or with null nodes simply the first `count` blocks. */
typedef struct block_set {
    const triangle_block *blocks;
    const tree_node *nodes;
    const uint32_t *clusters;
    uint32_t count;
} block_set;

ALWAYS_INLINE vec3 block_vertex(const triangle_block *block, uint32_t lane_index, int corner) {
    const float(*v)[BLOCK_SIZE] = block->vertices[corner];
    return (vec3){v[0][lane_index], v[1][lane_index], v[2][lane_index]};
}

ALWAYS_INLINE vec3 block_normal(const triangle_block *block, uint32_t lane_index) {
    return (vec3){block->normal[0][lane_index], block->normal[1][lane_index],
                  block->normal[2][lane_index]};
}

void amble_block_clear(triangle_block *block);
void amble_block_set(triangle_block *block, uint32_t lane_index, const vec3 corners[3],
                     uint32_t id);

#endif
