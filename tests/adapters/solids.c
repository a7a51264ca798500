/* The tool's side: a scene's shapes and settings mean the same in every engine. */
#include "rig.h"

/* A cone-like pyramid has its centre a quarter of the way up. */
static void hull_is_weighed(rig *r) {
    (void)r;
    const amble_quat turn = rotation_about(vector_unit(V(1, 2, 3)), 40);
    amble_vec3 points[] = {{-1, 0, -2}, {1, 0, -2}, {1, 0, 2}, {-1, 0, 2}, {0, 6, 0}, {0, 1, 0}};
    for (int i = 0; i < COUNT(points); i++) {
        points[i] = rotation_apply(turn, points[i]);
    }
    solid pyramid;
    problem error;
    EXPECT(solid_create(&(scene_shape){.kind = SCENE_HULL, .points = points, .point_count = 6},
                        true, &pyramid, &error));
    const solid found = pyramid;
    const uint32_t faces = pyramid.surface->triangle_count;
    solid_free(&pyramid);
    EXPECT_EQUAL(faces, 6);
    EXPECT_AT_MOST(vector_distance(found.frame.position, rotation_apply(turn, V(0, 1.5, 0))), 1e-5);
    const double x = 4.0 / 20, y = 3 * 36.0 / 80, z = 16.0 / 20; /* mean squares */
    const double moments[3] = {found.inertia.x, found.inertia.y, found.inertia.z};
    for (int i = 0; i < 3; i++) {
        const amble_vec3 in_hull = rotation_apply(found.frame.rotation, V(i == 0, i == 1, i == 2));
        const amble_vec3 axis = rotation_apply(rotation_inverse(turn), in_hull);
        EXPECT_NEAR(fabs(axis.x) + fabs(axis.y) + fabs(axis.z), 1, 1e-4);
        EXPECT_NEAR(moments[i],
                    vector_dot(V(y + z, x + z, x + y), V(fabs(axis.x), fabs(axis.y), fabs(axis.z))),
                    1e-4);
    }
}

/* Capsules and cylinders lie on their sides; the last two are a mesh and a hull with no volume. */
static void every_shape_comes_to_rest(rig *r) {
    static const scene_shape_kind kinds[] = {
        SCENE_BOX, SCENE_SPHERE, SCENE_CAPSULE, SCENE_CYLINDER, SCENE_HULL, SCENE_MESH, SCENE_HULL};
    const bool flat = r->case_index == 6;
    if (flat && r->variant.single_step) {
        skip_variant(); /* it falls further than its thickness in a step */
    }
    add_floor(r);
    scene_body *def = new_crate(r, V(5, 0.4, 3), V(flat ? 0 : 0.6, 1, 0.8), 10);
    def->shape.kind = kinds[r->case_index];
    def->shape.radius = 0.3;
    def->shape.height = 1;
    def->start.position.y = flat ? 0.01 : 0.32;
    def->start.rotation = rotation_about(V(0, 0, 1), 90);
    const uint32_t body = add_body(r, def);
    run_for(r, 1);
    const amble_vec3 end = motion_of(r, body).position;
    EXPECT_NEAR(end.y, flat ? 0 : 0.3, 0.01);
    if (def->shape.kind != SCENE_CYLINDER) { /* on Bullet, the drop sets that rolling */
        EXPECT_AT_MOST(hypot(end.x - 5, end.z - 3), 0.02);
    }
}

/* It slides v^2 / (2 mu g), whichever of the two has the lower friction. */
static void lower_friction_applies(rig *r) {
    scene_body *floor = new_block(r, V(0, -0.5, 0), V(60, 1, 60));
    floor->friction = r->case_index ? 0.2 : 0.9;
    add_body(r, floor);
    scene_body *def = new_crate(r, V(0, 0.25, 0), V(1, 0.5, 1), 10);
    def->friction = r->case_index ? 0.9 : 0.2;
    def->start.linear_velocity = V(2.4, 0, 1.8);
    const uint32_t crate = add_body(r, def);
    run_for(r, 2);
    const amble_vec3 end = motion_of(r, crate).position;
    EXPECT_NEAR(hypot(end.x, end.z), 9 / (2 * 0.2 * GRAVITY), 0.1);
}

/* It crosses the diagonal of a floor that is made of triangles. */
static void ball_rolls_straight(rig *r) {
    add_floor(r);
    scene_body *def = new_crate(r, V(0.1, 0.5, -0.5), ZERO, 10);
    def->shape = (scene_shape){.kind = SCENE_SPHERE, .radius = 0.5};
    def->start.linear_velocity = V(0, 0, 0.5);
    def->start.angular_velocity = V(1, 0, 0);
    const uint32_t ball = add_body(r, def);
    run_for(r, 2);
    EXPECT_AT_MOST(vector_distance(motion_of(r, ball).position, V(0.1, 0.5, 0.5)), 0.02);
}

const rig_test solid_tests[] = {
    PLAIN(hull_is_weighed, 1),
    VARIED(every_shape_comes_to_rest, 7),
    VARIED(lower_friction_applies, 2),
    VARIED(ball_rolls_straight, 1),
    {0},
};
