#include "levels/level.h"

#include <string.h>

#include "algebra/vector.h"
#include "amble/shape.h"
#include "support/array.h"

static amble_vec3 get_vertex(const level *mesh, uint32_t vertex) {
    const float *at = mesh->vertices + 3 * (size_t)vertex;
    return vector_make(at[0], at[1], at[2]);
}

void level_get_triangle(const level *mesh, uint32_t triangle, amble_vec3 corners[3]) {
    for (size_t i = 0; i < 3; i++) {
        corners[i] = get_vertex(mesh, mesh->indices[3 * (size_t)triangle + i]);
    }
}

bool level_check_triangle_count(double count, problem *error) {
    return count <= LEVEL_MAX_TRIANGLES ||
           PROBLEM(error, "more triangles than the limit of %d", LEVEL_MAX_TRIANGLES);
}

bool level_check_vertex_count(double count, problem *error) {
    return count <= LEVEL_MAX_VERTICES ||
           PROBLEM(error, "more vertices than the limit of %d", LEVEL_MAX_VERTICES);
}

bool level_add_vertex(level *mesh, amble_vec3 position, problem *error) {
    const double limit = AMBLE_MAX_SHAPE_COORDINATE;
    if (!isfinite(position.x) || !isfinite(position.y) || !isfinite(position.z)) {
        return PROBLEM(error, "a vertex is NaN or infinite");
    }
    if (fabs(position.x) > limit || fabs(position.y) > limit || fabs(position.z) > limit) {
        return PROBLEM(error,
                       "the vertex at (%g, %g, %g) is beyond the limit of %.0f m from the origin; "
                       "if the file is not in metres, give it a scale",
                       position.x, position.y, position.z, limit);
    }
    if (!level_check_vertex_count(mesh->vertex_count + 1, error)) {
        return false;
    }
    float *vertices = array_reserve(mesh->vertices, &mesh->vertex_capacity, mesh->vertex_count + 1,
                                    3 * sizeof *vertices);
    if (!vertices) {
        return OUT_OF_MEMORY(error);
    }
    mesh->vertices = vertices;
    float *at = vertices + 3 * (size_t)mesh->vertex_count++;
    /* Adding zero turns -0 into 0, so that equal positions have equal bits. */
    at[0] = (float)position.x + 0.0F;
    at[1] = (float)position.y + 0.0F;
    at[2] = (float)position.z + 0.0F;
    return true;
}

bool level_add_face(level *mesh, uint32_t a, uint32_t b, uint32_t c, problem *error) {
    if (a >= mesh->vertex_count || b >= mesh->vertex_count || c >= mesh->vertex_count) {
        return PROBLEM(error, "a face names a vertex that does not exist");
    }
    if (!level_check_triangle_count(mesh->triangle_count + 1, error)) {
        return false;
    }
    uint32_t *indices = array_reserve(mesh->indices, &mesh->triangle_capacity,
                                      mesh->triangle_count + 1, 3 * sizeof *indices);
    if (!indices) {
        return OUT_OF_MEMORY(error);
    }
    mesh->indices = indices;
    if (mesh->triangle_count == 0) {
        mesh->bounds = aabb_empty();
    }
    const uint32_t corners[3] = {a, b, c};
    for (size_t i = 0; i < 3; i++) {
        indices[3 * (size_t)mesh->triangle_count + i] = corners[i];
        aabb_include(&mesh->bounds, get_vertex(mesh, corners[i]));
    }
    mesh->triangle_count++;
    return true;
}

bool level_add_triangle(level *mesh, const amble_vec3 corners[3], problem *error) {
    const uint32_t first = mesh->vertex_count;
    return level_add_vertex(mesh, corners[0], error) && level_add_vertex(mesh, corners[1], error) &&
           level_add_vertex(mesh, corners[2], error) &&
           level_add_face(mesh, first, first + 1, first + 2, error);
}

void level_free(level *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
    *mesh = (level){0};
}

bool level_create_shape(const level *mesh, bool one_sided, amble_world *world,
                        amble_shape_id *shape, problem *error) {
    amble_mesh_def def;
    amble_mesh_def_init(&def, sizeof def);
    def.vertices = mesh->vertices;
    def.vertex_count = mesh->vertex_count;
    def.indices = mesh->indices;
    def.triangle_count = mesh->triangle_count;
    def.one_sided = one_sided;
    return problem_check(error, amble_shape_create_mesh(world, &def, shape), world);
}
