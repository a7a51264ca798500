#include <string.h>

#include "support/pieced_box.h"
#include "support/scene.h"

static amble_shape_id with_figure(scene *s, amble_shape_id shape, figure reference) {
    EXPECT(shape.index < MAX_PARTS);
    size_t bytes = (size_t)reference.count * sizeof(triangle);
    reference.triangles = memcpy(scene_allocate(s, bytes), reference.triangles, bytes);
    s->figures[shape.index] =
        memcpy(scene_allocate(s, sizeof reference), &reference, sizeof reference);
    return shape;
}

amble_mesh_def mesh_def(scene *s, const triangle *faces, int count) {
    amble_mesh_def def;
    amble_mesh_def_init(&def, sizeof def);
    float *next = scene_allocate(s, (size_t)count * 9 * sizeof(float));
    def.vertices = next;
    def.triangle_count = (uint32_t)count;
    def.vertex_count = 3 * def.triangle_count;
    for (int i = 0; i < 3 * count; i++) {
        amble_vec3 corner = faces[i / 3].corners[i % 3];
        *next++ = (float)corner.x;
        *next++ = (float)corner.y;
        *next++ = (float)corner.z;
    }
    return def;
}

amble_shape_id unchecked_mesh(scene *s, const amble_mesh_def *def) {
    amble_shape_id shape = {0};
    EXPECT_OK(amble_shape_create_mesh(s->world, def, &shape));
    return shape;
}

amble_shape_id mesh_shape(scene *s, const triangle *faces, int count) {
    amble_mesh_def def = mesh_def(s, faces, count);
    return with_figure(s, unchecked_mesh(s, &def), (figure){faces, count, false, 0});
}

amble_shape_id hull_shape(scene *s, const amble_vec3 *points, int count, double margin) {
    amble_shape_id shape = {0};
    EXPECT_OK(amble_shape_create_hull(s->world, points, (uint32_t)count, margin, &shape));
    triangle *faces = scene_allocate(s, (size_t)(count * count * count / 3 + 2) * sizeof *faces);
    return with_figure(s, shape,
                       (figure){faces, hull_triangles(points, count, faces), true, margin});
}

amble_shape_id box_shape(scene *s, amble_vec3 size) {
    triangle faces[12];
    box_triangles(size, faces);
    if (s->variant.geometry == MESH) {
        return mesh_shape(s, faces, 12);
    }
    if (s->variant.geometry > MESH) {
        return with_figure(s, pieced_box(s, size, faces),
                           (figure){faces, 12, s->variant.geometry == HALVES, 0});
    }
    amble_shape_id shape = {0};
    if (s->variant.geometry == HULL) {
        amble_vec3 corners[8];
        box_corners(size, corners);
        EXPECT_OK(amble_shape_create_hull(s->world, corners, 8, 0, &shape));
    } else {
        EXPECT_OK(amble_shape_create_box(s->world, size, &shape));
    }
    return with_figure(s, shape, (figure){faces, 12, true, 0});
}

amble_shape_id sphere_shape(scene *s, double radius) {
    amble_shape_id shape = {0};
    EXPECT_OK(amble_shape_create_sphere(s->world, radius, &shape));
    triangle center = {{ZERO, ZERO, ZERO}};
    return with_figure(s, shape, (figure){&center, 1, false, radius});
}

amble_shape_id capsule_shape(scene *s, double radius, double height) {
    amble_shape_id shape = {0};
    EXPECT_OK(amble_shape_create_capsule(s->world, radius, height, &shape));
    amble_vec3 end = vec(0, height / 2 - radius, 0);
    triangle axis = {{times(end, -1), end, end}};
    return with_figure(s, shape, (figure){&axis, 1, false, radius});
}

amble_body_def shape_def(amble_shape_id shape, amble_vec3 position) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.shape = shape;
    def.position = position;
    return def;
}

amble_body_def block_def(scene *s, amble_vec3 min, amble_vec3 max) {
    return shape_def(box_shape(s, minus(max, min)), times(plus(min, max), 0.5));
}

amble_body_def face_def(scene *s, amble_vec3 point, amble_vec3 normal, double size) {
    amble_body_def def = shape_def(box_shape(s, vec(size, 1, size)), along(point, normal, -0.5));
    def.rotation = turn(cross(AXIS_Y, normal), degrees_between(AXIS_Y, normal));
    return def;
}

