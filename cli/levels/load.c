/* Picks the reader for a level file. */
#include <string.h>
#include <strings.h>

#include "levels/readers.h"
#include "support/array.h"
#include "support/random.h"

static bool read_contents(const char *path, input_file *file, level_units units, level *mesh,
                          problem *error) {
    const char *extension = path_extension(path);
    const placement root = placement_from_units(units);
    const bool marked = input_file_has_byte_order_mark(file);
    if (!input_file_make_utf8(file, error)) {
        return false;
    }
    if (file->size == 0) {
        return PROBLEM(error, "the file is empty");
    }
    if (strncmp(file->bytes, "version https://git-lfs", 23) == 0) {
        return PROBLEM(error, "this is a Git LFS pointer; fetch the file with `git lfs pull`");
    }
    if (strncmp(file->bytes, "glTF", 4) == 0 || strcasecmp(extension, "gltf") == 0 ||
        strcasecmp(extension, "glb") == 0) {
        return gltf_read(path, file, &root, mesh, error);
    }
    if (strcasecmp(extension, "obj") == 0) {
        return obj_read(file, &root, mesh, error);
    }
    if (strcasecmp(extension, "ply") == 0) {
        return ply_read(file, &root, mesh, error);
    }
    if (!assimp_knows_extension(extension)) {
        return PROBLEM(error, "the name does not end in a level format, such as .obj, .glb, "
                              ".gltf, .fbx, .dae, .stl or .ply");
    }
    return assimp_read(path, file, marked, units, mesh, error);
}

static size_t hash_vertex(const float *vertex) {
    uint32_t words[3];
    memcpy(words, vertex, sizeof words);
    random_stream mixer = random_make((uint64_t)words[0] << 32U | words[1], words[2]);
    return (size_t)random_bits(&mixer);
}

static bool same_vertex(const float *a, const float *b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Readers give each triangle its own vertices, but engines find inner edges by shared ones. */
static bool join_vertices(level *mesh, problem *error) {
    size_t slot_count = 2;
    while (slot_count < 2 * (size_t)mesh->vertex_count) {
        slot_count *= 2;
    }
    uint32_t *slots = array_create(slot_count, sizeof *slots); /* a kept vertex, plus one */
    if (!slots) {
        return OUT_OF_MEMORY(error);
    }
    uint32_t kept = 0;
    for (size_t corner = 0; corner < mesh->vertex_count; corner++) {
        const float *vertex = mesh->vertices + 3 * corner;
        size_t slot = hash_vertex(vertex) & (slot_count - 1);
        while (slots[slot] && !same_vertex(vertex, mesh->vertices + 3 * (slots[slot] - 1UL))) {
            slot = (slot + 1) & (slot_count - 1);
        }
        if (!slots[slot]) {
            memmove(mesh->vertices + 3 * (size_t)kept, vertex, 3 * sizeof *vertex);
            slots[slot] = ++kept;
        }
        mesh->indices[corner] = slots[slot] - 1;
    }
    mesh->vertex_count = kept;
    free(slots);
    return true;
}

bool level_load(const char *path, const level_units *units, level *result, problem *error) {
    *result = (level){0};
    input_file file;
    bool done = input_file_read(path, LEVEL_MAX_FILE_SIZE, &file, error) &&
                read_contents(path, &file, units ? *units : (level_units){0}, result, error);
    free(file.bytes);
    if (done && result->triangle_count == 0) {
        done = PROBLEM(error, "it has no triangles%s",
                       result->points_and_lines ? ", only points or lines" : "");
    }
    if (done && join_vertices(result, error)) {
        return true;
    }
    level_free(result);
    return PROBLEM_IN(error, "%s", path);
}
