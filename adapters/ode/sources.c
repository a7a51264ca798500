#include "ode/sources.h"

#include "host/pieces.h"
#include "ode/convert.h"

#include <stdlib.h>

/* ODE's tree of triangles is in floats, so a search is widened by this share of the mesh's size. */
#define TREE_ROUNDING 1e-5

static uint32_t material_of(const amble_ode_def *def, dGeomID geom, uint32_t triangle) {
    return def->get_material
               ? usable_material(def->get_material(def->material_context, geom, triangle))
               : AMBLE_BODY_MATERIAL;
}

/* ---- Meshes ---- */

/* A geom of our own on the game's mesh data. It stays at the origin, so its triangles come out in
 * the mesh's frame. */
typedef struct mesh_view {
    dGeomID mesh, probe;
    amble_bounds bounds;
    double margin;
    amble_sink *sink; /* during a search */

    const amble_ode_def *def;
    dGeomID original, character;
    dTriCallback *collides; /* the original's; may be null */
} mesh_view;

static int emit_triangle(dGeomID mesh, dGeomID probe, int index) {
    const mesh_view *view = dGeomGetData(probe);
    if (view->collides && !view->collides(view->original, view->character, index)) {
        return 0;
    }
    dVector3 a, b, c;
    dGeomTriMeshGetTriangle(mesh, index, &a, &b, &c);
    const amble_vec3 corners[3] = {from_ode(a), from_ode(b), from_ode(c)};
    amble_sink_add_triangle(view->sink, (uint32_t)index, corners,
                            material_of(view->def, view->original, (uint32_t)index));
    return 0; /* no contact is wanted */
}

static void emit_mesh(void *context, const amble_bounds *bounds, amble_sink *sink) {
    mesh_view *view = context;
    if (!aabb_overlap(bounds, &view->bounds)) {
        return;
    }
    const amble_bounds *whole = &view->bounds;
    const amble_bounds shared = {
        {fmax(bounds->min.x, whole->min.x), fmax(bounds->min.y, whole->min.y),
         fmax(bounds->min.z, whole->min.z)},
        {fmin(bounds->max.x, whole->max.x), fmin(bounds->max.y, whole->max.y),
         fmin(bounds->max.z, whole->max.z)}};
    const amble_bounds box = aabb_grow(&shared, view->margin);
    dContactGeom unused;
    /* This may be one of a job system's threads, which ODE has not met. */
    dAllocateODEDataForThread(dAllocateFlagCollisionData);
    fit_box(view->probe, &box);
    view->sink = sink;
    dCollide(view->mesh, view->probe, 1, &unused, sizeof unused);
}

static void release_mesh(void *context) {
    mesh_view *view = context;
    dGeomDestroy(view->mesh);
    dGeomDestroy(view->probe);
    free(view);
}

void amble_ode_add_mesh(amble_builder *builder, const amble_ode_def *def, const amble_pose *pose,
                        dGeomID geom, dGeomID character) {
    if (!dCheckConfiguration("ODE_EXT_opcode")) {
        amble_builder_refuse(builder, AMBLE_ERROR_UNSUPPORTED, "trimesh in an ODE without OPCODE");
        return;
    }
    if (dGeomTriMeshGetTriangleCount(geom) == 0) {
        return;
    }
    mesh_view *view = malloc(sizeof *view);
    if (!view) {
        amble_builder_refuse(builder, AMBLE_ERROR_OUT_OF_MEMORY, "trimesh");
        return;
    }
    *view = (mesh_view){.def = def,
                        .original = geom,
                        .character = character,
                        .collides = dGeomTriMeshGetCallback(geom)};
    view->mesh = dCreateTriMesh(NULL, dGeomTriMeshGetData(geom), emit_triangle, NULL, NULL);
    view->probe = dCreateBox(NULL, 1, 1, 1);
    dGeomSetData(view->probe, view);
    const amble_bounds bounds = geom_bounds(view->mesh);
    view->margin = TREE_ROUNDING * (1 + vector_length(bounds.min) + vector_length(bounds.max));
    view->bounds = aabb_grow(&bounds, view->margin);

    amble_source_def source;
    amble_source_def_init(&source, sizeof source);
    source.bounds = view->bounds;
    source.emit = emit_mesh;
    source.context = view;
    amble_builder_add_source(builder, pose, &source, release_mesh);
}

/* ---- Height fields ---- */

