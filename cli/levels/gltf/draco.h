/* Google's Draco decoder, for C. */
#ifndef TOOL_GLTF_DRACO_H
#define TOOL_GLTF_DRACO_H

#include "support/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gives nine numbers for each triangle, from the attribute with that id; the caller frees them. */
bool draco_decode(const unsigned char *data, size_t size, uint32_t attribute_id, bool normalized,
                  float **corners, size_t *triangle_count, problem *error);

#ifdef __cplusplus
}
#endif

#endif
