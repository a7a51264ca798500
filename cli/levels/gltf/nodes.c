/* Walks the default scene of a glTF file: once to count, so that a small file that asks for too
 * much is refused at once, and again to add its triangles. */
#include <string.h>

#include "algebra/vector.h"
#include "levels/gltf/primitive.h"
#include "levels/readers.h"
#include "support/array.h"

enum { TRANSLATION, ROTATION, SCALE, PART_COUNT };

typedef struct node_parts {
    double numbers[PART_COUNT][4];
} node_parts;

static const node_parts default_parts = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
static const size_t part_widths[PART_COUNT] = {3, 4, 3};

typedef struct instances {
    size_t count;
    gltf_accessor parts[PART_COUNT]; /* of width 0 where absent */
} instances;

typedef struct walk {
    gltf_document document;
    level *mesh;
    bool counting;
    double triangle_count;
    const placement *root;
    gltf_node_place *nodes; /* found while counting */
} walk;

static placement place_parts(const node_parts *parts) {
    const double *move = parts->numbers[TRANSLATION];
    const double *turn = parts->numbers[ROTATION];
    const double *scale = parts->numbers[SCALE];
    /* Rounded or quantised rotations are not quite of unit length. */
    const double length = hypot(hypot(turn[0], turn[1]), hypot(turn[2], turn[3]));
    const double factor = length > 0 ? 1 / length : 0;
    const amble_quat rotation = {turn[0] * factor, turn[1] * factor, turn[2] * factor,
                                 turn[3] * factor};
    return placement_from_parts(vector_make(move[0], move[1], move[2]), rotation,
                                vector_make(scale[0], scale[1], scale[2]));
}

static bool read_numbers(const json_t *node, const char *key, size_t count, double *numbers,
                         problem *error) {
    const json_t *array = json_object_get(node, key);
    for (size_t i = 0; array && i < count; i++) {
        if (json_array_size(array) != count || !json_is_number(json_array_get(array, i))) {
            return PROBLEM(error, "a node's %s must be %zu numbers", key, count);
        }
        numbers[i] = json_number_value(json_array_get(array, i));
    }
    return true;
}

static bool place_node(const json_t *node, placement *place, problem *error) {
    if (json_object_get(node, "matrix")) {
        double m[16] = {0};
        const bool done = read_numbers(node, "matrix", COUNT_OF(m), m, error);
        *place = placement_from_columns(m);
        return done;
    }
    static const char *const keys[PART_COUNT] = {"translation", "rotation", "scale"};
    node_parts parts = default_parts;
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (!read_numbers(node, keys[part], part_widths[part], parts.numbers[part], error)) {
            return false;
        }
    }
    *place = place_parts(&parts);
    return true;
}

