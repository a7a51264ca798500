#include "levels/gltf/skin.h"

#include "algebra/vector.h"

bool gltf_skin_open(gltf_document *document, const json_t *index, const gltf_node_place *nodes,
                    gltf_skin *skin) {
    json_t *object = NULL;
    if (!gltf_look_up(document, "skins", index, &object)) {
        return false;
    }
    *skin = (gltf_skin){document, nodes, json_object_get(object, "joints"), {0}};
    const json_t *matrices = json_object_get(object, "inverseBindMatrices");
    return !matrices ||
           (gltf_accessor_open(document, matrices, 16, &skin->inverse_binds) &&
            gltf_accessor_check_data(&skin->inverse_binds, document->error) &&
            (skin->inverse_binds.count >= json_array_size(skin->joints) ||
             PROBLEM(document->error, "a skin has fewer inverseBindMatrices than joints")));
}

static bool place_joint(const gltf_skin *skin, double joint, placement *place) {
    if (!(joint >= 0 && joint < (double)json_array_size(skin->joints))) {
        return PROBLEM(skin->document->error, "its skin has no joint %g", joint);
    }
    const json_t *index = json_array_get(skin->joints, (size_t)joint);
    json_t *node = NULL;
    if (!gltf_look_up(skin->document, "nodes", index, &node)) {
        return false;
    }
    const gltf_node_place *posed = &skin->nodes[(size_t)json_number_value(index)];
    /* glTF forbids a joint outside the scene. It leaves its vertices as they were bound. */
    *place = posed->in_scene ? posed->place : PLACEMENT_IDENTITY;
    if (posed->in_scene && skin->inverse_binds.width > 0) {
        double matrix[16];
        gltf_accessor_get(&skin->inverse_binds, (size_t)joint, matrix);
        const placement inverse_bind = placement_from_columns(matrix);
        *place = placement_combine(&posed->place, &inverse_bind);
    }
    return true;
}

static placement mix_placements(placement from, const placement *to, double share) {
    for (size_t i = 0; i < 3; i++) {
        from.axes[i] = vector_mix(from.axes[i], to->axes[i], share);
    }
    from.origin = vector_mix(from.origin, to->origin, share);
    return from;
}

bool gltf_skin_place_vertex(const gltf_skin *skin, const gltf_accessor *influences,
                            size_t set_count, size_t vertex, placement *place) {
    *place = PLACEMENT_IDENTITY;
    /* A running mean, since quantised weights do not quite add up to one. */
    double total = 0;
    for (size_t set = 0; set < set_count; set++) {
        double joints[4];
        double weights[4];
        gltf_accessor_get(&influences[2 * set], vertex, joints);
        gltf_accessor_get(&influences[2 * set + 1], vertex, weights);
        for (size_t i = 0; i < 4; i++) {
            placement joint;
            if (!(weights[i] > 0)) {
                continue;
            }
            if (!place_joint(skin, joints[i], &joint)) {
                return false;
            }
            total += weights[i];
            *place = mix_placements(*place, &joint, weights[i] / total);
        }
    }
    return true;
}
