#include "host/builder.h"

#include "algebra/vector.h"
#include "host/pieces.h"

#include <string.h>

typedef struct loan {
    amble_release_fn release;
    void *context;
} loan;

void amble_builder_refuse(amble_builder *builder, amble_result why, const char *name) {
    fault_note(&builder->output->refusal, why, name ? name : "");
}

static void drop_shape(amble_builder *builder, amble_shape_id shape, stored_shape *stored) {
    if (stored) {
        amble_store_give_back(&builder->store, stored);
    } else if (shape.generation) {
        amble_shape_destroy(builder->world, shape);
    }
}

static void place(amble_builder *builder, amble_shape_id shape, stored_shape *stored,
                  const amble_pose *pose, const char *kind) {
    if (!amble_list_append(&builder->poses, pose, sizeof *pose) ||
        !amble_list_append(&builder->stored, &stored, sizeof(stored_shape *)) ||
        !amble_list_append(&builder->shapes, &shape, sizeof shape)) {
        builder->poses.count = builder->stored.count = builder->shapes.count;
        drop_shape(builder, shape, stored);
        amble_builder_refuse(builder, AMBLE_ERROR_OUT_OF_MEMORY, kind);
    }
}

static void add_piece(amble_builder *builder, const recipe *from, const amble_pose *pose,
                      const char *kind) {
    stored_shape *stored = NULL;
    amble_builder_refuse(builder, amble_store_take(&builder->store, from, &stored), kind);
    if (stored) {
        place(builder, stored->shape, stored, pose, kind);
    }
}

static amble_result make_box(amble_world *world, const recipe *from, amble_shape_id *shape) {
    return amble_shape_create_box(world, *(const amble_vec3 *)from->inputs[0].data, shape);
}

void amble_builder_add_box(amble_builder *builder, const amble_pose *pose, amble_vec3 size) {
    if (size.x != 0 && size.y != 0 && size.z != 0) {
        add_piece(builder, &(recipe){make_box, {{&size, sizeof size}}}, pose, "box");
        return;
    }
    /* Engines allow a box with no thickness, which to Amble is a flat hull. */
    for (int corner = 0; corner < 8; corner++) {
        amble_builder_add_point(builder, vector_make(size.x * (corner & 1 ? 0.5 : -0.5),
                                                     size.y * (corner & 2 ? 0.5 : -0.5),
                                                     size.z * (corner & 4 ? 0.5 : -0.5)));
    }
    amble_builder_add_hull(builder, pose, 0);
}

static amble_result make_sphere(amble_world *world, const recipe *from, amble_shape_id *shape) {
    return amble_shape_create_sphere(world, *(const double *)from->inputs[0].data, shape);
}

void amble_builder_add_sphere(amble_builder *builder, const amble_pose *pose, double radius) {
    add_piece(builder, &(recipe){make_sphere, {{&radius, sizeof radius}}}, pose, "sphere");
}

typedef struct round_size {
    double radius, height;
} round_size;

static void add_along_axis(amble_builder *builder, const amble_pose *pose, uint32_t axis,
                           round_size size, make_shape_fn make, const char *kind) {
    const double half = sqrt(0.5);
    const amble_quat from_y[3] = {{0, 0, -half, half}, {0, 0, 0, 1}, {half, 0, 0, half}};
    if (axis > 2) {
        amble_builder_refuse(builder, AMBLE_ERROR_INDEX_OUT_OF_RANGE, kind);
        return;
    }
    const amble_pose turned = {pose->position, quaternion_product(pose->rotation, from_y[axis])};
    add_piece(builder, &(recipe){make, {{&size, sizeof size}}}, &turned, kind);
}

static amble_result make_capsule(amble_world *world, const recipe *from, amble_shape_id *shape) {
    const round_size *size = from->inputs[0].data;
    return amble_shape_create_capsule(world, size->radius, size->height, shape);
}

void amble_builder_add_capsule(amble_builder *builder, const amble_pose *pose, uint32_t axis,
                               double radius, double height) {
    add_along_axis(builder, pose, axis, (round_size){radius, height}, make_capsule, "capsule");
}

/* Engines allow a cylinder with no height. It has as many sides as Amble's own. */
static amble_result create_disc(amble_world *world, double radius, amble_shape_id *shape) {
    enum { SIDES = 64 };
    amble_vec3 rim[SIDES];
    for (int i = 0; i < SIDES; i++) {
        const amble_quat turn = rotation_about(vector_make(0, 1, 0), 360.0 * i / SIDES);
        rim[i] = rotation_apply(turn, vector_make(radius, 0, 0));
    }
    return amble_shape_create_hull(world, rim, SIDES, 0, shape);
}

static amble_result make_cylinder(amble_world *world, const recipe *from, amble_shape_id *shape) {
    const round_size *size = from->inputs[0].data;
    return size->height == 0
               ? create_disc(world, size->radius, shape)
               : amble_shape_create_cylinder(world, size->radius, size->height, shape);
}

void amble_builder_add_cylinder(amble_builder *builder, const amble_pose *pose, uint32_t axis,
                                double radius, double height) {
    add_along_axis(builder, pose, axis, (round_size){radius, height}, make_cylinder, "cylinder");
}

