/* Meshes and height fields. */
#include "collision/shapes.h"

/* Twice a cell's index must fit a triangle's id. */
#define MOST_SAMPLES 1073741824.0

/* Copies an optional array. False only if memory runs out. */
static bool copy_array(amble_world *world, void *to_address, const void *from, size_t count,
                       size_t size) {
    void *copy = from ? amble_memory_allocate(world_memory(world), count, size) : NULL;
    if (copy) {
        memcpy(copy, from, count * size);
    }
    memcpy(to_address, &copy, sizeof copy);
    return copy || !from;
}

void amble_mesh_def_init(amble_mesh_def *def, size_t size) {
    const amble_mesh_def defaults = {.vertex_stride = 3 * sizeof(float)};
    write_def(def, size, &defaults, sizeof defaults);
}

static vec3 mesh_vertex(const amble_mesh_def *def, uint32_t index) {
    float vertex[3];
    memcpy(vertex, (const unsigned char *)def->vertices + (size_t)index * def->vertex_stride,
           sizeof vertex);
    return vec3_from_floats(vertex);
}

static uint32_t mesh_index(const amble_mesh_def *def, uint32_t corner) {
    return def->indices ? def->indices[corner] : corner;
}

static void get_mesh_triangle(const void *context, uint32_t triangle, vec3 corners[3]) {
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] = mesh_vertex(context, mesh_index(context, 3 * triangle + i));
    }
}

static amble_result check_mesh(amble_world *world, const amble_mesh_def *def) {
    CHECK_ARGUMENT(world,
                   def->triangle_count == 0
                       ? AMBLE_ERROR_EMPTY_SHAPE
                       : check_number(def->triangle_count, AMBLE_MAX_TRIANGLES),
                   "triangle_count");
    CHECK_ARGUMENT(world, def->vertices ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT, "vertices");
    CHECK_ARGUMENT(world, check_range(def->vertex_stride, 3 * sizeof(float), MAX_STRUCT_SIZE),
                   "vertex_stride");
    for (uint32_t corner = 0; corner < 3 * def->triangle_count; corner++) {
        uint32_t index = mesh_index(def, corner);
        CHECK_ARGUMENT(world, index < def->vertex_count ? AMBLE_OK : AMBLE_ERROR_INDEX_OUT_OF_RANGE,
                       "indices");
        CHECK_ARGUMENT(world, check_vector(mesh_vertex(def, index), AMBLE_MAX_SHAPE_COORDINATE),
                       "vertices");
    }
    return AMBLE_OK;
}

amble_result amble_shape_create_mesh(amble_world *world, const amble_mesh_def *given,
                                     amble_shape_id *id) {
    RETURN_IF_FAILED(amble_shape_check_creation(world, id));
    amble_mesh_def def;
    amble_mesh_def_init(&def, sizeof def);
    CHECK_ARGUMENT(
        world, read_def(&def, sizeof def, given, SIZE_THROUGH(amble_mesh_def, materials)), "def");
    RETURN_IF_FAILED(check_mesh(world, &def));
    shape made = {.kind = SHAPE_BAKED, .sides = def.one_sided ? SIDES_FRONT : SIDES_BOTH};
    bool complete = copy_array(world, &made.materials, def.materials, def.triangle_count,
                               sizeof *def.materials) &&
                    amble_mesh_bake(&made.as.mesh, world_memory(world), def.triangle_count,
                                    get_mesh_triangle, &def);
    if (complete) {
        made.box = amble_mesh_bounds(&made.as.mesh);
    }
    return amble_shape_register(world, &made, complete, id);
}

void amble_height_field_def_init(amble_height_field_def *def, size_t size) {
    const amble_height_field_def defaults = {.spacing_x = 1.0, .spacing_z = 1.0};
    write_def(def, size, &defaults, sizeof defaults);
}

static amble_result measure_height_field(amble_world *world, const amble_height_field_def *def,
                                         bounds *box) {
    CHECK_ARGUMENT(world, def->columns >= 2 ? AMBLE_OK : AMBLE_ERROR_EMPTY_SHAPE, "columns");
    CHECK_ARGUMENT(world, def->rows >= 2 ? AMBLE_OK : AMBLE_ERROR_EMPTY_SHAPE, "rows");
    CHECK_ARGUMENT(world, check_number((double)def->columns * def->rows, MOST_SAMPLES), "rows");
    CHECK_ARGUMENT(world,
                   check_size(def->spacing_x, AMBLE_MAX_SHAPE_COORDINATE / (def->columns - 1)),
                   "spacing_x");
    CHECK_ARGUMENT(world, check_size(def->spacing_z, AMBLE_MAX_SHAPE_COORDINATE / (def->rows - 1)),
                   "spacing_z");
    CHECK_ARGUMENT(world, def->heights ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT, "heights");
    *box = (bounds){{0.0, 1e300, 0.0},
                    {(float)(def->spacing_x * (def->columns - 1)), -1e300,
                     (float)(def->spacing_z * (def->rows - 1))}};
    for (size_t i = 0; i < (size_t)def->columns * def->rows; i++) {
        CHECK_ARGUMENT(world, check_number(def->heights[i], AMBLE_MAX_SHAPE_COORDINATE), "heights");
        *box = bounds_include(*box, (vec3){0.0, def->heights[i], 0.0});
    }
    return AMBLE_OK;
}

amble_result amble_shape_create_height_field(amble_world *world,
                                             const amble_height_field_def *given,
                                             amble_shape_id *id) {
    RETURN_IF_FAILED(amble_shape_check_creation(world, id));
    amble_height_field_def def;
    amble_height_field_def_init(&def, sizeof def);
    CHECK_ARGUMENT(
        world, read_def(&def, sizeof def, given, SIZE_THROUGH(amble_height_field_def, materials)),
        "def");
    shape made = {.kind = SHAPE_HEIGHT_FIELD, .sides = SIDES_BOTH};
    RETURN_IF_FAILED(measure_height_field(world, &def, &made.box));
    height_field *field = &made.as.field;
    *field = (height_field){
        NULL, NULL, def.columns, def.rows, def.spacing_x, def.spacing_z, def.other_diagonal != 0};
    size_t cells = (size_t)(def.columns - 1) * (def.rows - 1);
    bool complete = copy_array(world, &field->heights, def.heights, (size_t)def.columns * def.rows,
                               sizeof *def.heights) &&
                    copy_array(world, &field->holes, def.holes, cells, sizeof *def.holes) &&
                    copy_array(world, &made.materials, def.materials, cells, sizeof *def.materials);
    return amble_shape_register(world, &made, complete, id);
}
