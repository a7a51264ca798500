/* The triangles of one glTF primitive. */
#ifndef TOOL_GLTF_PRIMITIVE_H
#define TOOL_GLTF_PRIMITIVE_H

#include "levels/gltf/skin.h"

/* The positions, then joints and weights in turn. */
enum { GLTF_MAX_ATTRIBUTES = 9 };

typedef struct gltf_primitive {
    const json_t *object;
    const gltf_skin *skin; /* null unless it has one, and joints too */
    size_t mode;
    size_t triangle_count; /* 0 for points and lines */
    gltf_accessor indices;
    bool indexed;
    gltf_accessor attributes[GLTF_MAX_ATTRIBUTES];
    size_t attribute_count;
    float *decoded[GLTF_MAX_ATTRIBUTES]; /* what the attributes of a Draco mesh point to */
} gltf_primitive;

/* Counts its triangles and decodes no Draco data yet. `skin` may be null. */
bool gltf_primitive_open(gltf_document *document, const json_t *object, const gltf_skin *skin,
                         gltf_primitive *primitive);
bool gltf_primitive_add(gltf_document *document, gltf_primitive *primitive, const placement *place,
                        level *mesh);
void gltf_primitive_close(gltf_primitive *primitive);

#endif