typedef struct field_view {
    amble_ode_height_field field;
    const amble_ode_def *def;
    dGeomID original;
} field_view;

typedef struct cell_range {
    int64_t first, last;
} cell_range;

static cell_range cells_between(double low, double high, double size, int32_t samples, bool wrap) {
    const double spacing = size / (samples - 1);
    cell_range range = {(int64_t)ceil((low + size / 2) / spacing) - 1,
                        (int64_t)floor((high + size / 2) / spacing)};
    if (!wrap) {
        range.first = range.first < 0 ? 0 : range.first;
        range.last = range.last > samples - 2 ? samples - 2 : range.last;
    }
    return range;
}

/* A field that repeats never reads its last row and column: its first take their place. */
static int32_t sample_index(int64_t index, int32_t samples, bool wrap) {
    const int64_t period = samples - 1;
    return (int32_t)(wrap ? (index % period + period) % period : index);
}

static amble_vec3 field_point(const amble_ode_height_field *field, int64_t x, int64_t z) {
    const double sample =
        field->get_sample(field->context, sample_index(x, field->width_samples, field->wrap),
                          sample_index(z, field->depth_samples, field->wrap));
    return vector_make(field->width * ((double)x / (field->width_samples - 1) - 0.5),
                       sample * field->scale + field->offset,
                       field->depth * ((double)z / (field->depth_samples - 1) - 0.5));
}

static uint32_t first_triangle(const amble_ode_height_field *field, int64_t x, int64_t z) {
    return 2 * (uint32_t)(z * (field->width_samples - 1) + x);
}

static void emit_height_field(void *context, const amble_bounds *bounds, amble_sink *sink) {
    const field_view *view = context;
    const amble_ode_height_field *field = &view->field;
    const cell_range columns = cells_between(bounds->min.x, bounds->max.x, field->width,
                                             field->width_samples, field->wrap);
    const cell_range rows = cells_between(bounds->min.z, bounds->max.z, field->depth,
                                          field->depth_samples, field->wrap);
    for (int64_t z = rows.first; z <= rows.last; z++) {
        for (int64_t x = columns.first; x <= columns.last; x++) {
            /* ODE splits a cell from (x + 1, z) to (x, z + 1). */
            const amble_vec3 strip[4] = {field_point(field, x, z), field_point(field, x, z + 1),
                                         field_point(field, x + 1, z),
                                         field_point(field, x + 1, z + 1)};
            const amble_vec3 far_half[3] = {strip[3], strip[2], strip[1]};
            const uint32_t id = first_triangle(field, x, z);
            const uint32_t own =
                first_triangle(field, sample_index(x, field->width_samples, field->wrap),
                               sample_index(z, field->depth_samples, field->wrap));
            amble_sink_add_triangle(sink, id, strip, material_of(view->def, view->original, own));
            amble_sink_add_triangle(sink, id + 1, far_half,
                                    material_of(view->def, view->original, own + 1));
        }
    }
}

static amble_result check_field(const amble_ode_height_field *field) {
    if (!field->get_sample) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    if (!isfinite(field->width + field->depth + field->scale + field->offset)) {
        return AMBLE_ERROR_NOT_FINITE;
    }
    const bool has_cells = field->width > 0 && field->depth > 0 && field->width_samples >= 2 &&
                           field->depth_samples >= 2;
    return has_cells ? AMBLE_OK : AMBLE_ERROR_NEGATIVE_SIZE;
}

void amble_ode_add_height_field(amble_builder *builder, const amble_ode_def *def,
                                const amble_pose *pose, dGeomID geom,
                                const amble_ode_height_field *field) {
    const amble_result checked = check_field(field);
    field_view *view = checked == AMBLE_OK ? malloc(sizeof *view) : NULL;
    if (!view) {
        amble_builder_refuse(builder, checked == AMBLE_OK ? AMBLE_ERROR_OUT_OF_MEMORY : checked,
                             "amble_ode_height_field");
        return;
    }
    *view = (field_view){*field, def, geom};
    amble_source_def source;
    amble_source_def_init(&source, sizeof source);
    if (!field->wrap) {
        source.bounds.min = vector_make(-field->width / 2, source.bounds.min.y, -field->depth / 2);
        source.bounds.max = vector_make(field->width / 2, source.bounds.max.y, field->depth / 2);
    }
    source.emit = emit_height_field;
    source.context = view;
    amble_builder_add_source(builder, pose, &source, free);
}
