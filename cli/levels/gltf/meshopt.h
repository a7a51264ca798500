/* Buffer views that are compressed with meshoptimizer. */
#ifndef TOOL_GLTF_MESHOPT_H
#define TOOL_GLTF_MESHOPT_H

#include "levels/gltf/document.h"

/* Decodes `packed` as the view's extension object describes. The caller frees `decoded`, even
 * after a failure. */
bool gltf_meshopt_decode(gltf_document *document, const json_t *extension, gltf_bytes packed,
                         input_file *decoded);

#endif
