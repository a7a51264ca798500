#include "levels/gltf/document.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "levels/level.h"
#include "support/array.h"
#include "support/json_text.h"

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static bool split_glb(gltf_document *document, gltf_bytes *text) {
    const gltf_bytes file = *text;
    if (file.size < GLB_HEADER_SIZE || read_little_endian(file.data + 8, 4) > file.size) {
        return PROBLEM(document->error, "the file is cut short");
    }
    if (read_little_endian(file.data + 4, 4) != 2) {
        return PROBLEM(document->error, "only glTF 2.0 can be read; export it again");
    }
    const size_t end = read_little_endian(file.data + 8, 4);
    text->size = 0;
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= end;) {
        const unsigned char *header = file.data + at;
        const gltf_bytes chunk = {header + CHUNK_HEADER_SIZE, read_little_endian(header, 4)};
        at += CHUNK_HEADER_SIZE;
        if (chunk.size > end - at) {
            return PROBLEM(document->error, "a chunk runs past the end of the file");
        }
        if (memcmp(header + 4, "JSON", 4) == 0) {
            *text = chunk;
        } else if (memcmp(header + 4, "BIN", 4) == 0) {
            document->binary_chunk = chunk;
        }
        at += chunk.size;
    }
    /* Some exporters pad the text with zeros. */
    while (text->size > 0 && text->data[text->size - 1] == 0) {
        text->size--;
    }
    return text->size > 0 || PROBLEM(document->error, "it has no JSON chunk");
}

static bool can_honour(const char *extension) {
    static const char *const known_or_cosmetic[] = {"KHR_draco_mesh_compression",
                                                    "KHR_mesh_quantization",
                                                    "EXT_mesh_gpu_instancing",
                                                    "_materials_",
                                                    "_texture_",
                                                    "_lights_",
                                                    "_techniques_",
                                                    "_animation_"};
    for (size_t i = 0; i < COUNT_OF(known_or_cosmetic); i++) {
        if (strstr(extension, known_or_cosmetic[i])) {
            return true;
        }
    }
    return false;
}

static bool check_requirements(const gltf_document *document) {
    const json_t *asset = json_object_get(document->root, "asset");
    const char *version = json_string_value(json_object_get(asset, "version"));
    if (!version || version[0] != '2') {
        return PROBLEM(document->error, "asset.version: only glTF 2.0 can be read");
    }
    const json_t *required = json_object_get(document->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !can_honour(name)) {
            return PROBLEM(document->error,
                           "it needs the extension %.80s, which cannot be read; export it again "
                           "without that, uncompressed or with Draco",
                           name);
        }
    }
    return true;
}

bool gltf_open(gltf_document *document, const char *path, const input_file *file, problem *error) {
    *document = (gltf_document){.path = path, .bytes_read = file->size, .error = error};
    gltf_bytes text = {(const unsigned char *)file->bytes, file->size};
    if (strncmp(file->bytes, "glTF", 4) == 0 && !split_glb(document, &text)) {
        return false;
    }
    document->root = json_text_parse((const char *)text.data, text.size, JSON_ALLOW_NUL,
                                     LEVEL_MAX_NESTING, error);
    if (!document->root) {
        return PROBLEM_IN(error, "not valid glTF");
    }
    const size_t count = json_array_size(json_object_get(document->root, "buffers"));
    document->buffers = array_create(count, sizeof *document->buffers);
    if (!document->buffers) {
        return OUT_OF_MEMORY(error);
    }
    document->buffer_count = count;
    return check_requirements(document);
}

void gltf_close(gltf_document *document) {
    for (size_t i = 0; i < document->buffer_count; i++) {
        free(document->buffers[i].bytes);
    }
    free(document->buffers);
    json_decref(document->root);
}

static bool is_size(const json_t *value) {
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

bool gltf_look_up(const gltf_document *document, const char *list, const json_t *index,
                  json_t **item) {
    if (!is_size(index)) {
        return PROBLEM(document->error, "an index into %s is missing or not a whole number", list);
    }
    const size_t at = (size_t)json_number_value(index);
    *item = json_array_get(json_object_get(document->root, list), at);
    return json_is_object(*item) || PROBLEM(document->error, "%s[%zu] does not exist", list, at);
}

bool gltf_get_size(const gltf_document *document, const json_t *object, const char *key,
                   size_t *value) {
    const json_t *found = json_object_get(object, key);
    if (found && !is_size(found)) {
        return PROBLEM(document->error, "%s must be a whole number below 2^32", key);
    }
    if (found) {
        *value = (size_t)json_number_value(found);
    }
    return true;
}

json_t *gltf_get_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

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
    document->bytes_read += buffer->size;
    return done && (document->bytes_read <= LEVEL_MAX_FILE_SIZE ||
                    PROBLEM(document->error, "with its buffers it is over the limit of %ld MiB",
                            LEVEL_MAX_FILE_SIZE / 1024 / 1024));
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

bool gltf_get_view(gltf_document *document, const json_t *object, gltf_bytes *bytes,
                   size_t *stride) {
    json_t *view = NULL;
    size_t offset = 0;
    size_t length = 0;
    size_t skipped = 0;
    *stride = 0;
    if (!gltf_look_up(document, "bufferViews", json_object_get(object, "bufferView"), &view) ||
        !gltf_get_size(document, view, "byteOffset", &offset) ||
        !gltf_get_size(document, view, "byteLength", &length) ||
        !gltf_get_size(document, view, "byteStride", stride) ||
        !gltf_get_size(document, object, "byteOffset", &skipped) ||
        !get_buffer(document, json_object_get(view, "buffer"), bytes)) {
        return false;
    }
    if (offset > bytes->size || length > bytes->size - offset || skipped > length) {
        return PROBLEM(document->error, "a buffer view runs past its buffer; is a file cut short?");
    }
    *bytes = (gltf_bytes){bytes->data + offset + skipped, length - skipped};
    return true;
}
