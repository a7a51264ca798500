#include "host/builder.h"

#include "algebra/vector.h"

#include <string.h>

typedef struct loan {
    amble_release_fn release;
    void *context;
} loan;

void amble_builder_refuse(amble_builder *builder, amble_result why, const char *name) {
    fault_note(&builder->output->refusal, why, name ? name : "");
}

static void place(amble_builder *builder, amble_result created, const amble_shape_id *shape,
                  const amble_pose *pose, const char *kind) {
    if (created != AMBLE_OK) {
        amble_builder_refuse(builder, created, kind);
    } else if (!amble_list_append(&builder->poses, pose, sizeof *pose) ||
               !amble_list_append(&builder->shapes, shape, sizeof *shape)) {
        builder->poses.count = builder->shapes.count;
        amble_shape_destroy(builder->world, *shape);
        amble_builder_refuse(builder, AMBLE_ERROR_OUT_OF_MEMORY, kind);
    }
}

void amble_builder_add_box(amble_builder *builder, const amble_pose *pose, amble_vec3 size) {
    amble_shape_id shape;
    if (size.x != 0 && size.y != 0 && size.z != 0) {
        place(builder, amble_shape_create_box(builder->world, size, &shape), &shape, pose, "box");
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

void amble_builder_add_sphere(amble_builder *builder, const amble_pose *pose, double radius) {
    amble_shape_id shape;
    const amble_result created = amble_shape_create_sphere(builder->world, radius, &shape);
    place(builder, created, &shape, pose, "sphere");
}

typedef amble_result (*create_round_fn)(amble_world *, double, double, amble_shape_id *);

static void add_along_axis(amble_builder *builder, const amble_pose *pose, uint32_t axis,
                           double radius, double height, create_round_fn create, const char *kind) {
    const double half = sqrt(0.5);
    const amble_quat from_y[3] = {{0, 0, -half, half}, {0, 0, 0, 1}, {half, 0, 0, half}};
    if (axis > 2) {
        amble_builder_refuse(builder, AMBLE_ERROR_INDEX_OUT_OF_RANGE, kind);
        return;
    }
    const amble_pose turned = {pose->position, quaternion_product(pose->rotation, from_y[axis])};
    amble_shape_id shape;
    place(builder, create(builder->world, radius, height, &shape), &shape, &turned, kind);
}

void amble_builder_add_capsule(amble_builder *builder, const amble_pose *pose, uint32_t axis,
                               double radius, double height) {
    add_along_axis(builder, pose, axis, radius, height, amble_shape_create_capsule, "capsule");
}

/* Engines allow a cylinder with no height. It has as many sides as Amble's own. */
static amble_result create_disc(amble_world *world, double radius, double height,
                                amble_shape_id *shape) {
    enum { SIDES = 64 };
    amble_vec3 rim[SIDES];
    for (int i = 0; i < SIDES; i++) {
        const amble_quat turn = rotation_about(vector_make(0, 1, 0), 360.0 * i / SIDES);
        rim[i] = rotation_apply(turn, vector_make(radius, height, 0));
    }
    return amble_shape_create_hull(world, rim, SIDES, 0, shape);
}

void amble_builder_add_cylinder(amble_builder *builder, const amble_pose *pose, uint32_t axis,
                                double radius, double height) {
    add_along_axis(builder, pose, axis, radius, height,
                   height == 0 ? create_disc : amble_shape_create_cylinder, "cylinder");
}

void amble_builder_add_point(amble_builder *builder, amble_vec3 point) {
    if (!amble_list_append(&builder->points, &point, sizeof point)) {
        amble_builder_refuse(builder, AMBLE_ERROR_OUT_OF_MEMORY, "hull");
    }
}

void amble_builder_add_hull(amble_builder *builder, const amble_pose *pose, double margin) {
    amble_shape_id shape;
    list *points = &builder->points;
    const amble_result created =
        points->count
            ? amble_shape_create_hull(builder->world, points->items, points->count, margin, &shape)
            : AMBLE_ERROR_EMPTY_SHAPE;
    place(builder, created, &shape, pose, "hull");
    points->count = 0;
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
    place(builder, amble_shape_create_source(builder->world, source, &shape), &shape, pose, "mesh");
}

static bool is_identity(const amble_pose *pose) {
    return vector_length(pose->position) == 0 &&
           vector_length(quaternion_vector(pose->rotation)) == 0;
}

static void join_pieces(amble_builder *builder) {
    const amble_shape_id *shapes = builder->shapes.items;
    const uint32_t count = builder->shapes.count;
    if (count == 1 && is_identity(builder->poses.items)) {
        builder->output->shape = shapes[0];
    } else if (count > 0) {
        const amble_result created = amble_shape_create_compound(
            builder->world, shapes, builder->poses.items, count, &builder->output->shape);
        amble_builder_refuse(builder, created, "compound");
        for (uint32_t i = 0; i < count; i++) {
            amble_shape_destroy(builder->world, shapes[i]);
        }
    }
}

geometry amble_geometry_build(amble_builder *builder, const amble_adapter_def *adapter,
                              amble_host_object object, uint32_t part) {
    geometry built = {0};
    builder->output = &built;
    builder->shapes.count = builder->poses.count = builder->points.count = 0;
    adapter->build(adapter->context, object, part, builder);
    join_pieces(builder);
    builder->output = NULL;
    return built;
}

void amble_geometry_free(amble_world *world, geometry *built) {
    if (built->shape.generation) {
        amble_shape_destroy(world, built->shape);
    }
    const loan *loans = built->sources.items;
    for (uint32_t i = 0; i < built->sources.count; i++) {
        loans[i].release(loans[i].context);
    }
    amble_list_free(&built->sources);
    memset(built, 0, sizeof *built);
}
