/* Reads a level through Assimp, and flattens its nodes. */
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <stdio.h>

#include "levels/readers.h"
#include "support/vector.h"

typedef struct flattener {
    const struct aiScene *source;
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
    for (unsigned face = 0; face < source->mNumFaces; face++) {
        if (source->mFaces[face].mNumIndices != 3) {
            state->mesh->points_and_lines++;
            continue;
        }
        amble_vec3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            const struct aiVector3D *vertex = &source->mVertices[source->mFaces[face].mIndices[i]];
            corners[i] = vector_make(vertex->x, vertex->y, vertex->z);
        }
        if (!placement_add_triangle(place, corners, state->mesh, state->error)) {
            return false;
        }
    }
    return true;
}

static bool add_node(const flattener *state, const struct aiNode *node, const placement *parent,
                     int depth) {
    if (depth > LEVEL_MAX_NESTING) {
        return PROBLEM(state->error, "nodes are nested deeper than the limit of %d",
                       LEVEL_MAX_NESTING);
    }
    const struct aiMatrix4x4 *m = &node->mTransformation;
    const placement local = {{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                             {m->a4, m->b4, m->c4}};
    const placement place = placement_combine(parent, &local);
    bool done = true;
    for (unsigned i = 0; done && i < node->mNumMeshes; i++) {
        done = add_mesh(state, state->source->mMeshes[node->mMeshes[i]], &place);
    }
    for (unsigned i = 0; done && i < node->mNumChildren; i++) {
        done = add_node(state, node->mChildren[i], &place, depth + 1);
    }
    return done;
}

static uint64_t count_triangles(const struct aiScene *source) {
    uint64_t count = 0;
    for (unsigned mesh = 0; mesh < source->mNumMeshes; mesh++) {
        for (unsigned face = 0; face < source->mMeshes[mesh]->mNumFaces; face++) {
            const unsigned corners = source->mMeshes[mesh]->mFaces[face].mNumIndices;
            count += corners > 2 ? corners - 2 : 0;
        }
    }
    return count;
}

static const struct aiScene *import(const char *path, const input_file *contents) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    /* Otherwise a file without meshes gets made-up ones. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const unsigned steps = aiProcess_ValidateDataStructure;
    const format_name format = name_format(path_extension(path));
    const struct aiScene *source =
        contents ? aiImportFileFromMemoryWithProperties(contents->bytes, (unsigned)contents->size,
                                                        steps, format.dotted + 1, settings)
                 : aiImportFileExWithProperties(path, steps, NULL, settings);
    aiReleasePropertyStore(settings);
    return source;
}

bool assimp_read(const char *path, const input_file *contents, const placement *root, level *mesh,
                 problem *error) {
    const struct aiScene *source = import(path, contents);
    if (!source) {
        return PROBLEM(error, "Assimp cannot read it (%s); try exporting it as .glb or .obj",
                       aiGetErrorString());
    }
    const uint64_t expected = count_triangles(source);
    if (!level_check_triangle_count((double)expected, error)) {
        aiReleaseImport(source);
        return false;
    }
    /* A failure here releases the scene. */
    source = aiApplyPostProcessing(source, aiProcess_Triangulate);
    if (!source) {
        return PROBLEM(error, "Assimp cannot cut its polygons into triangles; export triangles");
    }
    mesh->lost_triangles = expected - count_triangles(source);
    const flattener state = {source, mesh, error};
    const bool done = !source->mRootNode || add_node(&state, source->mRootNode, root, 0);
    aiReleaseImport(source);
    return done;
}
