/* Reads a level through Assimp, and flattens its nodes. */
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "algebra/vector.h"
#include "levels/assimp/completeness.h"
#include "levels/assimp/fbx.h"
#include "levels/assimp/isolation.h"
#include "levels/polygon.h"
#include "levels/readers.h"
#include "support/array.h"

typedef struct import_job {
    const char *path;
    const input_file *file;
    bool from_memory;
    level_units units;
} import_job;

typedef struct flattener {
    const struct aiScene *source;
    polygon_corner *corners; /* scratch */
    level *mesh;
    problem *error;
} flattener;

typedef struct format_name {
    char dotted[16]; /* in lower case */
} format_name;

static format_name name_format(const char *extension) {
    format_name name;
    (void)snprintf(name.dotted, sizeof name.dotted, ".%s", extension);
    for (char *at = name.dotted; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    return name;
}

bool assimp_knows_extension(const char *extension) {
    const format_name name = name_format(extension);
    return extension[0] != '\0' && aiIsExtensionSupported(name.dotted);
}

static bool add_mesh(const flattener *state, const struct aiMesh *source, const placement *place) {
    bool done = true;
    for (unsigned index = 0; done && index < source->mNumFaces; index++) {
        const struct aiFace *face = &source->mFaces[index];
        done = polygon_check_size(face->mNumIndices, state->error);
        for (unsigned i = 0; done && i < face->mNumIndices; i++) {
            const struct aiVector3D *vertex = &source->mVertices[face->mIndices[i]];
            state->corners[i].position = vector_make(vertex->x, vertex->y, vertex->z);
        }
        done = done &&
               polygon_add(state->corners, face->mNumIndices, place, state->mesh, state->error);
    }
    return done;
}

/* So that a small file with many instances is refused before it takes time or memory. */
static bool count_node(const flattener *state, const struct aiNode *node, int depth,
                       double *count) {
    if (depth > LEVEL_MAX_NESTING) {
        return PROBLEM(state->error, "nodes are nested deeper than the limit of %d",
                       LEVEL_MAX_NESTING);
    }
    bool done = true;
    for (unsigned i = 0; done && i < node->mNumMeshes; i++) {
        const struct aiMesh *source = state->source->mMeshes[node->mMeshes[i]];
        for (unsigned face = 0; face < source->mNumFaces; face++) {
            const unsigned corners = source->mFaces[face].mNumIndices;
            *count += corners > 2 ? corners - 2 : 0;
        }
        done = level_check_triangle_count(*count, state->error);
    }
    for (unsigned i = 0; done && i < node->mNumChildren; i++) {
        done = count_node(state, node->mChildren[i], depth + 1, count);
    }
    return done;
}

static placement place_node(const struct aiNode *node, const placement *parent) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    const placement local = {{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                             {m->a4, m->b4, m->c4}};
    return placement_combine(parent, &local);
}

static bool add_node(const flattener *state, const struct aiNode *node, placement place) {
    bool done = true;
    for (unsigned i = 0; done && i < node->mNumMeshes; i++) {
        done = add_mesh(state, state->source->mMeshes[node->mMeshes[i]], &place);
    }
    for (unsigned i = 0; done && i < node->mNumChildren; i++) {
        done = add_node(state, node->mChildren[i], place_node(node->mChildren[i], &place));
    }
    return done;
}

static bool place_root(const import_job *job, const struct aiScene *source, placement *root,
                       problem *error) {
    /* An FBX root has no transform of its own. Later Assimps put their conversion there. */
    if (strcmp(name_format(path_extension(job->path)).dotted, ".fbx") == 0) {
        return fbx_place_root(source, job->units, root, error);
    }
    const placement given = placement_from_units(job->units);
    *root = place_node(source->mRootNode, &given);
    return true;
}

static const struct aiScene *import(const import_job *job) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    /* Otherwise a file without meshes gets made-up ones. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const unsigned steps = aiProcess_ValidateDataStructure;
    const format_name format = name_format(path_extension(job->path));
    const process_limits before = isolation_tighten(job->file->size);
    const struct aiScene *source =
        job->from_memory
            ? aiImportFileFromMemoryWithProperties(job->file->bytes, (unsigned)job->file->size,
                                                   steps, format.dotted + 1, settings)
            : aiImportFileExWithProperties(job->path, steps, NULL, settings);
    isolation_relax(&before);
    aiReleasePropertyStore(settings);
    return source;
}

static bool import_and_flatten(const void *context, level *mesh, problem *error) {
    const import_job *job = context;
    const struct aiScene *source = import(job);
    if (!source && strstr(aiGetErrorString(), "bad_alloc")) {
        return PROBLEM(error, "out of memory; does it claim more than its %zu bytes can hold?",
                       job->file->size);
    }
    if (!source) {
        return PROBLEM(error, "Assimp cannot read it (%s); try exporting it as .glb or .obj",
                       aiGetErrorString());
    }
    polygon_corner *corners = array_create(POLYGON_MAX_CORNERS, sizeof *corners);
    const flattener state = {source, corners, mesh, error};
    const struct aiNode *node = source->mRootNode;
    double count = 0;
    placement root;
    const bool done =
        (corners || OUT_OF_MEMORY(error)) &&
        (!node || (count_node(&state, node, 0, &count) && place_root(job, source, &root, error) &&
                   add_node(&state, node, root)));
    free(corners);
    aiReleaseImport(source);
    return done;
}

bool assimp_read(const char *path, const input_file *file, bool from_memory, level_units units,
                 level *mesh, problem *error) {
    const import_job job = {path, file, from_memory, units};
    return check_completeness(path_extension(path), file, error) &&
           isolation_read(import_and_flatten, &job, mesh, error);
}
