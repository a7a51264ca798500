/* What the adapters' searches for objects, triangles and children have in common. */
#ifndef AMBLE_HOST_PIECES_H
#define AMBLE_HOST_PIECES_H

#include "algebra/vector.h"
#include "amble/shape.h"

/* An engine that searches in floats is given a box wider by this share of its coordinates. */
#define SEARCH_ROUNDING 1e-6

static inline amble_bounds widen_for_floats(const amble_bounds *box, double margin) {
    const double size = 1 + vector_length(box->min) + vector_length(box->max);
    return aabb_grow(box, margin + SEARCH_ROUNDING * size);
}

/* Searching a broad phase round one character costs about as much as looking at this many objects.
 */
#define LOOKS_A_SEARCH 64

/* The sink refuses a triangle whose material is out of range, which would leave a hole. */
static inline uint32_t usable_material(uint32_t material) {
    return material <= AMBLE_MAX_MATERIAL ? material : AMBLE_BODY_MATERIAL;
}

#endif
