#include "algebra/vector.h"
#include "engines/solid.h"

#include <libqhull_r/qhull_ra.h>

/* m. Engines cannot collide a hull with no volume, so a flat one is thickened by this each way. */
#define THICKNESS 0.002

static amble_vec3 from_qhull(const coordT *point) {
    return vector_make(point[0], point[1], point[2]);
}

static bool copy_faces(qhT *qh, level *faces, problem *error) {
    uint32_t *numbers = calloc(qh->vertex_id, sizeof *numbers);
    bool ok = numbers || OUT_OF_MEMORY(error);
    for (vertexT *vertex = qh->vertex_list; ok && vertex->next; vertex = vertex->next) {
        numbers[vertex->id] = faces->vertex_count;
        ok = level_add_vertex(faces, from_qhull(vertex->point), error);
    }
    for (facetT *facet = qh->facet_list; ok && facet->next; facet = facet->next) {
        amble_vec3 corners[3];
        uint32_t indices[3];
        for (int i = 0; i < 3; i++) {
            const vertexT *vertex = SETelemt_(facet->vertices, i, vertexT);
            corners[i] = from_qhull(vertex->point);
            indices[i] = numbers[vertex->id];
        }
        const int flip = vector_dot(triangle_normal(corners), from_qhull(facet->normal)) < 0;
        ok = level_add_face(faces, indices[0], indices[1 + flip], indices[2 - flip], error);
    }
    free(numbers);
    return ok;
}

/* Qhull has no quiet mode, so its messages go to a file that is thrown away. */
static bool run_qhull(amble_vec3 *points, uint32_t count, level *faces, problem *error) {
    FILE *messages = tmpfile();
    char command[] = "qhull Qt Pp";
    qhT qh;
    qh_zero(&qh, messages);
    const bool ok =
        qh_new_qhull(&qh, 3, (int)count, (coordT *)points, False, command, NULL, messages) == 0
            ? copy_faces(&qh, faces, error)
            : PROBLEM(error, "its hull could not be built");
    int blocks, bytes;
    qh_freeqhull(&qh, !qh_ALL);
    qh_memfreeshort(&qh, &blocks, &bytes);
    if (messages) {
        fclose(messages);
    }
    return ok;
}

/* The furthest that a point lies from the plane through three that are far apart. */
static double thickness_of(const amble_vec3 *points, uint32_t count) {
    amble_vec3 along = {0}, normal = {0};
    double thickness = 0;
    for (uint32_t i = 0; i < count; i++) {
        const amble_vec3 offset = vector_subtract(points[i], points[0]);
        along = vector_length(offset) > vector_length(along) ? offset : along;
    }
    for (uint32_t i = 0; i < count; i++) {
        const amble_vec3 across = vector_cross(along, vector_subtract(points[i], points[0]));
        normal = vector_length(across) > vector_length(normal) ? across : normal;
    }
    for (uint32_t i = 0; i < count; i++) {
        const amble_vec3 offset = vector_subtract(points[i], points[0]);
        thickness = fmax(thickness, fabs(vector_dot(vector_unit(normal), offset)));
    }
    return thickness;
}

bool solid_hull(const amble_vec3 *points, uint32_t count, level *faces, problem *error) {
    const uint32_t copies = thickness_of(points, count) < THICKNESS ? 6 : 1;
    amble_vec3 *cloud = calloc((size_t)count * copies + 1, sizeof *cloud);
    if (!cloud) {
        return OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < count * copies; i++) {
        const uint32_t copy = i % copies;
        const amble_vec3 axis = vector_make(copy % 3 == 0, copy % 3 == 1, copy % 3 == 2);
        const double offset = copies == 1 ? 0 : copy < 3 ? THICKNESS : -THICKNESS;
        cloud[i] = vector_add_scaled(points[i / copies], axis, offset);
    }
    const bool ok = run_qhull(cloud, count * copies, faces, error);
    free(cloud);
    return ok;
}
