/* A character's shape as triangles about its centre, for queries to meet. */
#ifndef AMBLE_GEOMETRY_SHELL_H
#define AMBLE_GEOMETRY_SHELL_H

#include "geometry/block.h"
#include "geometry/capsule.h"

/* A cylinder is a prism, as a body's is. */
enum { SHELL_SIDES = 64, MOST_SHELL_BLOCKS = 4 * SHELL_SIDES / BLOCK_SIZE };

/* Both return how many blocks they filled. The axis is to be grown by the radius. */
uint32_t amble_shell_of_axis(const capsule_shape *capsule, triangle_block *blocks);
uint32_t amble_shell_of_flat(const capsule_shape *flat, triangle_block *blocks);

#endif
