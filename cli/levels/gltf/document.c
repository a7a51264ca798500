#include "levels/gltf/document.h"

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
                                                    "EXT_meshopt_compression",
                                                    "KHR_meshopt_compression",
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

static bool check_requirements(gltf_document *document) {
    const json_t *asset = json_object_get(document->root, "asset");
    const char *version = json_string_value(json_object_get(asset, "version"));
    if (!version || version[0] != '2') {
        return PROBLEM(document->error, "asset.version: only glTF 2.0 can be read");
    }
    const json_t *required = json_object_get(document->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        /* Its data may be too new to decode, so a plain copy is preferred where there is one. */
        if (name && strcmp(name, "KHR_meshopt_compression") == 0) {
            document->meshopt_extension = name;
        }
        if (name && !can_honour(name)) {
            return PROBLEM(document->error,
                           "it needs the extension %.80s, which cannot be read; export it again "
                           "without that, uncompressed or with Draco or meshopt",
                           name);
        }
    }
    return true;
}

bool gltf_open(gltf_document *document, const char *path, const input_file *file, problem *error) {
    *document = (gltf_document){.path = path,
                                .meshopt_extension = "EXT_meshopt_compression",
                                .bytes_read = file->size,
                                .error = error};
    gltf_bytes text = {(const unsigned char *)file->bytes, file->size};
    if (strncmp(file->bytes, "glTF", 4) == 0 && !split_glb(document, &text)) {
        return false;
    }
    document->root = json_text_parse((const char *)text.data, text.size, JSON_ALLOW_NUL,
                                     (json_limits){LEVEL_MAX_NESTING, NULL}, error);
    if (!document->root) {
        return PROBLEM_IN(error, "not valid glTF");
    }
    const size_t count = json_array_size(json_object_get(document->root, "buffers"));
    document->buffers = array_create(count, sizeof *document->buffers);
    const size_t view_count = json_array_size(json_object_get(document->root, "bufferViews"));
    document->decoded_views = array_create(view_count, sizeof *document->decoded_views);
    if (!document->buffers || !document->decoded_views) {
        return OUT_OF_MEMORY(error);
    }
    document->buffer_count = count;
    document->view_count = view_count;
    return check_requirements(document);
}

void gltf_close(gltf_document *document) {
    for (size_t i = 0; i < document->buffer_count; i++) {
        free(document->buffers[i].bytes);
    }
    for (size_t i = 0; i < document->view_count; i++) {
        free(document->decoded_views[i].bytes);
    }
    free(document->buffers);
    free(document->decoded_views);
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

bool gltf_count_bytes(gltf_document *document, uint64_t size) {
    document->bytes_read += size;
    return document->bytes_read <= LEVEL_MAX_FILE_SIZE ||
           PROBLEM(document->error, "with its buffers it is over the limit of %ld MiB",
                   LEVEL_MAX_FILE_SIZE / 1024 / 1024);
}
