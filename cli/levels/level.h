/* A level: triangles in metres with Y up, read from a file or built in memory. */
#ifndef TOOL_LEVEL_H
#define TOOL_LEVEL_H

#include "support/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LEVEL_MAX_FILE_SIZE (1024L * 1024 * 1024) /* bytes */
#define LEVEL_MAX_TRIANGLES 20000000              /* with every instance counted */
#define LEVEL_MAX_VERTICES (3 * LEVEL_MAX_TRIANGLES)
#define LEVEL_MAX_NESTING 256 /* nodes within one another */

/* All zeros is an empty level. */
typedef struct level {
    float *vertices;   /* m; x, y, z for each */
    uint32_t *indices; /* three for each triangle */
    uint32_t vertex_count, triangle_count;
    amble_bounds bounds;       /* m; of the triangles */
    uint64_t points_and_lines; /* in the file, and left out because they have no surface */
    size_t vertex_capacity, triangle_capacity;
} level;

/* With Z up, the file's (x, y, z) becomes (x, z, -y). */
typedef enum level_up { LEVEL_UP_DECLARED, LEVEL_UP_Y, LEVEL_UP_Z } level_up;

/* All zeros takes what the file declares, or else metres and Y up. */
typedef struct level_units {
    double scale; /* metres in one of the file's units */
    level_up up;
} level_units;

/* Null units are all zeros. Equal vertices are joined. A failure leaves `result` empty. */
bool level_load(const char *path, const level_units *units, level *result, problem *error);
void level_free(level *mesh);

bool level_check_triangle_count(double count, problem *error);
bool level_check_vertex_count(double count, problem *error);

bool level_add_vertex(level *mesh, amble_vec3 position, problem *error);
bool level_add_face(level *mesh, uint32_t a, uint32_t b, uint32_t c, problem *error);

/* Three new vertices and their face. */
bool level_add_triangle(level *mesh, const amble_vec3 corners[3], problem *error);
void level_get_triangle(const level *mesh, uint32_t triangle, amble_vec3 corners[3]);

bool level_create_shape(const level *mesh, bool one_sided, amble_world *world,
                        amble_shape_id *shape, problem *error);

#ifdef __cplusplus
}
#endif

#endif
