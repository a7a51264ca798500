#include "geometry/block.h"

/* Floats cannot tell inside from outside on a triangle thinner than this share of its length. */
#define THINNEST_FACE 1e-5

void amble_block_clear(triangle_block *block) {
    for (int i = 0; i < BLOCK_SIZE; i++) {
        for (int axis = 0; axis < 3; axis++) {
            for (int corner = 0; corner < 3; corner++) {
                block->vertices[corner][axis][i] = NOWHERE;
            }
            block->normal[axis][i] = 0.0f;
        }
        block->id[i] = NO_INDEX;
    }
}

static vec3 face_normal(const vec3 corners[3]) {
    vec3 ab = vec3_sub(corners[1], corners[0]);
    vec3 ac = vec3_sub(corners[2], corners[0]);
    double longest_squared = max_of(max_of(vec3_length_squared(ab), vec3_length_squared(ac)),
                                    vec3_length_squared(vec3_sub(ac, ab)));
    vec3 normal = vec3_cross(ab, ac);
    double twice_area = vec3_length(normal);
    return twice_area > THINNEST_FACE * longest_squared ? vec3_scale(normal, 1.0 / twice_area)
                                                        : VEC3_ZERO;
}

static void set_lane(float rows[3][BLOCK_SIZE], uint32_t lane_index, vec3 v) {
    rows[0][lane_index] = (float)v.x;
    rows[1][lane_index] = (float)v.y;
    rows[2][lane_index] = (float)v.z;
}

void amble_block_set(triangle_block *block, uint32_t lane_index, const vec3 corners[3],
                     uint32_t id) {
    for (int corner = 0; corner < 3; corner++) {
        set_lane(block->vertices[corner], lane_index, corners[corner]);
    }
    set_lane(block->normal, lane_index, face_normal(corners));
    block->id[lane_index] = id;
}
