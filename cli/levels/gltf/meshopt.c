#include "levels/gltf/meshopt.h"

#include <meshoptimizer.h>
#include <string.h>

#include "support/array.h"

/* No version of the format packs tighter, so a larger claim is refused before it takes memory. */
enum { MOST_COMPRESSION = 1024, UNKNOWN_VERSION = -1 };

typedef int (*decoder_fn)(void *out, size_t count, size_t stride, const unsigned char *in,
                          size_t size);
typedef void (*filter_fn)(void *data, size_t count, size_t stride);

static bool has_word(const json_t *extension, const char *key, const char *word) {
    const char *text = json_string_value(json_object_get(extension, key));
    return text && strcmp(text, word) == 0;
}

/* Null if the mode does not allow the layout, which the library would only assert. */
static decoder_fn choose_decoder(const json_t *extension, size_t count, size_t stride) {
    if (has_word(extension, "mode", "ATTRIBUTES")) {
        return stride > 0 && stride % 4 == 0 && stride <= 256 ? meshopt_decodeVertexBuffer : NULL;
    }
    if (stride != 2 && stride != 4) {
        return NULL;
    }
    if (has_word(extension, "mode", "TRIANGLES")) {
        return count % 3 == 0 ? meshopt_decodeIndexBuffer : NULL;
    }
    return has_word(extension, "mode", "INDICES") ? meshopt_decodeIndexSequence : NULL;
}

static bool choose_filter(const json_t *extension, size_t stride, filter_fn *filter) {
    if (has_word(extension, "filter", "OCTAHEDRAL")) {
        *filter = meshopt_decodeFilterOct;
        return stride == 4 || stride == 8;
    }
    if (has_word(extension, "filter", "QUATERNION")) {
        *filter = meshopt_decodeFilterQuat;
        return stride == 8;
    }
    if (has_word(extension, "filter", "EXPONENTIAL")) {
        *filter = meshopt_decodeFilterExp;
        return stride % 4 == 0;
    }
    *filter = NULL;
    return !json_object_get(extension, "filter") || has_word(extension, "filter", "NONE");
}

bool gltf_meshopt_decode(gltf_document *document, const json_t *extension, gltf_bytes packed,
                         input_file *decoded) {
    problem *error = document->error;
    size_t count = 0;
    size_t stride = 0;
    if (!gltf_get_size(document, extension, "count", &count) ||
        !gltf_get_size(document, extension, "byteStride", &stride)) {
        return false;
    }
    const decoder_fn decode = choose_decoder(extension, count, stride);
    filter_fn filter = NULL;
    if (!decode || !choose_filter(extension, stride, &filter)) {
        return PROBLEM(error, "its meshopt mode, filter, count and byteStride do not go together");
    }
    const uint64_t size = (uint64_t)count * stride;
    if (!gltf_count_bytes(document, size)) {
        return false;
    }
    if (size / MOST_COMPRESSION > packed.size) {
        return PROBLEM(error, "its meshopt data is cut short");
    }
    *decoded = (input_file){array_create(count, stride), (size_t)size};
    if (!decoded->bytes) {
        return OUT_OF_MEMORY(error);
    }
    const int result = decode(decoded->bytes, count, stride, packed.data, packed.size);
    if (result == UNKNOWN_VERSION) {
        return PROBLEM(error, "its meshopt data is damaged, or newer than this build's "
                              "meshoptimizer; export it with EXT_meshopt_compression");
    }
    if (result == 0 && filter) {
        filter(decoded->bytes, count, stride);
    }
    return result == 0 || PROBLEM(error, "its meshopt data is damaged or cut short");
}
