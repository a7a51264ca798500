#include "levels/placement.h"

#include "algebra/vector.h"

static amble_vec3 turn(const placement *place, amble_vec3 direction) {
    const amble_vec3 along_x = vector_scale(place->axes[0], direction.x);
    return vector_add_scaled(vector_add_scaled(along_x, place->axes[1], direction.y),
                             place->axes[2], direction.z);
}

amble_vec3 placement_apply(const placement *place, amble_vec3 point) {
    return vector_add(turn(place, point), place->origin);
}

bool placement_is_mirror(const placement *place) {
    return vector_dot(vector_cross(place->axes[0], place->axes[1]), place->axes[2]) < 0;
}

placement placement_from_units(level_units units) {
    const double scale = units.scale > 0 ? units.scale : 1;
    if (units.up == LEVEL_UP_Z) {
        return (placement){{{scale, 0, 0}, {0, 0, -scale}, {0, scale, 0}}, {0, 0, 0}};
    }
    return (placement){{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}, {0, 0, 0}};
}

placement placement_from_columns(const double matrix[16]) {
    const double *m = matrix;
    return (placement){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                       {m[12], m[13], m[14]}};
}

placement placement_from_parts(amble_vec3 translation, amble_quat rotation, amble_vec3 scale) {
    return (placement){{rotation_apply(rotation, vector_make(scale.x, 0, 0)),
                        rotation_apply(rotation, vector_make(0, scale.y, 0)),
                        rotation_apply(rotation, vector_make(0, 0, scale.z))},
                       translation};
}

placement placement_combine(const placement *outer, const placement *inner) {
    return (placement){
        {turn(outer, inner->axes[0]), turn(outer, inner->axes[1]), turn(outer, inner->axes[2])},
        placement_apply(outer, inner->origin)};
}

bool placement_add_triangle(const placement *place, const amble_vec3 corners[3], level *mesh,
                            problem *error) {
    const bool mirrored = placement_is_mirror(place);
    const amble_vec3 placed[3] = {placement_apply(place, corners[0]),
                                  placement_apply(place, corners[mirrored ? 2 : 1]),
                                  placement_apply(place, corners[mirrored ? 1 : 2])};
    return level_add_triangle(mesh, placed, error);
}
