/* Cylinders, meshes, height fields and compounds, and the life of a shape. */
#include <string.h>

#include "support/runner.h"

static const triangle floor_face = {{{-9, 0, -9}, {0, 0, 9}, {9, 0, -9}}}; /* facing +Y */

static amble_hit hit_from_above(const scene *s, double x, double z) {
    amble_hit hit;
    EXPECT(cast_ray(s, vec(x, 9, z), vec(0, -18, 0), NULL, &hit));
    return hit;
}

static void cylinder(scene *s) {
    amble_shape_id shape;
    EXPECT_OK(amble_shape_create_cylinder(s->world, 2, 3, &shape));
    add_body(s, shape_def(shape, ZERO));
    for (int degrees = 0; degrees < 360; degrees += 7) {
        amble_vec3 out = rotate(turn(AXIS_Y, degrees), AXIS_X);
        amble_hit hit;
        EXPECT(cast_ray(s, along(AXIS_Y, out, 5), times(out, -5), NULL, &hit));
        EXPECT_NEAR(hit.distance, 3, 2 * (1 - cos(PI / 64)) + 1e-4);
        EXPECT_NEAR(ground_height(s, 1.98 * out.x, 1.98 * out.z), 1.5, 1e-4);
    }
}

static void rounded_hull_is_stood_on_at_its_margin(scene *s) {
    amble_vec3 corners[8];
    box_corners(vec(4, 1, 4), corners);
    add_body(s, shape_def(hull_shape(s, corners, 8, 0.25), ZERO));
    actor *hero = spawn(s, vec(0, 1, 0));
    run_until_ground(hero, AMBLE_GROUND_STABLE, 1);
    EXPECT_NEAR(hero->now.position.y, 0.75 + SKIN, MILLIMETRE);
}

static void hull_of_many_points(scene *s) {
    enum { POINTS = 2000 };
    amble_vec3 *points = scene_allocate(s, POINTS * sizeof *points);
    for (int i = 0; i < POINTS; i++) {
        points[i] = times(random_direction(&s->dice), i % 4 == 0 ? 3 : 2);
    }
    amble_shape_id shape;
    EXPECT_OK(amble_shape_create_hull(s->world, points, POINTS, 0, &shape));
    add_body(s, shape_def(shape, ZERO));
    for (int i = 0; i < POINTS; i += 4) {
        amble_hit hit;
        EXPECT(cast_ray(s, times(points[i], 2), times(points[i], -2), NULL, &hit));
        EXPECT_VECTOR(hit.point, points[i], MILLIMETRE);
    }
}

static void mesh_with_indices_stride_and_materials(scene *s) {
    float vertices[][5] = {
        {0, 1, 0, NAN, NAN}, {0, 1, 4, NAN, NAN}, {4, 1, 4, NAN, NAN}, {4, 1, 0, NAN, NAN}};
    uint32_t indices[] = {0, 0, 0, 0, 1, 2, 0, 3, 2};
    uint16_t materials[] = {1, 7, AMBLE_MAX_MATERIAL};
    amble_mesh_def def;
    amble_mesh_def_init(&def, sizeof def);
    def.vertices = vertices[0];
    def.vertex_count = 4;
    def.vertex_stride = sizeof vertices[0];
    def.indices = indices;
    def.triangle_count = 3;
    def.materials = materials;
    amble_shape_id shape = unchecked_mesh(s, &def);
    memset(vertices, 0, sizeof vertices);
    memset(indices, 0, sizeof indices);
    memset(materials, 0, sizeof materials);
    add_body(s, shape_def(shape, ZERO));

    EXPECT_EQUAL(hit_from_above(s, 1, 3).piece, 1);
    EXPECT_EQUAL(hit_from_above(s, 1, 3).material, 7);
    amble_hit reversed = hit_from_above(s, 3, 1);
    EXPECT_EQUAL(reversed.piece, 2);
    EXPECT_VECTOR(reversed.surface_normal, AXIS_Y, 1e-5);
    EXPECT_EQUAL(ground_of(spawn(s, vec(3, 1 + SKIN, 1))).material, AMBLE_MAX_MATERIAL);
}

