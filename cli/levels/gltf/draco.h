/* Google's Draco decoder, for C. */
#ifndef TOOL_GLTF_DRACO_H
#define TOOL_GLTF_DRACO_H

#include "support/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_attribute {
    uint32_t id;
    size_t width; /* numbers for each vertex */
    bool normalized;
} draco_attribute;

/* Gives the attribute at each corner of each triangle; the caller frees them. */
bool draco_decode(const unsigned char *data, size_t size, draco_attribute wanted, float **corners,
                  size_t *triangle_count, problem *error);

#ifdef __cplusplus
}
#endif

#endif