amble_body_id add_body(scene *s, amble_body_def def) {
    def.position = world_point(s, def.position);
    def.rotation = world_rotation(s, def.rotation);
    def.linear_velocity = world_velocity(s, def.linear_velocity);
    bool moves = def.kind != AMBLE_BODY_STATIC;
    def.kind = !moves && length(s->drift) > 0 ? AMBLE_BODY_KINEMATIC : def.kind;
    def.angular_velocity = world_vector(s, def.angular_velocity);
    amble_body_id body = {0};
    EXPECT_OK(amble_body_create(s->world, &def, &body));

    bool always_blocks =
        !def.sensor && !def.filter && !def.volume && !def.one_way && def.layers == 1;
    if (always_blocks && def.shape.index < MAX_PARTS && s->figures[def.shape.index]) {
        EXPECT(s->part_count < MAX_PARTS);
        s->parts[s->part_count++] = (scene_part){body, s->figures[def.shape.index],
                                                 figure_extent(s->figures[def.shape.index]), moves};
    }
    return body;
}

amble_body_id add_kinematic(scene *s, amble_body_def def, amble_vec3 velocity) {
    def.kind = AMBLE_BODY_KINEMATIC;
    def.linear_velocity = velocity;
    return add_body(s, def);
}

amble_body_id add_block(scene *s, amble_vec3 min, amble_vec3 max) {
    return add_body(s, block_def(s, min, max));
}

amble_body_id add_volume(scene *s, amble_volume volume, amble_vec3 min, amble_vec3 max) {
    amble_body_def def = block_def(s, min, max);
    def.volume = volume;
    return add_body(s, def);
}

amble_body_id add_floor(scene *s) {
    return add_block(s, vec(-190, -1, -205), vec(210, 0, 195));
}

amble_vec3 slope_normal(double degrees) {
    return vec(-sin(radians(degrees)), cos(radians(degrees)), 0);
}

amble_body_id add_slope(scene *s, double degrees) {
    return add_body(s, face_def(s, ZERO, slope_normal(degrees), 80));
}

double height_of_spawn(const scene *s) {
    return s->def.length > 0 ? 2 * s->def.radius : s->def.height;
}

double extent_along(const scene *s, amble_vec3 direction) {
    const amble_character_def *def = &s->def;
    double upright = fabs(direction.y) * def->height / 2;
    double ahead = fabs(dot(direction, def->facing));
    if (def->shape == AMBLE_CHARACTER_CYLINDER) {
        return upright + def->radius * length(horizontal(direction));
    }
    if (def->shape == AMBLE_CHARACTER_BOX) {
        return upright + def->radius * (ahead + fabs(dot(direction, cross(AXIS_Y, def->facing))));
    }
    return def->radius + (def->length > 0 ? ahead * (def->length / 2 - def->radius)
                                          : upright - fabs(direction.y) * def->radius);
}

amble_vec3 rest_on_slope(const scene *s, double degrees) {
    return vec(0,
               (extent_along(s, slope_normal(degrees)) + SKIN) / cos(radians(degrees)) -
                   height_of_spawn(s) / 2,
               0);
}

amble_pose body_pose(const scene *s, amble_body_id body) {
    amble_body_motion motion;
    EXPECT_OK(amble_body_get_motion(s->world, body, &motion));
    return (amble_pose){scene_point(s, motion.position),
                        combine(undo(s->frame.rotation), motion.rotation)};
}

void move_body(scene *s, amble_body_id body, amble_vec3 position, amble_quat rotation) {
    EXPECT_OK(
        amble_body_move(s->world, body, world_point(s, position), world_rotation(s, rotation)));
}

void set_body_velocity(scene *s, amble_body_id body, amble_vec3 linear, amble_vec3 angular) {
    EXPECT_OK(amble_body_set_velocity(s->world, body, world_velocity(s, linear),
                                      world_vector(s, angular)));
}

amble_shape_id grid_shape(scene *s, double cell, int columns, int rows) {
    triangle *faces = scene_allocate(s, 2 * (size_t)columns * (size_t)rows * sizeof *faces);
    int count = 0;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            amble_vec3 low = vec(column * cell, 0, row * cell);
            amble_vec3 high = vec((column + 1) * cell, 0, (row + 1) * cell);
            faces[count++] = (triangle){{low, vec(low.x, 0, high.z), high}};
            faces[count++] = (triangle){{low, high, vec(high.x, 0, low.z)}};
        }
    }
    amble_mesh_def def = mesh_def(s, faces, count);
    return unchecked_mesh(s, &def);
}

bool cast_ray(const scene *s, amble_vec3 origin, amble_vec3 travel, const amble_query_def *def,
              amble_hit *hit) {
    amble_bool found = false;
    *hit = (amble_hit){0};
    EXPECT_OK(amble_world_cast_ray(s->world, world_point(s, origin), world_vector(s, travel), def,
                                   hit, sizeof *hit, &found));
    *hit = scene_hit(s, *hit);
    return found;
}

double ground_height(const scene *s, double x, double z) {
    amble_hit hit;
    return cast_ray(s, vec(x, 50, z), vec(0, -100, 0), NULL, &hit) ? hit.point.y : -INFINITY;
}
