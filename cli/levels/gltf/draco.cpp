#include "levels/gltf/draco.h"

#include <cstdlib>
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <exception>

#include "levels/level.h"

namespace {

/* The decoder takes memory for whatever the header claims. It names any other fault itself. */
bool check_claims(draco::DecoderBuffer buffer, problem *error) {
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor) <
            DRACO_BITSTREAM_VERSION(2, 2) ||
        ((header.flags & METADATA_FLAG_MASK) != 0 &&
         !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))) {
        return true;
    }
    const bool edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
    uint8_t traversal = 0;
    uint32_t counts[2] = {};
    if ((edgebreaker && !buffer.Decode(&traversal)) || !draco::DecodeVarint(&counts[0], &buffer) ||
        !draco::DecodeVarint(&counts[1], &buffer)) {
        return true;
    }
    return level_check_triangle_count(counts[edgebreaker ? 1 : 0], error) &&
           level_check_vertex_count(counts[edgebreaker ? 0 : 1], error);
}

bool copy_corners(const draco::Mesh &mesh, const draco::PointAttribute &values, size_t width,
                  float *out) {
    for (uint32_t face = 0; face < mesh.num_faces(); face++) {
        for (const draco::PointIndex &point : mesh.face(draco::FaceIndex(face))) {
            if (point.value() >= mesh.num_points()) {
                return false;
            }
            const draco::AttributeValueIndex value = values.mapped_index(point);
            if (value.value() >= values.size() ||
                !values.ConvertValue(value, static_cast<int8_t>(width), out)) {
                return false;
            }
            out += width;
        }
    }
    return true;
}

} // namespace

bool draco_decode(const unsigned char *data, size_t size, draco_attribute wanted, float **corners,
                  size_t *triangle_count, problem *error) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    if (!check_claims(buffer, error)) {
        return false;
    }
    draco::Mesh mesh;
    const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
    if (!status.ok()) {
        return PROBLEM(error, "its Draco data cannot be decoded (%s); export it uncompressed",
                       status.error_msg());
    }
    const int attribute = mesh.GetAttributeIdByUniqueId(wanted.id);
    if (attribute < 0) {
        return PROBLEM(error, "its Draco data lacks an attribute that it names");
    }
    mesh.attribute(attribute)->set_normalized(wanted.normalized);
    *triangle_count = mesh.num_faces();
    *corners =
        static_cast<float *>(std::calloc(*triangle_count + 1, 3 * wanted.width * sizeof(float)));
    if (*corners == nullptr) {
        return OUT_OF_MEMORY(error);
    }
    return copy_corners(mesh, *mesh.attribute(attribute), wanted.width, *corners) ||
           PROBLEM(error, "its Draco data is damaged");
} catch (const std::exception &cause) {
    return PROBLEM(error, "its Draco data cannot be decoded (%s)", cause.what());
}
