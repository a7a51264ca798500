/* glTF's typed arrays, read in place. */
#ifndef TOOL_GLTF_ACCESSOR_H
#define TOOL_GLTF_ACCESSOR_H

#include "levels/gltf/document.h"

typedef struct gltf_array {
    const unsigned char *data; /* null: all zeros */
    size_t stride;             /* bytes */
    size_t component_type, component_size;
} gltf_array;

typedef struct gltf_accessor {
    size_t count;
    size_t width; /* numbers in each element */
    bool normalized;
    gltf_array values;
    size_t sparse_count;
    gltf_array sparse_indices, sparse_values;
} gltf_accessor;

/* Checks that the accessor at `index` has elements of `width` numbers, all within its buffers. */
bool gltf_accessor_open(gltf_document *document, const json_t *index, size_t width,
                        gltf_accessor *accessor);

gltf_accessor gltf_accessor_of_floats(const float *numbers, size_t count, size_t width);

/* glTF lets an accessor have no data and mean zeros. For geometry, that is only ever a sign that
 * an extension holds the data. */
bool gltf_accessor_check_data(const gltf_accessor *accessor, problem *error);

/* `element` must be below the count. */
void gltf_accessor_get(const gltf_accessor *accessor, size_t element, double *numbers);

#endif