static void untidy_mesh_walks_like_a_clean_one(scene *s) {
    make_instant(s);
    triangle faces[100];
    int count = 0;
    for (int x = -1; x < 15; x++) {
        amble_vec3 corners[] = {{x, 0, -2}, {x, 0, 2}, {x + 1, 0, 2}, {x + 1, 0, -2}};
        faces[count++] = (triangle){{corners[0], corners[1], corners[2]}};
        faces[count++] = (triangle){{corners[0], corners[3], corners[2]}}; /* wound the other way */
        faces[count++] = (triangle){{corners[2], corners[1], corners[0]}}; /* repeated */
        faces[count++] = (triangle){{corners[0], corners[2], corners[2]}}; /* no area */
        faces[count++] = (triangle){{corners[0], corners[1], {x + 1e-5, 0, 0}}};
        faces[count++] = (triangle){{corners[0], corners[1], {x, -1e-5, 0}}}; /* upright sliver */
    }
    add_body(s, shape_def(mesh_shape(s, faces, count), ZERO));
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(WALK, 0, 0));
    DURING(s, 2) {
        EXPECT_VECTOR(hero->now.position, vec(WALK * s->time, SKIN, 0), MILLIMETRE);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_VECTOR(ground_of(hero).normal, AXIS_Y, 0.001);
    }
}

static void one_sided_mesh(scene *s) {
    amble_mesh_def def = mesh_def(s, &floor_face, 1);
    def.one_sided = true;
    add_body(s, shape_def(unchecked_mesh(s, &def), ZERO));
    amble_hit hit;
    EXPECT(cast_ray(s, AXIS_Y, vec(0, -2, 0), NULL, &hit));
    EXPECT(!cast_ray(s, vec(0, -1, 0), vec(0, 2, 0), NULL, &hit));

    actor *hero = spawn(s, vec(0, -2, 0));
    set_velocity(hero, vec(0, sqrt(2 * GRAVITY * 3), 0));
    run_for(s, 2);
    EXPECT_BETWEEN(hero->highest, 0.99, 1 + HEIGHT / 2); /* lifted out once its centre is through */
    EXPECT_NEAR(hero->now.position.y, SKIN, MILLIMETRE);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
}

static amble_height_field_def field_def(const float *heights, uint32_t columns, uint32_t rows) {
    amble_height_field_def def;
    amble_height_field_def_init(&def, sizeof def);
    def.heights = heights;
    def.columns = columns;
    def.rows = rows;
    return def;
}

static void add_field(scene *s, const amble_height_field_def *def) {
    amble_shape_id shape;
    EXPECT_OK(amble_shape_create_height_field(s->world, def, &shape));
    add_body(s, shape_def(shape, ZERO));
}

static void height_field_cells(scene *s) {
    const float heights[] = {0, 0, 0, 0, 0, 2, 0, 0};
    const uint8_t holes[] = {0, 0, 1};
    const uint16_t materials[] = {4, 5, 6};
    amble_height_field_def def = field_def(heights, 4, 2);
    def.spacing_x = 2;
    def.spacing_z = 3;
    def.other_diagonal = s->case_index == 1;
    def.holes = holes;
    def.materials = materials;
    add_field(s, &def);
    /* A cell's centre is half as high as the raised sample if the diagonal runs to it. */
    EXPECT_NEAR(ground_height(s, 1, 1.5), def.other_diagonal ? 0 : 1, 1e-4);
    EXPECT_NEAR(ground_height(s, 3, 1.5), def.other_diagonal ? 1 : 0, 1e-4);
    EXPECT_EQUAL(hit_from_above(s, 1, 1).material, 4);
    EXPECT_EQUAL(hit_from_above(s, 3, 1).material, 5);
    EXPECT(isinf(ground_height(s, 5, 1.5)) && isinf(ground_height(s, 1, 3.1)));
    amble_hit hit;
    EXPECT(cast_ray(s, vec(1, -1, 1), vec(0, 5, 0), NULL, &hit));
}

