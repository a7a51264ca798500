#include "levels/gltf/draco.h"

#include <cstdlib>
#include <draco/compression/decode.h>
#include <exception>

namespace {

bool copy_corners(const draco::Mesh &mesh, const draco::PointAttribute &positions, float *out) {
    for (uint32_t face = 0; face < mesh.num_faces(); face++) {
        for (const draco::PointIndex &point : mesh.face(draco::FaceIndex(face))) {
            if (point.value() >= mesh.num_points()) {
                return false;
            }
            const draco::AttributeValueIndex value = positions.mapped_index(point);
            if (value.value() >= positions.size() || !positions.ConvertValue(value, 3, out)) {
                return false;
            }
            out += 3;
        }
    }
    return true;
}

} // namespace

bool draco_decode(const unsigned char *data, size_t size, uint32_t attribute_id, bool normalized,
                  float **corners, size_t *triangle_count, problem *error) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    draco::Mesh mesh;
    const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
    if (!status.ok()) {
        return PROBLEM(error, "its Draco data cannot be decoded (%s); export it uncompressed",
                       status.error_msg());
    }
    const int attribute = mesh.GetAttributeIdByUniqueId(attribute_id);
    if (attribute < 0) {
        return PROBLEM(error, "its Draco data has no positions");
    }
    mesh.attribute(attribute)->set_normalized(normalized);
    *triangle_count = mesh.num_faces();
    *corners = static_cast<float *>(std::calloc(*triangle_count + 1, 9 * sizeof(float)));
    if (*corners == nullptr) {
        return OUT_OF_MEMORY(error);
    }
    return copy_corners(mesh, *mesh.attribute(attribute), *corners) ||
           PROBLEM(error, "its Draco data is damaged");
} catch (const std::exception &cause) {
    return PROBLEM(error, "its Draco data cannot be decoded (%s)", cause.what());
}
