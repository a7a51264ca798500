/* Boxes, spheres, capsules, cylinders and hulls: each is the hull of some points, with a margin. */
#include "base/trig.h"
#include "collision/shapes.h"
#include "geometry/hull.h"

enum { CYLINDER_SIDES = 64 };

static amble_result create_convex(amble_world *world, const vec3 *points, uint32_t count,
                                  double margin, amble_shape_id *id) {
    bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        box = bounds_include(box, points[i]);
    }
    shape made = {.kind = SHAPE_BAKED, .margin = margin, .origin = bounds_center(box)};
    /* The slack covers the rounding of its corners to floats. */
    made.box = bounds_grow(box, margin + 1e-7 * vec3_largest(bounds_size(box)));
    bool solid = false;
    bool baked =
        amble_hull_bake(&made.as.mesh, world_memory(world), points, count, made.origin, &solid);
    made.sides = solid ? SIDES_SOLID : SIDES_BOTH;
    return amble_shape_register(world, &made, baked, id);
}

amble_result amble_shape_create_box(amble_world *world, amble_vec3 size, amble_shape_id *id) {
    RETURN_IF_FAILED(amble_shape_check_creation(world, id));
    CHECK_ARGUMENT(world, check_vector(size, 2.0 * AMBLE_MAX_SHAPE_COORDINATE), "size");
    CHECK_ARGUMENT(
        world, min_of(min_of(size.x, size.y), size.z) > 0.0 ? AMBLE_OK : AMBLE_ERROR_NEGATIVE_SIZE,
        "size");
    vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = (vec3){size.x * ((i & 1) ? 0.5 : -0.5), size.y * ((i & 2) ? 0.5 : -0.5),
                            size.z * ((i & 4) ? 0.5 : -0.5)};
    }
    return create_convex(world, corners, 8, 0.0, id);
}

static amble_result check_round(amble_world *world, double radius, double height,
                                const amble_shape_id *id) {
    RETURN_IF_FAILED(amble_shape_check_creation(world, id));
    CHECK_ARGUMENT(world, check_size(radius, AMBLE_MAX_SHAPE_COORDINATE), "radius");
    return world_blame(world, check_size(height, 2.0 * AMBLE_MAX_SHAPE_COORDINATE), "height");
}

amble_result amble_shape_create_sphere(amble_world *world, double radius, amble_shape_id *id) {
    RETURN_IF_FAILED(check_round(world, radius, radius, id));
    return amble_shape_create_capsule(world, radius, 2.0 * radius, id);
}

amble_result amble_shape_create_capsule(amble_world *world, double radius, double height,
                                        amble_shape_id *id) {
    RETURN_IF_FAILED(check_round(world, radius, height, id));
    CHECK_ARGUMENT(world, height >= 2.0 * radius ? AMBLE_OK : AMBLE_ERROR_HEIGHT_TOO_SMALL,
                   "height");
    const vec3 ends[2] = {{0.0, radius - 0.5 * height, 0.0}, {0.0, 0.5 * height - radius, 0.0}};
    return create_convex(world, ends, 2, radius, id);
}

amble_result amble_shape_create_cylinder(amble_world *world, double radius, double height,
                                         amble_shape_id *id) {
    RETURN_IF_FAILED(check_round(world, radius, height, id));
    vec3 rims[2 * CYLINDER_SIDES];
    for (int i = 0; i < CYLINDER_SIDES; i++) {
        double angle = 2.0 * PI * i / CYLINDER_SIDES;
        rims[i] = (vec3){radius * amble_cos(angle), -0.5 * height, radius * amble_sin(angle)};
        rims[CYLINDER_SIDES + i] = (vec3){rims[i].x, 0.5 * height, rims[i].z};
    }
    return create_convex(world, rims, 2 * CYLINDER_SIDES, 0.0, id);
}

amble_result amble_shape_create_hull(amble_world *world, const amble_vec3 *points,
                                     uint32_t point_count, double margin, amble_shape_id *id) {
    RETURN_IF_FAILED(amble_shape_check_creation(world, id));
    CHECK_ARGUMENT(world,
                   point_count == 0 ? AMBLE_ERROR_EMPTY_SHAPE
                                    : check_number(point_count, AMBLE_MAX_HULL_POINTS),
                   "point_count");
    CHECK_POINTER(world, points);
    CHECK_ARGUMENT(world, margin == 0.0 ? AMBLE_OK : check_size(margin, AMBLE_MAX_SHAPE_COORDINATE),
                   "margin");
    for (uint32_t i = 0; i < point_count; i++) {
        CHECK_ARGUMENT(world, check_vector(points[i], AMBLE_MAX_SHAPE_COORDINATE), "points");
    }
    return create_convex(world, points, point_count, margin, id);
}
