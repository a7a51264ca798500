/* The one form that shapes are stored in: triangles, eight to a block, under a tree of boxes.
 * A sphere or capsule is a triangle without area, grown by a margin. */
#ifndef AMBLE_GEOMETRY_BLOCK_H
#define AMBLE_GEOMETRY_BLOCK_H

#include "base/bounds.h"

enum { BLOCK_SIZE = 8 };

/* Where unused lanes lie: no box reaches it, and its square is still a float. */
#define NOWHERE 1e18f

typedef enum shape_sides { SIDES_BOTH, SIDES_FRONT, SIDES_SOLID } shape_sides;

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

/* What goes with a block that a geometry source emitted. */
typedef struct emitted_frame {
    vec3 origin; /* of its floats */
    uint32_t materials[BLOCK_SIZE];
} emitted_frame;

/* The blocks under some clusters, or with null nodes simply the first `count` blocks. */
typedef struct block_set {
    const triangle_block *blocks;
    const tree_node *nodes;
    const uint32_t *clusters;
    uint32_t count;
} block_set;

/* Rounded outwards, with `margin` to spare. */
ALWAYS_INLINE float_box float_box_around(bounds box, double margin) {
    box = bounds_grow(box, margin + 1e-6 * max_of(vec3_largest(box.min), vec3_largest(box.max)));
    return (float_box){{(float)box.min.x, (float)box.min.y, (float)box.min.z},
                       {(float)box.max.x, (float)box.max.y, (float)box.max.z}};
}

ALWAYS_INLINE bool float_box_contains(const float_box *outer, const float_box *inner) {
    return outer->min[0] <= inner->min[0] && inner->max[0] <= outer->max[0] &&
           outer->min[2] <= inner->min[2] && inner->max[2] <= outer->max[2] &&
           outer->min[1] <= inner->min[1] && inner->max[1] <= outer->max[1];
}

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