void amble_builder_add_point(amble_builder *builder, amble_vec3 point) {
    if (!amble_list_append(&builder->points, &point, sizeof point)) {
        amble_builder_refuse(builder, AMBLE_ERROR_OUT_OF_MEMORY, "hull");
    }
}

static amble_result make_hull(amble_world *world, const recipe *from, amble_shape_id *shape) {
    const uint32_t count = (uint32_t)(from->inputs[1].size / sizeof(amble_vec3));
    return amble_shape_create_hull(world, from->inputs[1].data, count,
                                   *(const double *)from->inputs[0].data, shape);
}

void amble_builder_add_hull(amble_builder *builder, const amble_pose *pose, double margin) {
    list *points = &builder->points;
    const recipe hull = {
        make_hull, {{&margin, sizeof margin}, {points->items, points->count * sizeof(amble_vec3)}}};
    add_piece(builder, &hull, pose, "hull");
    points->count = 0;
}

static amble_result make_mesh(amble_world *world, const recipe *from, amble_shape_id *shape) {
    amble_mesh_def def;
    amble_mesh_def_init(&def, sizeof def);
    def.vertices = from->inputs[0].data;
    def.vertex_count = (uint32_t)(from->inputs[0].size / def.vertex_stride);
    def.triangle_count = def.vertex_count / 3;
    return amble_shape_create_mesh(world, &def, shape);
}

void amble_builder_add_triangles(amble_builder *builder, const amble_pose *pose,
                                 const float *corners, uint32_t count) {
    add_piece(builder, &(recipe){make_mesh, {{corners, count * sizeof(float[9])}}}, pose, "mesh");
}

void amble_builder_add_source(amble_builder *builder, const amble_pose *pose,
                              const amble_source_def *source, amble_release_fn release) {
    const loan lent = {release, source->context};
    if (release && !amble_list_append(&builder->output->sources, &lent, sizeof lent)) {
        release(source->context);
        amble_builder_refuse(builder, AMBLE_ERROR_OUT_OF_MEMORY, "mesh");
        return;
    }
    amble_shape_id shape;
    const amble_result created = amble_shape_create_source(builder->world, source, &shape);
    amble_builder_refuse(builder, created, "mesh");
    if (created == AMBLE_OK) {
        place(builder, shape, NULL, pose, "mesh");
    }
}

static bool is_identity(const amble_pose *pose) {
    return vector_length(pose->position) == 0 &&
           vector_length(quaternion_vector(pose->rotation)) == 0;
}

static amble_result make_compound(amble_world *world, const recipe *from, amble_shape_id *shape) {
    const uint32_t count = (uint32_t)(from->inputs[0].size / sizeof(amble_shape_id));
    return amble_shape_create_compound(world, from->inputs[0].data, from->inputs[1].data, count,
                                       shape);
}

static void join_pieces(amble_builder *builder) {
    geometry *output = builder->output;
    const amble_shape_id *shapes = builder->shapes.items;
    stored_shape **stored = builder->stored.items;
    const uint32_t count = builder->shapes.count;
    if (count == 0) {
        return;
    }
    if (count == 1 && is_identity(builder->poses.items)) {
        output->shape = shapes[0];
        output->stored = stored[0];
        return;
    }
    const recipe compound = {
        make_compound,
        {{shapes, count * sizeof *shapes}, {builder->poses.items, count * sizeof(amble_pose)}}};
    /* A source is lent to one object, and must not outlast its mirror. */
    bool shareable = true;
    for (uint32_t i = 0; i < count; i++) {
        shareable = shareable && stored[i];
    }
    amble_builder_refuse(builder,
                         shareable ? amble_store_take(&builder->store, &compound, &output->stored)
                                   : make_compound(builder->world, &compound, &output->shape),
                         "compound");
    output->shape = output->stored ? output->stored->shape : output->shape;
    for (uint32_t i = 0; i < count; i++) {
        drop_shape(builder, shapes[i], stored[i]);
    }
}

geometry amble_geometry_build(amble_builder *builder, const amble_adapter_def *adapter,
                              amble_host_object object, uint32_t part) {
    geometry built = {0};
    builder->output = &built;
    builder->shapes.count = builder->poses.count = builder->stored.count = 0;
    builder->points.count = 0;
    adapter->build(adapter->context, object, part, builder);
    join_pieces(builder);
    builder->output = NULL;
    return built;
}

void amble_geometry_free(amble_builder *builder, geometry *built) {
    drop_shape(builder, built->shape, built->stored);
    const loan *loans = built->sources.items;
    for (uint32_t i = 0; i < built->sources.count; i++) {
        loans[i].release(loans[i].context);
    }
    amble_list_free(&built->sources);
    memset(built, 0, sizeof *built);
}

void amble_builder_free(amble_builder *builder) {
    amble_store_free(&builder->store);
    amble_list_free(&builder->shapes);
    amble_list_free(&builder->poses);
    amble_list_free(&builder->stored);
    amble_list_free(&builder->points);
}
