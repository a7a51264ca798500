#include "engines/solid.h"

#include "algebra/vector.h"

#include <stdlib.h>

enum { JACOBI_SWEEPS = 12 }; /* each roughly squares the error */

static amble_vec3 box_inertia(amble_vec3 size) {
    const double x = size.x * size.x, y = size.y * size.y, z = size.z * size.z;
    return vector_scale(vector_make(y + z, x + z, x + y), 1.0 / 12);
}

/* A cylinder of this length along Y, with or without a half sphere on each end. */
static amble_vec3 round_inertia(double radius, double length, bool capped) {
    const double caps = capped ? 4 * radius / (4 * radius + 3 * length) : 0; /* share of mass */
    const double square = radius * radius;
    const double across = (1 - caps) * (square / 4 + length * length / 12) +
                          caps * (0.4 * square + length * length / 4 + 3 * length * radius / 8);
    return vector_make(across, (1 - caps) * square / 2 + caps * 0.4 * square, across);
}

/* Three rows. */
typedef struct matrix {
    amble_vec3 rows[3];
} matrix;

static void add_outer_product(matrix *sum, amble_vec3 vector, double weight) {
    const double parts[3] = {vector.x, vector.y, vector.z};
    for (int i = 0; i < 3; i++) {
        sum->rows[i] = vector_add_scaled(sum->rows[i], vector, weight * parts[i]);
    }
}

static double between(amble_vec3 left, const matrix *middle, amble_vec3 right) {
    return left.x * vector_dot(middle->rows[0], right) +
           left.y * vector_dot(middle->rows[1], right) +
           left.z * vector_dot(middle->rows[2], right);
}

static amble_vec3 axis_of(amble_quat rotation, int axis) {
    return rotation_apply(rotation, vector_make(axis % 3 == 0, axis % 3 == 1, axis % 3 == 2));
}

/* Jacobi's method: turn about each axis in turn until the matrix is diagonal in the new axes. */
static amble_quat principal_axes(const matrix *spread) {
    amble_quat rotation = {0, 0, 0, 1};
    for (int i = 0; i < 3 * JACOBI_SWEEPS; i++) {
        const amble_vec3 p = axis_of(rotation, i + 1), q = axis_of(rotation, i + 2);
        const double pp = between(p, spread, p), qq = between(q, spread, q);
        const double pq = between(p, spread, q);
        if (fabs(pq) > 1e-7 * (pp + qq)) {
            const double ratio = (pp - qq) / (2 * pq);
            const double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(1 + ratio * ratio));
            const double half_tangent = tangent / (1 + sqrt(1 + tangent * tangent));
            const double cosine = 1 / sqrt(1 + half_tangent * half_tangent);
            const amble_vec3 part = vector_scale(axis_of(rotation, i), half_tangent * cosine);
            rotation = rotation_multiply((amble_quat){part.x, part.y, part.z, cosine}, rotation);
        }
    }
    return rotation;
}

/* Sums the tetrahedra between each face and a point inside. */
static void weigh_hull(const level *faces, solid *result) {
    const amble_vec3 apex = solid_vertex(faces, 0);
    double volume = 0;
    amble_vec3 moment = {0};
    matrix spread = {0};
    for (uint32_t i = 0; i < faces->triangle_count; i++) {
        amble_vec3 corners[3], sum = {0};
        level_get_triangle(faces, i, corners);
        const double part =
            vector_dot(vector_subtract(corners[0], apex), triangle_normal(corners)) / 6;
        for (int j = 0; j < 3; j++) {
            const amble_vec3 offset = vector_subtract(corners[j], apex);
            sum = vector_add(sum, offset);
            add_outer_product(&spread, offset, part / 20);
        }
        add_outer_product(&spread, sum, part / 20);
        moment = vector_add_scaled(moment, sum, part / 4);
        volume += part;
    }
    const amble_vec3 center = vector_scale(moment, 1 / volume);
    add_outer_product(&spread, center, -volume);
    result->frame = (amble_pose){vector_add(apex, center), principal_axes(&spread)};
    double along[3];
    for (int i = 0; i < 3; i++) {
        const amble_vec3 axis = axis_of(result->frame.rotation, i);
        along[i] = between(axis, &spread, axis) / volume;
    }
    result->inertia = vector_make(along[1] + along[2], along[0] + along[2], along[0] + along[1]);
}

static bool copy_into_frame(const level *source, const amble_pose *frame, level *copy,
                            problem *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < source->vertex_count; i++) {
        const amble_vec3 offset = vector_subtract(solid_vertex(source, i), frame->position);
        ok = level_add_vertex(copy, rotation_apply(rotation_inverse(frame->rotation), offset),
                              error);
    }
    for (uint32_t i = 0; ok && i < source->triangle_count; i++) {
        const uint32_t *face = source->indices + 3 * (size_t)i;
        ok = level_add_face(copy, face[0], face[1], face[2], error);
    }
    return ok;
}

static bool hull_of_shape(const scene_shape *shape, level *faces, problem *error) {
    if (shape->kind == SCENE_HULL) {
        return solid_hull(shape->points, shape->point_count, faces, error);
    }
    amble_vec3 *points = calloc(shape->mesh->vertex_count, sizeof *points);
    if (!points) {
        return OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < shape->mesh->vertex_count; i++) {
        points[i] = solid_vertex(shape->mesh, i);
    }
    const bool ok = solid_hull(points, shape->mesh->vertex_count, faces, error);
    free(points);
    return ok;
}

static bool prepare_surface(const scene_shape *shape, bool dynamic, solid *result, problem *error) {
    if (shape->kind == SCENE_MESH && !dynamic) {
        result->surface = shape->mesh;
        return true;
    }
    level hull = {0};
    bool ok = hull_of_shape(shape, &hull, error);
    if (ok && dynamic) {
        weigh_hull(&hull, result);
    }
    const bool mesh = shape->kind == SCENE_MESH;
    ok = ok && copy_into_frame(&hull, &result->frame, &result->hull, error) &&
         (!mesh || copy_into_frame(shape->mesh, &result->frame, &result->own_mesh, error));
    result->surface = mesh ? &result->own_mesh : &result->hull;
    level_free(&hull);
    if (!ok) {
        solid_free(result);
    }
    return ok;
}

bool solid_create(const scene_shape *shape, bool dynamic, solid *result, problem *error) {
    *result = (solid){.kind = shape->kind,
                      .size = shape->size,
                      .radius = shape->radius,
                      .height = shape->height,
                      .one_sided = shape->kind == SCENE_HULL || shape->one_sided,
                      .frame.rotation.w = 1};
    switch (shape->kind) {
    case SCENE_BOX:
        result->inertia = box_inertia(shape->size);
        return true;
    case SCENE_SPHERE:
        result->inertia = round_inertia(shape->radius, 0, true);
        return true;
    case SCENE_CAPSULE:
        result->inertia = round_inertia(shape->radius, shape->height - 2 * shape->radius, true);
        return true;
    case SCENE_CYLINDER:
        result->inertia = round_inertia(shape->radius, shape->height, false);
        return true;
    default:
        return prepare_surface(shape, dynamic, result, error);
    }
}

void solid_free(solid *body) {
    level_free(&body->hull);
    level_free(&body->own_mesh);
}
