#include "levels/gltf/primitive.h"

#include "algebra/vector.h"
#include "levels/gltf/draco.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

bool gltf_primitive_open(gltf_document *document, const json_t *object, gltf_primitive *primitive) {
    const json_t *positions = json_object_get(json_object_get(object, "attributes"), "POSITION");
    const json_t *indices = json_object_get(object, "indices");
    *primitive = (gltf_primitive){.object = object, .mode = MODE_TRIANGLES, .indexed = indices};
    if (!gltf_get_size(document, object, "mode", &primitive->mode)) {
        return false;
    }
    if (primitive->mode > MODE_FAN) {
        return PROBLEM(document->error, "mode %zu is not one of glTF's", primitive->mode);
    }
    if (primitive->mode < MODE_TRIANGLES || !positions) {
        return true;
    }
    if (!gltf_accessor_open(document, positions, 3, &primitive->positions) ||
        (indices && !gltf_accessor_open(document, indices, 1, &primitive->indices))) {
        return false;
    }
    const size_t corners = indices ? primitive->indices.count : primitive->positions.count;
    if (corners >= 3) {
        primitive->triangle_count = primitive->mode == MODE_TRIANGLES ? corners / 3 : corners - 2;
    }
    return true;
}

/* A Draco mesh may come with a plain copy, which any build can read. */
static bool decode(gltf_document *document, gltf_primitive *primitive) {
    const json_t *draco = gltf_get_extension(primitive->object, "KHR_draco_mesh_compression");
    if (!draco || primitive->decoded || primitive->positions.values.data) {
        return true;
    }
#ifdef AMBLE_WITH_DRACO
    gltf_bytes bytes;
    size_t stride = 0;
    size_t attribute = UINT32_MAX;
    return gltf_get_view(document, draco, &bytes, &stride) &&
           gltf_get_size(document, json_object_get(draco, "attributes"), "POSITION", &attribute) &&
           draco_decode(bytes.data, bytes.size, (uint32_t)attribute,
                        primitive->positions.normalized, &primitive->decoded,
                        &primitive->triangle_count, document->error);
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

static bool get_corner(const gltf_primitive *primitive, size_t triangle, size_t corner,
                       amble_vec3 *position, problem *error) {
    if (primitive->decoded) {
        const float *at = primitive->decoded + 9 * triangle + 3 * corner;
        *position = vector_make(at[0], at[1], at[2]);
        return true;
    }
    const size_t element = find_corner(primitive->mode, triangle, corner);
    double vertex = (double)element;
    if (primitive->indexed) {
        gltf_accessor_get(&primitive->indices, element, &vertex);
    }
    if (!(vertex >= 0 && vertex < (double)primitive->positions.count)) {
        return PROBLEM(error, "vertex %g does not exist: there are %zu", vertex,
                       primitive->positions.count);
    }
    double numbers[3] = {0};
    gltf_accessor_get(&primitive->positions, (size_t)vertex, numbers);
    *position = vector_make(numbers[0], numbers[1], numbers[2]);
    return true;
}

bool gltf_primitive_add(gltf_document *document, gltf_primitive *primitive, const placement *place,
                        level *mesh) {
    bool done =
        decode(document, primitive) &&
        (primitive->decoded || (gltf_accessor_check_data(&primitive->positions, document->error) &&
                                gltf_accessor_check_data(&primitive->indices, document->error)));
    for (size_t triangle = 0; done && triangle < primitive->triangle_count; triangle++) {
        amble_vec3 corners[3];
        for (size_t i = 0; done && i < 3; i++) {
            done = get_corner(primitive, triangle, i, &corners[i], document->error);
        }
        done = done && placement_add_triangle(place, corners, mesh, document->error);
    }
    return done;
}
