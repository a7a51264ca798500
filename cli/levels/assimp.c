/* Reads a level through Assimp, and flattens its nodes. */
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <stdio.h>

#include "algebra/vector.h"
#include "levels/polygon.h"
#include "levels/readers.h"
#include "support/array.h"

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
    polygon_corner *corners = array_create(POLYGON_MAX_CORNERS, sizeof *corners);
    const flattener state = {source, corners, mesh, error};
    const bool done = (corners || OUT_OF_MEMORY(error)) &&
                      (!source->mRootNode || add_node(&state, source->mRootNode, root, 0));
    free(corners);
    aiReleaseImport(source);
    return done;
}
