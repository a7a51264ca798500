#include "levels/advice.h"

#include <inttypes.h>

#include "algebra/vector.h"

#define FACING_COSINE 0.866
/* Even a bare plane in metres is seldom this wide with triangles this long. */
#define CENTIMETRE_LEVEL_SIZE 500.0
#define CENTIMETRE_TRIANGLE_SIZE 25.0

static double area_facing(double component, double length) {
    return fabs(component) > FACING_COSINE * length ? length / 2 : 0;
}

level_survey level_take_survey(const level *mesh) {
    level_survey survey = {0};
    double size_logarithms = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        amble_vec3 corners[3];
        level_get_triangle(mesh, triangle, corners);
        const amble_vec3 normal = triangle_normal(corners);
        const double length = vector_length(normal);
        if (length == 0) {
            survey.without_area++;
            continue;
        }
        const amble_vec3 facing = {area_facing(normal.x, length), area_facing(normal.y, length),
                                   area_facing(normal.z, length)};
        survey.facing_area = vector_add(survey.facing_area, facing);
        size_logarithms += log(fmax(vector_distance(corners[0], corners[1]),
                                    fmax(vector_distance(corners[1], corners[2]),
                                         vector_distance(corners[2], corners[0]))));
    }
    const amble_vec3 size = vector_subtract(mesh->bounds.max, mesh->bounds.min);
    survey.typical_size =
        exp(size_logarithms / fmax(1, mesh->triangle_count - survey.without_area));
    survey.looks_like_centimetres = vector_length(size) > CENTIMETRE_LEVEL_SIZE &&
                                    survey.typical_size > CENTIMETRE_TRIANGLE_SIZE;
    /* Levels are wide and low, and mostly floor. */
    survey.looks_z_up =
        size.z < 0.75 * fmin(size.x, size.y) && survey.facing_area.z > 1.25 * survey.facing_area.y;
    return survey;
}

void level_print_advice(FILE *out, const char *name, const level *mesh) {
    const level_survey survey = level_take_survey(mesh);
    if (survey.looks_like_centimetres) {
        fprintf(
            out,
            "amble: %s: hint: a typical triangle is %.0f m long. If the file is in centimetres, "
            "use --scale 0.01 (in a scene, \"scale\": 0.01).\n",
            name, survey.typical_size);
    }
    if (survey.looks_z_up) {
        fprintf(out,
                "amble: %s: hint: it stands on its side. If the file has Z up, use --up z (in a "
                "scene, \"up\": \"z\"); if that is already set, use y.\n",
                name);
    }
    if (mesh->points_and_lines) {
        fprintf(out,
                "amble: %s: note: left out %" PRIu64 " of its parts, which are points or lines.\n",
                name, mesh->points_and_lines);
    }
}