static void height_field_is_its_triangles(scene *s) {
    enum { SIDE = 21, CELLS = (SIDE - 1) * (SIDE - 1) };
    float heights[SIDE * SIDE];
    amble_vec3 samples[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        heights[i] = (float)random_between(&s->dice, 0, 0.3);
        samples[i] = vec(i % SIDE, heights[i], row);
    }
    triangle faces[2 * CELLS];
    for (int cell = 0; cell < CELLS; cell++) {
        const amble_vec3 *low = &samples[cell + cell / (SIDE - 1)];
        faces[2 * cell] = (triangle){{low[0], low[SIDE], low[SIDE + 1]}};
        faces[2 * cell + 1] = (triangle){{low[0], low[SIDE + 1], low[1]}};
    }
    figure terrain = {faces, 2 * CELLS, false, 0};
    amble_height_field_def def = field_def(heights, SIDE, SIDE);
    add_field(s, &def);

    actor *hero = spawn(s, vec(2, 0.5, 3));
    run_until_ground(hero, AMBLE_GROUND_STABLE, 1);
    walk(hero, vec(7, 0, 6));
    DURING(s, 2) {
        amble_vec3 center = along(hero->now.position, AXIS_Y, RADIUS);
        EXPECT_NEAR(segment_to_figure(center, center, &terrain, 1), REACH, 2 * MILLIMETRE);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_AT_LEAST(hero->now.position.x, 15);
    for (int i = 0; i < 40; i++) {
        amble_vec3 from = random_in_box(&s->dice, vec(0, 0.4, 0), vec(20, 1, 20));
        amble_vec3 to = random_in_box(&s->dice, vec(0, -0.2, 0), vec(20, -0.1, 20));
        amble_hit hit;
        EXPECT(cast_ray(s, from, minus(to, from), NULL, &hit));
        EXPECT_NEAR(segment_to_figure(hit.point, hit.point, &terrain, 1), 0, 1e-4);
        amble_vec3 short_of = along(hit.point, unit(minus(from, to)), 0.01);
        EXPECT(segment_to_figure(from, short_of, &terrain, 0.01) > 0);
    }
}

static void compound_places_its_children(scene *s) {
    amble_shape_id children[] = {box_shape(s, vec(4, 1, 2)), sphere_shape(s, 1),
                                 mesh_shape(s, &floor_face, 1)};
    amble_pose poses[] = {
        {{2, 0, 0}, turn(AXIS_Z, 90)}, {{-2, 0, 0}, UNTURNED}, {{0, -3, 0}, UNTURNED}};
    amble_shape_id inner;
    amble_shape_id outer;
    EXPECT_OK(amble_shape_create_compound(s->world, children, poses, 3, &inner));
    amble_pose turned = {{0, 1, 0}, turn(AXIS_Y, 90)}; /* takes +X to -Z */
    EXPECT_OK(amble_shape_create_compound(s->world, &inner, &turned, 1, &outer));
    add_body(s, shape_def(outer, ZERO));
    add_body(s, shape_def(inner, vec(30, 0, 0)));
    for (int i = 0; i < 3; i++) {
        EXPECT_OK(amble_shape_destroy(s->world, children[i]));
    }
    EXPECT_OK(amble_shape_destroy(s->world, inner));

    EXPECT_NEAR(ground_height(s, 0, -2), 3, 1e-4);
    EXPECT_NEAR(ground_height(s, 0, 2), 2, 1e-4);
    EXPECT_NEAR(ground_height(s, 0, 0), -2, 1e-4);
    EXPECT_EQUAL(hit_from_above(s, 32, 0).piece, 0);
    EXPECT_EQUAL(hit_from_above(s, 28, 0).piece, 1);
    actor *hero = spawn(s, vec(0, 4, -2));
    run_until_ground(hero, AMBLE_GROUND_STABLE, 1);
    EXPECT_VECTOR(hero->now.position, vec(0, 3 + SKIN, -2), MILLIMETRE);
}

static void shape_lives_while_a_body_uses_it(scene *s) {
    amble_shape_id shape = grid_shape(s, 0.1, 40, 40);
    amble_body_id bodies[] = {add_body(s, shape_def(shape, ZERO)), {0}};
    size_t with_one = s->allocator.live_bytes;
    bodies[1] = add_body(s, shape_def(shape, vec(10, 1, 0)));
    EXPECT_AT_MOST(s->allocator.live_bytes - with_one, 3200 * 4); /* no second copy */
    EXPECT_OK(amble_shape_destroy(s->world, shape));
    EXPECT_RESULT(amble_shape_destroy(s->world, shape), AMBLE_ERROR_STALE_HANDLE);
    EXPECT_OK(amble_body_destroy(s->world, bodies[0]));
    EXPECT(isinf(ground_height(s, 1, 1)));
    EXPECT_NEAR(ground_height(s, 11, 1), 1, 1e-4);
    size_t in_use = s->allocator.live_bytes;
    EXPECT_OK(amble_body_destroy(s->world, bodies[1]));
    EXPECT_AT_MOST(s->allocator.live_bytes, in_use - 3200 * 12);
}

SUITE(shapes, TEST(cylinder, 1, FEW_VARIANTS),
      TEST(rounded_hull_is_stood_on_at_its_margin, 1, FEW_VARIANTS),
      TEST(hull_of_many_points, 1, FEW_VARIANTS),
      TEST(mesh_with_indices_stride_and_materials, 1, FEW_VARIANTS),
      TEST(untidy_mesh_walks_like_a_clean_one, 1, EVERY_FRAME),
      TEST(one_sided_mesh, 1, EVERY_FRAME), TEST(height_field_cells, 2, FEW_VARIANTS),
      TEST(height_field_is_its_triangles, 1, FEW_VARIANTS),
      TEST(compound_places_its_children, 1, FEW_VARIANTS),
      TEST(shape_lives_while_a_body_uses_it, 1, ONE_VARIANT));
