#include "geometry/solid.h"

/* Trying every edge costs the square of this. Finer hulls have a face close to any direction. */
enum { MOST_FACES_FOR_EDGE_EXITS = 256 };

static vec3 corner_of(const baked_mesh *solid, uint32_t triangle, int corner) {
    return block_vertex(&solid->blocks[triangle / BLOCK_SIZE], triangle % BLOCK_SIZE, corner % 3);
}

/* m. A face that is gathered into another frame moves by its rounding, and the kernels pass over
 * one that the axis is behind. An axis that near outside must count as inside, or neither finds it.
 */
static double surface_slack(const bounds *box) {
    return min_of(1e-5 + 3e-7 * vec3_largest(bounds_size(*box)), 5e-4);
}

/* Clips the axis by every face, and keeps the face that it is least deep behind. */
static bool find_face_exit(const baked_mesh *solid, vec3 center, vec3 axis, double half_length,
                           vec3 *direction, double *depth) {
    bounds box = amble_mesh_bounds(solid);
    double slack = surface_slack(&box);
    double low = -half_length;
    double high = half_length;
    *depth = 1e300;
    for (uint32_t i = 0; i < solid->triangle_count && low <= high; i++) {
        vec3 normal = block_normal(&solid->blocks[i / BLOCK_SIZE], i % BLOCK_SIZE);
        if (vec3_is_zero(normal)) {
            continue;
        }
        double side = vec3_dot(normal, vec3_sub(center, corner_of(solid, i, 0)));
        double tilt = vec3_dot(normal, axis);
        double behind = half_length * fabs(tilt) - side;
        if (behind < -slack) {
            return false;
        }
        if (tilt > 1e-9) {
            high = min_of(high, (slack - side) / tilt);
        } else if (tilt < -1e-9) {
            low = max_of(low, (slack - side) / tilt);
        }
        if (behind < *depth) {
            *depth = behind;
            *direction = normal;
        }
    }
    /* Faces too thin to have a normal may leave the solid open at its sides. */
    box = bounds_grow(box, slack);
    bounds clipped = bounds_of_capsule(vec3_add_scaled(center, axis, 0.5 * (low + high)), axis,
                                       0.5 * (high - low), 0.0);
    return low <= high && *depth < 1e300 && bounds_overlap(&box, &clipped);
}

bool amble_solid_holds(const baked_mesh *solid, vec3 center, vec3 axis, double half_length) {
    vec3 direction;
    double depth;
    return find_face_exit(solid, center, axis, half_length, &direction, &depth);
}

/* It stops once the extent has reached `enough`. */
static double extent_along(const baked_mesh *solid, vec3 center, vec3 direction, double enough) {
    double extent = -1e300;
    for (uint32_t i = 0; i < solid->triangle_count && extent < enough; i++) {
        for (int corner = 0; corner < 3; corner++) {
            extent =
                max_of(extent, vec3_dot(direction, vec3_sub(corner_of(solid, i, corner), center)));
        }
    }
    return extent;
}

bool amble_solid_find_exit(const baked_mesh *solid, vec3 center, vec3 axis, double half_length,
                           vec3 *direction, double *depth) {
    if (!find_face_exit(solid, center, axis, half_length, direction, depth)) {
        return false;
    }
    uint32_t edges =
        solid->triangle_count <= MOST_FACES_FOR_EDGE_EXITS ? 3 * solid->triangle_count : 0;
    for (uint32_t i = 0; i < edges; i++) {
        vec3 start = corner_of(solid, i / 3, (int)(i % 3));
        vec3 edge = vec3_sub(corner_of(solid, i / 3, (int)(i % 3) + 1), start);
        vec3 across = vec3_normalize_or(vec3_cross(edge, axis), VEC3_ZERO);
        if (vec3_is_zero(across) || vec3_dot(across, vec3_sub(start, center)) >= *depth) {
            continue;
        }
        double extent = extent_along(solid, center, across, *depth - 1e-6);
        if (extent < *depth - 1e-6) {
            *depth = extent;
            *direction = across;
        }
    }
    bounds box = amble_mesh_bounds(solid);
    return *depth >= -surface_slack(&box);
}
