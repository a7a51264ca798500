/* The triangles of one glTF primitive. */
#ifndef TOOL_GLTF_PRIMITIVE_H
#define TOOL_GLTF_PRIMITIVE_H

#include "levels/gltf/accessor.h"
#include "levels/placement.h"

typedef struct gltf_primitive {
    const json_t *object;
    size_t mode;
    size_t triangle_count; /* 0 for points and lines */
    gltf_accessor positions, indices;
    bool indexed;
    float *decoded; /* nine numbers for each triangle of a Draco mesh; the caller frees them */
} gltf_primitive;

/* Counts its triangles and decodes nothing yet. */
bool gltf_primitive_open(gltf_document *document, const json_t *object, gltf_primitive *primitive);
bool gltf_primitive_add(gltf_document *document, gltf_primitive *primitive, const placement *place,
                        level *mesh);

#endif
