#include "support/pieced_box.h"

#include <string.h>

static void emit_faces(void *context, const amble_bounds *bounds, amble_sink *sink) {
    const triangle *faces = context;
    (void)bounds;
    for (uint32_t i = 0; i < 12; i++) {
        amble_sink_add_triangle(sink, i, faces[i].corners, AMBLE_BODY_MATERIAL);
    }
}

static amble_shape_id source_of(scene *s, amble_vec3 size, const triangle faces[12]) {
    amble_source_def def;
    amble_source_def_init(&def, sizeof def);
    def.emit = emit_faces;
    def.context = memcpy(scene_allocate(s, 12 * sizeof *faces), faces, 12 * sizeof *faces);
    def.bounds = (amble_bounds){times(size, -0.5), times(size, 0.5)};
    def.thread_safe = true;
    amble_shape_id shape = {0};
    EXPECT_OK(amble_shape_create_source(s->world, &def, &shape));
    return shape;
}

/* A level field of two by two cells, turned to be one face. */
static amble_shape_id field_of(scene *s, amble_vec3 size, int face, amble_pose *pose) {
    static const float level[9] = {0};
    const amble_vec3 about[] = {AXIS_X, AXIS_X, AXIS_X, AXIS_X, AXIS_Z, AXIS_Z};
    pose->rotation = turn(about[face], face < 4 ? 90 * face : 180 * face - 630);
    amble_vec3 own = rotate(undo(pose->rotation), size);
    own = vec(fabs(own.x), fabs(own.y), fabs(own.z));
    pose->position = rotate(pose->rotation, vec(-own.x / 2, own.y / 2, -own.z / 2));
    amble_height_field_def def;
    amble_height_field_def_init(&def, sizeof def);
    def.columns = def.rows = 3;
    def.spacing_x = own.x / 2;
    def.spacing_z = own.z / 2;
    def.heights = level;
    amble_shape_id shape = {0};
    EXPECT_OK(amble_shape_create_height_field(s->world, &def, &shape));
    return shape;
}

amble_shape_id pieced_box(scene *s, amble_vec3 size, const triangle faces[12]) {
    if (s->variant.geometry == SOURCE) {
        return source_of(s, size, faces);
    }
    amble_shape_id pieces[6];
    amble_pose poses[6];
    int count = s->variant.geometry == HALVES ? 2 : 6;
    for (int i = 0; i < count; i++) {
        poses[i] = (amble_pose){ZERO, UNTURNED};
        if (s->variant.geometry == HALVES) {
            poses[i].position.z = size.z * (i - 0.5) / 2;
            EXPECT_OK(
                amble_shape_create_box(s->world, vec(size.x, size.y, size.z / 2), &pieces[i]));
        } else if (s->variant.geometry == FIELDS) {
            pieces[i] = field_of(s, size, i, &poses[i]);
        } else {
            amble_mesh_def def = mesh_def(s, &faces[(size_t)i * 2], 2);
            pieces[i] = unchecked_mesh(s, &def);
        }
    }
    amble_shape_id shape = {0};
    EXPECT_OK(amble_shape_create_compound(s->world, pieces, poses, (uint32_t)count, &shape));
    for (int i = 0; i < count; i++) {
        EXPECT_OK(amble_shape_destroy(s->world, pieces[i]));
    }
    return shape;
}
