/* A glTF 2.0 file's JSON and buffers. Assimp 5.2 drops instances in silence and fails on Draco
 * meshes with 32-bit indices, and tinygltf 2.7 refuses both meshopt and indexed Draco meshes. */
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
    input_file *decoded_views; /* each compressed one is decoded when first used */
    size_t view_count;
    const char *meshopt_extension;
    uint64_t bytes_read; /* and decoded */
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

/* Adds to the bytes read, and fails if that makes too many. */
bool gltf_count_bytes(gltf_document *document, uint64_t size);

#endif