static bool open_instances(gltf_document *document, const json_t *node, instances *copies) {
    static const char *const keys[PART_COUNT] = {"TRANSLATION", "ROTATION", "SCALE"};
    const json_t *attributes =
        json_object_get(gltf_get_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    *copies = (instances){.count = 1};
    bool counted = false;
    for (size_t part = 0; part < PART_COUNT; part++) {
        const json_t *index = json_object_get(attributes, keys[part]);
        if (!index) {
            continue;
        }
        if (!gltf_accessor_open(document, index, part_widths[part], &copies->parts[part])) {
            return false;
        }
        if (counted && copies->count != copies->parts[part].count) {
            return PROBLEM(document->error, "its instance attributes differ in length");
        }
        copies->count = copies->parts[part].count;
        counted = true;
    }
    return true;
}

static placement place_instance(const instances *copies, size_t instance, const placement *node) {
    node_parts parts = default_parts;
    for (size_t part = 0; part < PART_COUNT; part++) {
        gltf_accessor_get(&copies->parts[part], instance, parts.numbers[part]);
    }
    const placement local = place_parts(&parts);
    return placement_combine(node, &local);
}

static bool add_primitive(walk *state, const json_t *object, const gltf_skin *skin,
                          const instances *copies, const placement *place) {
    gltf_primitive primitive;
    if (!gltf_primitive_open(&state->document, object, skin, &primitive)) {
        return false;
    }
    if (state->counting) {
        /* One without triangles still costs time, so it counts as one. */
        state->triangle_count += fmax(1, (double)primitive.triangle_count * (double)copies->count);
        state->mesh->points_and_lines += primitive.triangle_count == 0;
        return level_check_triangle_count(state->triangle_count, state->document.error);
    }
    bool done = true;
    for (size_t part = 0; done && part < PART_COUNT; part++) {
        done = gltf_accessor_check_data(&copies->parts[part], state->document.error);
    }
    for (size_t i = 0; done && primitive.triangle_count > 0 && i < copies->count; i++) {
        const placement instance = place_instance(copies, i, primitive.skin ? state->root : place);
        done = gltf_primitive_add(&state->document, &primitive, &instance, state->mesh);
    }
    gltf_primitive_close(&primitive);
    return done;
}

static bool add_mesh(walk *state, const json_t *node, const placement *place) {
    const json_t *index = json_object_get(node, "mesh");
    if (!index) {
        return true;
    }
    json_t *mesh = NULL;
    instances copies;
    gltf_skin skin;
    const json_t *skin_index = json_object_get(node, "skin");
    if (!gltf_look_up(&state->document, "meshes", index, &mesh) ||
        !open_instances(&state->document, node, &copies) ||
        (skin_index && !gltf_skin_open(&state->document, skin_index, state->nodes, &skin))) {
        return false;
    }
    const json_t *primitives = json_object_get(mesh, "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        if (!add_primitive(state, json_array_get(primitives, i), skin_index ? &skin : NULL, &copies,
                           place)) {
            return PROBLEM_IN(state->document.error, "meshes[%.0f].primitives[%zu]",
                              json_number_value(index), i);
        }
    }
    return true;
}

static bool add_nodes(walk *state, const json_t *indices, const placement *parent, int depth) {
    problem *error = state->document.error;
    for (size_t i = 0; i < json_array_size(indices); i++) {
        json_t *node = NULL;
        placement local;
        if (!gltf_look_up(&state->document, "nodes", json_array_get(indices, i), &node) ||
            !place_node(node, &local, error)) {
            return false;
        }
        const size_t index = (size_t)json_number_value(json_array_get(indices, i));
        if (state->counting && state->nodes[index].in_scene) {
            return PROBLEM(error, "nodes[%zu] has two parents, or contains itself", index);
        }
        if (depth > LEVEL_MAX_NESTING) {
            return PROBLEM(error, "nodes are nested deeper than the limit of %d",
                           LEVEL_MAX_NESTING);
        }
        const placement place = placement_combine(parent, &local);
        if (state->counting) {
            state->nodes[index] = (gltf_node_place){place, true};
        }
        if (!add_mesh(state, node, &place) ||
            !add_nodes(state, json_object_get(node, "children"), &place, depth + 1)) {
            return false;
        }
    }
    return true;
}

static bool walk_scene(walk *state) {
    const json_t *document = state->document.root;
    size_t index = 0;
    if (!gltf_get_size(&state->document, document, "scene", &index)) {
        return false;
    }
    const json_t *shown = json_array_get(json_object_get(document, "scenes"), index);
    if (!shown) {
        return PROBLEM(state->document.error, "scenes[%zu] does not exist", index);
    }
    state->nodes =
        array_create(json_array_size(json_object_get(document, "nodes")), sizeof *state->nodes);
    if (!state->nodes) {
        return OUT_OF_MEMORY(state->document.error);
    }
    const json_t *roots = json_object_get(shown, "nodes");
    state->counting = true;
    const bool counted = add_nodes(state, roots, &PLACEMENT_IDENTITY, 1);
    state->counting = false;
    return counted && add_nodes(state, roots, state->root, 1);
}

bool gltf_read(const char *path, const input_file *file, const placement *root, level *mesh,
               problem *error) {
    walk state = {.mesh = mesh, .root = root};
    const bool done = gltf_open(&state.document, path, file, error) && walk_scene(&state);
    free(state.nodes);
    gltf_close(&state.document);
    return done;
}
