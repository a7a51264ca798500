/* A skinned mesh is placed by its joints, as the scene poses them, and not by its own node. */
#ifndef TOOL_GLTF_SKIN_H
#define TOOL_GLTF_SKIN_H

#include "levels/gltf/accessor.h"
#include "levels/placement.h"

typedef struct gltf_node_place {
    placement place; /* in the scene */
    bool in_scene;
} gltf_node_place;

typedef struct gltf_skin {
    const gltf_document *document;
    const gltf_node_place *nodes;
    const json_t *joints;
    gltf_accessor inverse_binds; /* of width 0 where absent */
} gltf_skin;

/* `nodes` has one for each of the document's. */
bool gltf_skin_open(gltf_document *document, const json_t *index, const gltf_node_place *nodes,
                    gltf_skin *skin);

/* From the mesh to the scene, for one vertex. `influences` are `set_count` pairs of accessors:
 * four joints, then their weights. */
bool gltf_skin_place_vertex(const gltf_skin *skin, const gltf_accessor *influences,
                            size_t set_count, size_t vertex, placement *place);

#endif
