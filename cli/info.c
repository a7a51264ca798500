#include "commands.h"
#include "level_options.h"
#include "outputs.h"
#include "support/array.h"
#include "support/json_output.h"

static void print_text(const char *path, const level *mesh) {
    const level_survey survey = level_take_survey(mesh);
    const amble_vec3 min = mesh->bounds.min;
    const amble_vec3 max = mesh->bounds.max;
    printf("%s\n", path);
    printf("  triangles  %u", mesh->triangle_count);
    if (survey.without_area) {
        printf(", of which %u have no area", survey.without_area);
    }
    printf("\n  vertices   %u\n", mesh->vertex_count);
    printf("  min        (%.3f, %.3f, %.3f) m\n", min.x, min.y, min.z);
    printf("  max        (%.3f, %.3f, %.3f) m\n", max.x, max.y, max.z);
    printf("  size       %.2f by %.2f m, and %.2f m high\n", max.x - min.x, max.z - min.z,
           max.y - min.y);
}

static json_t *describe(const level *mesh) {
    return json_pack("{sIsIsoso}", "triangles", (json_int_t)mesh->triangle_count, "vertices",
                     (json_int_t)mesh->vertex_count, "min", json_output_vector(mesh->bounds.min),
                     "max", json_output_vector(mesh->bounds.max));
}

int info_command(int argc, char **argv) {
    level_options reading = {.up = UP_NOT_GIVEN};
    bool json = false;
    const option options[] = {
        scale_option(&reading),
        up_option(&reading),
        json_option(&json),
    };
    const command_line line = {
        "info",
        "LEVEL",
        "Counts a level's triangles and gives its box, in metres with Y up. It reads OBJ, glTF,\n"
        "GLB, FBX, Collada, STL, PLY and Assimp's other formats.\n",
        "  amble info castle.glb\n"
        "  amble info terrain.obj --scale 0.01 --up z --json\n",
        options,
        COUNT_OF(options)};
    int status = STATUS_DONE;
    const char *path = options_parse(&line, argc, argv, &status);
    if (!path) {
        return status;
    }
    level mesh;
    problem error;
    if (!load_level_with_advice(path, &reading, &mesh, &error)) {
        return report_problem(&error);
    }
    if (!json) {
        print_text(path, &mesh);
    } else if (!json_output_print(stdout, describe(&mesh), &error)) {
        status = report_problem(&error);
    }
    level_free(&mesh);
    return status;
}
