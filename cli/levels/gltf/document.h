/* A glTF 2.0 file's JSON and buffers. Geometry is read here and not by Assimp, whose version 5.2
 * drops instances in silence and fails on Draco meshes with 32-bit indices. */
#ifndef TOOL_GLTF_DOCUMENT_H
#define TOOL_GLTF_DOCUMENT_H

#include <jansson.h>

#include "support/input_file.h"

typedef struct gltf_bytes {
    const unsigned char *data;
    size_t size;
} gltf_bytes;

typedef struct gltf_document {
    json_t *root;
    const char *path;
    gltf_bytes binary_chunk;
    input_file *buffers; /* each is read when first used */
    size_t buffer_count;
    size_t bytes_read;
    problem *error;
} gltf_document;

/* `file` must outlive the document, which needs closing even after a failure. */
bool gltf_open(gltf_document *document, const char *path, const input_file *file, problem *error);
void gltf_close(gltf_document *document);

/* The object at `index` in the top-level array called `list`. */
bool gltf_look_up(const gltf_document *document, const char *list, const json_t *index,
                  json_t **item);

/* A whole number below 2^32; `value` is left alone if the key is absent. */
bool gltf_get_size(const gltf_document *document, const json_t *object, const char *key,
                   size_t *value);

json_t *gltf_get_extension(const json_t *object, const char *name);

/* The bytes of the object's "bufferView" from its "byteOffset" on; the stride is 0 if packed. */
bool gltf_get_view(gltf_document *document, const json_t *object, gltf_bytes *bytes,
                   size_t *stride);

static inline uint32_t read_little_endian(const unsigned char *bytes, size_t size) {
    uint32_t value = 0;
    while (size > 0) {
        value = value << 8U | bytes[--size];
    }
    return value;
}

#endif
