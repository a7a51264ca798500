/* Shapes are geometry without a place. Any number of bodies can share one. Amble copies what it is
 * given, so the caller's arrays can be freed at once. */
#ifndef AMBLE_SHAPE_H
#define AMBLE_SHAPE_H

#include "amble/base.h"

/* Solids are centred on their origin, with full sizes in metres. Capsules and cylinders lie along
 * Y, and a capsule's height includes its caps. A cylinder is a prism of 64 sides. */
AMBLE_API amble_result amble_shape_create_box(amble_world *world, amble_vec3 size,
                                              amble_shape_id *shape);
AMBLE_API amble_result amble_shape_create_sphere(amble_world *world, double radius,
                                                 amble_shape_id *shape);
AMBLE_API amble_result amble_shape_create_capsule(amble_world *world, double radius, double height,
                                                  amble_shape_id *shape);
AMBLE_API amble_result amble_shape_create_cylinder(amble_world *world, double radius, double height,
                                                   amble_shape_id *shape);

/* The convex hull of the points, grown all round by `margin` metres, which rounds its edges. The
 * points may be repeated, or lie in a plane or on a line. */
AMBLE_API amble_result amble_shape_create_hull(amble_world *world, const amble_vec3 *points,
                                               uint32_t point_count, double margin,
                                               amble_shape_id *shape);

/* Slivers, zero-area and repeated triangles and mixed winding are all fine. */
typedef struct amble_mesh_def {
    uint32_t struct_size;
    uint32_t vertex_count;   /* default 0 */
    uint32_t vertex_stride;  /* bytes from one vertex to the next; default 12 */
    uint32_t triangle_count; /* default 0 */
    /* Default false: both sides collide. Otherwise only the side from which a triangle's vertices
     * run counter-clockwise does. */
    amble_bool one_sided;
    uint32_t reserved;
    const float *vertices;     /* m; x, y, z for each */
    const uint32_t *indices;   /* three for each triangle; default null: vertices in order */
    const uint16_t *materials; /* one for each triangle; default null: the body's material */
} amble_mesh_def;

AMBLE_API void amble_mesh_def_init(amble_mesh_def *def, size_t size);
AMBLE_API amble_result amble_shape_create_mesh(amble_world *world, const amble_mesh_def *def,
                                               amble_shape_id *shape);

/* Sample (column, row) lies at (column * spacing_x, height, row * spacing_z). Each cell is split
 * from (column, row) to (column + 1, row + 1). Both sides collide. It keeps four bytes a sample. */
typedef struct amble_height_field_def {
    uint32_t struct_size;
    uint32_t columns, rows;      /* samples along X and Z, at least 2; default 0 */
    amble_bool other_diagonal;   /* split from (column + 1, row) instead; default false */
    double spacing_x, spacing_z; /* m; default 1 */
    const float *heights;        /* m; [row * columns + column] */
    /* One for each cell, [row * (columns - 1) + column]; default null. */
    const uint8_t *holes;      /* non-zero leaves the cell out */
    const uint16_t *materials; /* null: the body's material */
} amble_height_field_def;

AMBLE_API void amble_height_field_def_init(amble_height_field_def *def, size_t size);
AMBLE_API amble_result amble_shape_create_height_field(amble_world *world,
                                                       const amble_height_field_def *def,
                                                       amble_shape_id *shape);

/* Several shapes of any kind as one, each at its pose. */
AMBLE_API amble_result amble_shape_create_compound(amble_world *world, const amble_shape_id *shapes,
                                                   const amble_pose *poses, uint32_t count,
                                                   amble_shape_id *shape);

/* The handle is stale at once; the geometry lives on while a body or compound uses it. */
AMBLE_API amble_result amble_shape_destroy(amble_world *world, amble_shape_id shape);

/* ---- Geometry sources: shapes whose geometry stays with the game ---- */

typedef struct amble_sink amble_sink;

/* Emits at least every piece that touches `bounds`, in any order. Bounds and pieces are in the
 * shape's own frame. A piece must come out the same, id included, whatever bounds are asked for.
 * Calls never overlap unless it is `thread_safe`, and may use only the amble_sink functions. */
typedef void (*amble_source_fn)(void *context, const amble_bounds *bounds, amble_sink *sink);

typedef struct amble_source_def {
    uint32_t struct_size;
    amble_bool one_sided; /* for its triangles, as in amble_mesh_def; default false */
    amble_bounds bounds;  /* m; holds all its pieces; default: the whole world */
    amble_source_fn emit;
    void *context;          /* must outlive the last body that uses the shape */
    amble_bool thread_safe; /* `emit` may run on several threads at once; default false */
    uint32_t reserved;
} amble_source_def;

AMBLE_API void amble_source_def_init(amble_source_def *def, size_t size);
AMBLE_API amble_result amble_shape_create_source(amble_world *world, const amble_source_def *def,
                                                 amble_shape_id *shape);

/* Says that a source's pieces have changed within `bounds`, or anywhere if that is null. */
AMBLE_API amble_result amble_shape_invalidate(amble_world *world, amble_shape_id shape,
                                              const amble_bounds *bounds);

/* In place of a material id: use the body's. */
#define AMBLE_BODY_MATERIAL 0xffffffffu

/* A piece that is refused is left out, and the others still count. */
AMBLE_API amble_result amble_sink_add_triangle(amble_sink *sink, uint32_t id,
                                               const amble_vec3 vertices[3], uint32_t material);

/* Places any shape but a source, or a compound that holds one. */
AMBLE_API amble_result amble_sink_add_shape(amble_sink *sink, uint32_t id, amble_shape_id shape,
                                            const amble_pose *pose, uint32_t material);

#endif
