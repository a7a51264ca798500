/* The bytes behind a glTF file's buffer views, wherever and however they are stored. */
#ifndef TOOL_GLTF_BUFFERS_H
#define TOOL_GLTF_BUFFERS_H

#include "levels/gltf/document.h"

/* The bytes of the object's "bufferView" from its "byteOffset" on; the stride is 0 if packed. */
bool gltf_get_view(gltf_document *document, const json_t *object, gltf_bytes *bytes,
                   size_t *stride);

#endif
