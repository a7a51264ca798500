/* A half-space, as an endless floor of flush cubes under the plane Y = 0. */
#include "algebra/vector.h"
#include "host/builder.h"

#include <stdlib.h>

/* m. Large enough that few are in reach, and small enough for floats to hold well. */
#define TILE_SIZE 128.0

typedef struct tiling {
    amble_world *world;
    amble_shape_id tile;
} tiling;

static void emit_tiles(void *context, const amble_bounds *bounds, amble_sink *sink) {
    const tiling *tiles = context;
    if (bounds->min.y > 0 || bounds->max.y < -TILE_SIZE) {
        return;
    }
    const int64_t last_x = llround(bounds->max.x / TILE_SIZE);
    const int64_t last_z = llround(bounds->max.z / TILE_SIZE);
    for (int64_t z = llround(bounds->min.z / TILE_SIZE); z <= last_z; z++) {
        for (int64_t x = llround(bounds->min.x / TILE_SIZE); x <= last_x; x++) {
            const amble_pose pose = pose_at(vector_scale(vector_make(x, -0.5, z), TILE_SIZE));
            const uint32_t id = (uint32_t)z << 16 | (uint16_t)x;
            amble_sink_add_shape(sink, id, tiles->tile, &pose, AMBLE_BODY_MATERIAL);
        }
    }
}

static void release_tiles(void *context) {
    tiling *tiles = context;
    amble_shape_destroy(tiles->world, tiles->tile);
    free(tiles);
}

static amble_quat rotation_from_y(amble_vec3 up) {
    const amble_quat halfway = {up.z, 0, -up.x, 1 + up.y};
    const double length = sqrt(up.z * up.z + up.x * up.x + halfway.w * halfway.w);
    if (length < 1e-9) {
        return (amble_quat){1, 0, 0, 0};
    }
    return quaternion_make(vector_scale(quaternion_vector(halfway), 1 / length),
                           halfway.w / length);
}

void amble_builder_add_half_space(amble_builder *builder, const amble_pose *pose, amble_vec3 normal,
                                  double offset) {
    const double length = vector_length(normal);
    if (!(length > 0)) {
        amble_builder_refuse(builder, AMBLE_ERROR_ZERO_DIRECTION, "plane");
        return;
    }
    tiling *tiles = malloc(sizeof *tiles);
    const amble_vec3 size = {TILE_SIZE, TILE_SIZE, TILE_SIZE};
    const amble_result created = tiles ? amble_shape_create_box(builder->world, size, &tiles->tile)
                                       : AMBLE_ERROR_OUT_OF_MEMORY;
    if (created != AMBLE_OK) {
        free(tiles);
        amble_builder_refuse(builder, created, "plane");
        return;
    }
    tiles->world = builder->world;

    amble_source_def source;
    amble_source_def_init(&source, sizeof source);
    source.bounds.min.y = -TILE_SIZE;
    source.bounds.max.y = 0;
    source.emit = emit_tiles;
    source.context = tiles;
    const amble_vec3 up = vector_scale(normal, 1 / length);
    const amble_pose surface = {
        vector_add_scaled(pose->position, quaternion_sandwich(pose->rotation, up), offset / length),
        quaternion_product(pose->rotation, rotation_from_y(up))};
    amble_builder_add_source(builder, &surface, &source, release_tiles);
}
