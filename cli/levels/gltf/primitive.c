#include "levels/gltf/primitive.h"

#include <stdlib.h>

#include "algebra/vector.h"
#include "levels/gltf/buffers.h"
#include "levels/gltf/draco.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

static const char *const attribute_names[GLTF_MAX_ATTRIBUTES] = {
    "POSITION", "JOINTS_0",  "WEIGHTS_0", "JOINTS_1", "WEIGHTS_1",
    "JOINTS_2", "WEIGHTS_2", "JOINTS_3",  "WEIGHTS_3"};

static bool open_attributes(gltf_document *document, const json_t *attributes,
                            const gltf_skin *skin, gltf_primitive *primitive) {
    size_t count = 1;
    while (skin && count < GLTF_MAX_ATTRIBUTES &&
           json_object_get(attributes, attribute_names[count])) {
        count += 2;
    }
    primitive->attribute_count = count;
    primitive->skin = count > 1 ? skin : NULL;
    for (size_t i = 0; i < count; i++) {
        if (!gltf_accessor_open(document, json_object_get(attributes, attribute_names[i]),
                                i == 0 ? 3 : 4, &primitive->attributes[i])) {
            return false;
        }
        if (primitive->attributes[i].count != primitive->attributes[0].count) {
            return PROBLEM(document->error, "%s and POSITION differ in length", attribute_names[i]);
        }
    }
    return true;
}

bool gltf_primitive_open(gltf_document *document, const json_t *object, const gltf_skin *skin,
                         gltf_primitive *primitive) {
    const json_t *attributes = json_object_get(object, "attributes");
    const json_t *indices = json_object_get(object, "indices");
    *primitive = (gltf_primitive){.object = object, .mode = MODE_TRIANGLES, .indexed = indices};
    if (!gltf_get_size(document, object, "mode", &primitive->mode)) {
        return false;
    }
    if (primitive->mode > MODE_FAN) {
        return PROBLEM(document->error, "mode %zu is not one of glTF's", primitive->mode);
    }
    if (primitive->mode < MODE_TRIANGLES || !json_object_get(attributes, "POSITION")) {
        return true;
    }
    if (!open_attributes(document, attributes, skin, primitive) ||
        (indices && !gltf_accessor_open(document, indices, 1, &primitive->indices))) {
        return false;
    }
    const size_t corners = indices ? primitive->indices.count : primitive->attributes[0].count;
    if (corners >= 3) {
        primitive->triangle_count = primitive->mode == MODE_TRIANGLES ? corners / 3 : corners - 2;
    }
    return true;
}

void gltf_primitive_close(gltf_primitive *primitive) {
    for (size_t i = 0; i < GLTF_MAX_ATTRIBUTES; i++) {
        free(primitive->decoded[i]);
    }
}

/* Leaves a plain list of triangles. A Draco mesh may come with a plain copy, which any build can
 * read. */
static bool decode(gltf_document *document, gltf_primitive *primitive) {
    const json_t *draco = gltf_get_extension(primitive->object, "KHR_draco_mesh_compression");
    if (!draco || primitive->attributes[0].values.data) {
        return true;
    }
#ifdef AMBLE_WITH_DRACO
    gltf_bytes bytes;
    size_t stride = 0;
    if (!gltf_get_view(document, draco, &bytes, &stride)) {
        return false;
    }
    for (size_t i = 0; i < primitive->attribute_count; i++) {
        gltf_accessor *attribute = &primitive->attributes[i];
        size_t id = UINT32_MAX;
        if (!gltf_get_size(document, json_object_get(draco, "attributes"), attribute_names[i],
                           &id) ||
            !draco_decode(bytes.data, bytes.size,
                          (draco_attribute){(uint32_t)id, attribute->width, attribute->normalized},
                          &primitive->decoded[i], &primitive->triangle_count, document->error)) {
            return false;
        }
        *attribute = gltf_accessor_of_floats(primitive->decoded[i], 3 * primitive->triangle_count,
                                             attribute->width);
    }
    primitive->mode = MODE_TRIANGLES;
    primitive->indexed = false;
    return true;
#else
    return PROBLEM(document->error, "it is compressed with Draco, which this build lacks; install "
                                    "libdraco-dev and build again, or export it uncompressed");
#endif
}

static size_t find_corner(size_t mode, size_t triangle, size_t corner) {
    if (mode == MODE_TRIANGLES) {
        return 3 * triangle + corner;
    }
    if (mode == MODE_FAN) {
        return corner == 0 ? 0 : triangle + corner;
    }
    /* Every other triangle of a strip runs the other way. */
    return triangle + (triangle % 2 && corner > 0 ? 3 - corner : corner);
}

static bool find_vertex(const gltf_primitive *primitive, size_t triangle, size_t corner,
                        size_t *vertex, problem *error) {
    const size_t element = find_corner(primitive->mode, triangle, corner);
    double index = (double)element;
    if (primitive->indexed) {
        gltf_accessor_get(&primitive->indices, element, &index);
    }
    if (!(index >= 0 && index < (double)primitive->attributes[0].count)) {
        return PROBLEM(error, "vertex %g does not exist: there are %zu", index,
                       primitive->attributes[0].count);
    }
    *vertex = (size_t)index;
    return true;
}

static bool get_triangle(const gltf_primitive *primitive, size_t triangle, amble_vec3 corners[3],
                         problem *error) {
    bool mirrored = false;
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = 0;
        if (!find_vertex(primitive, triangle, mirrored ? 3 - i : i, &vertex, error)) {
            return false;
        }
        double numbers[3] = {0};
        gltf_accessor_get(&primitive->attributes[0], vertex, numbers);
        corners[i] = vector_make(numbers[0], numbers[1], numbers[2]);
        if (primitive->skin) {
            placement posed;
            if (!gltf_skin_place_vertex(primitive->skin, primitive->attributes + 1,
                                        primitive->attribute_count / 2, vertex, &posed)) {
                return false;
            }
            corners[i] = placement_apply(&posed, corners[i]);
            mirrored = i == 0 ? placement_is_mirror(&posed) : mirrored;
        }
    }
    return true;
}

bool gltf_primitive_add(gltf_document *document, gltf_primitive *primitive, const placement *place,
                        level *mesh) {
    problem *error = document->error;
    bool done = decode(document, primitive) &&
                (!primitive->indexed || gltf_accessor_check_data(&primitive->indices, error)) &&
                gltf_accessor_check_data(&primitive->attributes[0], error);
    for (size_t triangle = 0; done && triangle < primitive->triangle_count; triangle++) {
        amble_vec3 corners[3];
        done = get_triangle(primitive, triangle, corners, error) &&
               placement_add_triangle(place, corners, mesh, error);
    }
    return done;
}
