/* Feeds arbitrary bytes to the OBJ, PLY and glTF readers, and to the checks made before Assimp. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "levels/assimp/completeness.h"
#include "levels/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input_file file = {calloc(size + 1, 1), size};
    if (!file.bytes) {
        return 0;
    }
    memcpy(file.bytes, data, size);
    const placement root = PLACEMENT_IDENTITY;
    level mesh = {0};
    problem error = {""};
    const char *const checked[] = {"stl", "off", "dxf"};
    for (size_t i = 0; i < sizeof checked / sizeof *checked; i++) {
        problem cause = {""};
        if (!check_completeness(checked[i], &file, &cause) && cause.message[0] == '\0') {
            abort();
        }
    }
    const bool done =
        input_file_make_utf8(&file, &error) &&
        (file.bytes[0] == '{' || strncmp(file.bytes, "glTF", 4) == 0
             ? gltf_read(NULL, &file, &root, &mesh, &error)
         : strncmp(file.bytes, "ply", 3) == 0 ? ply_read(&file, &root, &mesh, &error)
                                              : obj_read(&file, &root, &mesh, &error));
    bool sound = done || error.message[0] != '\0';
    for (size_t i = 0; i < 3 * (size_t)mesh.triangle_count; i++) {
        sound = sound && mesh.indices[i] < mesh.vertex_count &&
                isfinite(mesh.vertices[3 * (size_t)mesh.indices[i]]);
    }
    if (!sound) {
        abort();
    }
    level_free(&mesh);
    free(file.bytes);
    return 0;
}
