/* Triangles baked into blocks under an eight-way tree. */
#ifndef AMBLE_GEOMETRY_MESH_H
#define AMBLE_GEOMETRY_MESH_H

#include "base/bounds.h"
#include "base/memory.h"
#include "geometry/kernels.h"

typedef struct baked_mesh {
    triangle_block *blocks;
    tree_node *nodes; /* the first is the root */
    uint32_t triangle_count;
    uint32_t node_count;
} baked_mesh;

typedef void (*get_triangle_fn)(const void *context, uint32_t index, vec3 corners[3]);

/* `count` is at least 1. Returns false, holding nothing, if memory runs out. */
bool amble_mesh_bake(baked_mesh *mesh, allocator *memory, uint32_t count,
                     get_triangle_fn get_triangle, const void *context);
void amble_mesh_free(baked_mesh *mesh, allocator *memory);
bounds amble_mesh_bounds(const baked_mesh *mesh);

/* A walk over the clusters that overlap a box, a bufferful at a time. */
enum { MESH_WALK_DEPTH = 512 };

typedef struct mesh_walk {
    uint32_t depth;
    uint32_t pending[MESH_WALK_DEPTH];
} mesh_walk;

static inline void mesh_walk_start(mesh_walk *walk) {
    walk->depth = 1;
    walk->pending[0] = 0;
}

/* Returns how many it wrote. The walk is over once its depth is zero. */
uint32_t amble_mesh_walk(mesh_walk *walk, const baked_mesh *mesh, const kernels *lanes,
                         const float_box *box, uint32_t *clusters, uint32_t capacity);

#endif
