/* What the adapters' searches for objects, triangles and children have in common. */
#ifndef AMBLE_HOST_PIECES_H
#define AMBLE_HOST_PIECES_H

#include "algebra/vector.h"
#include "amble/adapter.h"

/* An engine that searches in floats is given a box wider by this share of its coordinates. */
#define SEARCH_ROUNDING 1e-6

static inline amble_bounds widen_for_floats(const amble_bounds *box, double margin) {
    const double size = 1 + vector_length(box->min) + vector_length(box->max);
    return aabb_grow(box, margin + SEARCH_ROUNDING * size);
}

/* Searching a broad phase round one character costs about as much as looking at this many objects.
 */
#define LOOKS_A_SEARCH 64

/* A mesh of so few triangles is quicker to copy than to search in the engine. */
#define MAX_COPIED_TRIANGLES 128

#ifdef __cplusplus
extern "C" {
#endif

/* Copies triangles of nine floats each. They have the object's material. */
void amble_builder_add_triangles(amble_builder *builder, const amble_pose *pose,
                                 const float *corners, uint32_t count);

#ifdef __cplusplus
}
#endif

/* The sink refuses a triangle whose material is out of range, which would leave a hole. */
static inline uint32_t usable_material(uint32_t material) {
    return material <= AMBLE_MAX_MATERIAL ? material : AMBLE_BODY_MATERIAL;
}

#endif
