#include "levels/gltf/buffers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "levels/gltf/meshopt.h"
#include "levels/level.h"

static bool decode_data_uri(const char *uri, input_file *buffer, problem *error) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = strstr(uri, ";base64,");
    if (!text) {
        return PROBLEM(error, "a buffer's data is not base64");
    }
    buffer->bytes = malloc(strlen(text));
    if (!buffer->bytes) {
        return OUT_OF_MEMORY(error);
    }
    uint32_t bits = 0;
    unsigned bit_count = 0;
    for (text += strlen(";base64,"); *text && *text != '='; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit) {
            return PROBLEM(error, "a buffer's base64 data is damaged");
        }
        bits = (bits & 0xffU) << 6U | (uint32_t)(digit - digits);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            buffer->bytes[buffer->size++] = (char)(bits >> bit_count & 0xffU);
        }
    }
    return true;
}

static void decode_percents(char *text) {
    char *out = text;
    for (; *text; text++) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) &&
            isxdigit((unsigned char)text[2])) {
            const char digits[3] = {text[1], text[2], '\0'};
            *out++ = (char)strtol(digits, NULL, 16);
            text += 2;
        } else {
            *out++ = *text;
        }
    }
    *out = '\0';
}

static bool read_buffer_file(gltf_document *document, const char *uri, input_file *buffer) {
    if (!document->path || strstr(uri, "://")) {
        return PROBLEM(document->error, "the buffer %.200s is a link; save it beside the file",
                       uri);
    }
    char *path = path_resolve(document->path, uri);
    if (!path) {
        return OUT_OF_MEMORY(document->error);
    }
    decode_percents(path + strlen(path) - strlen(uri));
    const bool done = input_file_read(path, LEVEL_MAX_FILE_SIZE, buffer, document->error) ||
                      PROBLEM_IN(document->error, "its buffer %s", path);
    free(path);
    return done && gltf_count_bytes(document, buffer->size);
}

static bool get_buffer(gltf_document *document, const json_t *index, gltf_bytes *bytes) {
    json_t *description = NULL;
    if (!gltf_look_up(document, "buffers", index, &description)) {
        return false;
    }
    const char *uri = json_string_value(json_object_get(description, "uri"));
    if (!uri) {
        *bytes = document->binary_chunk;
        return bytes->data || PROBLEM(document->error, "a buffer has no data");
    }
    input_file *buffer = &document->buffers[(size_t)json_number_value(index)];
    if (!buffer->bytes &&
        !(strncmp(uri, "data:", 5) == 0 ? decode_data_uri(uri, buffer, document->error)
                                        : read_buffer_file(document, uri, buffer))) {
        return false;
    }
    *bytes = (gltf_bytes){(const unsigned char *)buffer->bytes, buffer->size};
    return true;
}

static bool narrow(const gltf_document *document, size_t offset, size_t length, gltf_bytes *bytes) {
    if (offset > bytes->size || length > bytes->size - offset) {
        return PROBLEM(document->error, "a buffer view runs past its buffer; is a file cut short?");
    }
    *bytes = (gltf_bytes){bytes->data + offset, length};
    return true;
}

/* The part of a buffer that a view, or its meshopt extension, names. */
static bool get_range(gltf_document *document, const json_t *object, gltf_bytes *bytes) {
    size_t offset = 0;
    size_t length = 0;
    return gltf_get_size(document, object, "byteOffset", &offset) &&
           gltf_get_size(document, object, "byteLength", &length) &&
           get_buffer(document, json_object_get(object, "buffer"), bytes) &&
           narrow(document, offset, length, bytes);
}

static bool get_decoded(gltf_document *document, size_t view, const json_t *extension,
                        gltf_bytes *bytes) {
    input_file *decoded = &document->decoded_views[view];
    if (!decoded->bytes && !(get_range(document, extension, bytes) &&
                             gltf_meshopt_decode(document, extension, *bytes, decoded))) {
        return PROBLEM_IN(document->error, "bufferViews[%zu]", view);
    }
    *bytes = (gltf_bytes){(const unsigned char *)decoded->bytes, decoded->size};
    return true;
}

bool gltf_get_view(gltf_document *document, const json_t *object, gltf_bytes *bytes,
                   size_t *stride) {
    const json_t *index = json_object_get(object, "bufferView");
    json_t *view = NULL;
    size_t skipped = 0;
    *stride = 0;
    if (!gltf_look_up(document, "bufferViews", index, &view) ||
        !gltf_get_size(document, view, "byteStride", stride) ||
        !gltf_get_size(document, object, "byteOffset", &skipped)) {
        return false;
    }
    const json_t *meshopt = gltf_get_extension(view, document->meshopt_extension);
    return (meshopt ? get_decoded(document, (size_t)json_number_value(index), meshopt, bytes)
                    : get_range(document, view, bytes)) &&
           narrow(document, skipped, bytes->size - skipped, bytes);
}
