/* What the queries report and leave out. */
#include <fenv.h>

#include "support/runner.h"

static amble_query_def default_query(void) {
    amble_query_def def;
    amble_query_def_init(&def, sizeof def);
    return def;
}

static amble_bool refuse_user_data_two(void *context, const amble_filter_query *query) {
    (void)context;
    return query->body_user_data != 2 || query->character.generation != 0;
}

/* The user data of the first thing along +X, or 0. */
static uint64_t first_along_x(const scene *s, const amble_query_def *def) {
    amble_hit by_ray;
    amble_hit by_capsule = {0};
    amble_bool found = false;
    amble_capsule ball = world_capsule(s, (amble_capsule){AXIS_Y, AXIS_Y, 0.1});
    EXPECT_OK(amble_world_cast_capsule(s->world, &ball, world_vector(s, vec(20, 0, 0)), def,
                                       &by_capsule, sizeof by_capsule, &found));
    EXPECT_EQUAL(cast_ray(s, AXIS_Y, vec(20, 0, 0), def, &by_ray), found != 0);
    EXPECT_EQUAL(by_ray.user_data, by_capsule.user_data);
    return by_ray.user_data;
}

static void query_def_chooses_what_is_met(scene *s) {
    amble_body_id walls[3];
    for (unsigned i = 0; i < 3; i++) {
        amble_body_def def = block_def(s, vec(4 + 2 * i, 0, -1), vec(5 + 2 * i, 2, 1));
        def.user_data = i + 1;
        def.sensor = i == 0;
        def.layers = (uint64_t)1 << (31 * i);
        walls[i] = add_body(s, def);
    }
    s->def.user_data = 8;
    s->def.solid = false;
    spawn_at(s, 1, 0);
    s->def.user_data = 9;
    s->def.solid = true;
    actor *hero = spawn_at(s, 2, 0);

    amble_query_def def = default_query();
    EXPECT_EQUAL(first_along_x(s, NULL), 2);
    def.include_characters = true;
    EXPECT_EQUAL(first_along_x(s, &def), 9);
    def.ignore_character = hero->id;
    def.include_sensors = true;
    EXPECT_EQUAL(first_along_x(s, &def), 1);
    def = default_query();
    def.ignore_body = walls[1];
    EXPECT_EQUAL(first_along_x(s, &def), 3);
    def = default_query();
    def.filter = refuse_user_data_two;
    EXPECT_EQUAL(first_along_x(s, &def), 3);
    def = default_query();
    def.mask = (uint64_t)1 << 62U;
    EXPECT_EQUAL(first_along_x(s, &def), 3);
    def.mask = 0;
    EXPECT_EQUAL(first_along_x(s, &def), 0);
}

static void overlaps_come_in_order_of_index(scene *s) {
    amble_body_id bodies[3];
    for (int i = 0; i < 3; i++) {
        bodies[i] = add_block(s, vec(0.4 - 0.1 * i, 0, -1), vec(3, 2, 1));
    }
    add_block(s, vec(0.6, 0, -1), vec(3, 2, 1));
    actor *hero = spawn_at(s, -0.75, 0);
    amble_query_def def = default_query();
    def.include_characters = true;
    amble_capsule probe = world_capsule(s, (amble_capsule){{0, 0.8, 0}, {0, 1.2, 0}, 0.5});
    amble_hit hits[5] = {0};
    uint32_t count = 0;
    EXPECT_OK(amble_world_find_overlaps(s->world, &probe, &def, hits, sizeof hits[0], 2, &count));
    EXPECT_EQUAL(count, 4);
    EXPECT(AMBLE_SAME(hits[1].body, bodies[1]));
    EXPECT_EQUAL(hits[2].body.generation, 0);
    EXPECT_OK(amble_world_find_overlaps(s->world, &probe, &def, hits, sizeof hits[0], 5, &count));
    for (int i = 0; i < 3; i++) {
        EXPECT(AMBLE_SAME(hits[i].body, bodies[i]));
        EXPECT_NEAR(hits[i].distance, 0.1 * (i + 1), 1e-4);
    }
    EXPECT(AMBLE_SAME(hits[3].character, hero->id));
    EXPECT_NEAR(hits[3].distance, 0.05, 1e-4);

    amble_bool found = false;
    EXPECT_OK(amble_world_find_penetration(s->world, &probe, &def, hits, sizeof hits[0], &found));
    EXPECT(found && AMBLE_SAME(hits[0].body, bodies[2]));
    EXPECT_VECTOR(scene_vector(s, hits[0].normal), vec(-1, 0, 0), 1e-4);
}

static void touching_is_a_hit_only_when_moving_in(scene *s) {
    add_floor(s);
    amble_capsule resting = world_capsule(s, (amble_capsule){{0, 0.499, 0}, {0, 1, 0}, 0.5});
    const amble_vec3 travels[] = {{0, 1, 0}, {3, 0.01, 0}, {0, 0, 0}, {3, -0.1, 0}};
    for (int i = 0; i < COUNT(travels); i++) {
        amble_hit hit = {.distance = -1};
        amble_bool found = false;
        EXPECT_OK(amble_world_cast_capsule(s->world, &resting, world_vector(s, travels[i]), NULL,
                                           &hit, sizeof hit, &found));
        EXPECT_EQUAL(found != 0, travels[i].y < 0);
        EXPECT_EQUAL(hit.distance, found ? 0 : -1);
    }
}

static void ray_leaves_a_solid(scene *s) {
    add_block(s, vec(-1, -1, -1), vec(1, 1, 1));
    add_body(s, shape_def(sphere_shape(s, 2), ZERO));
    add_block(s, vec(5, -1, -1), vec(6, 1, 1));
    amble_hit hit;
    EXPECT(cast_ray(s, ZERO, vec(9, 0, 0), NULL, &hit));
    EXPECT_NEAR(hit.distance, s->variant.geometry == MESH ? 1 : 5, 1e-4);
}

static void rays_do_not_slip_between_triangles(scene *s) {
    add_body(s, shape_def(grid_shape(s, 0.25, 8, 8), ZERO));
    for (int i = 0; i < 15 * 15; i++) {
        int row = i / 15;
        amble_vec3 seam = vec(0.125 * (1 + i % 15), 0, 0.125 * (1 + row));
        amble_vec3 from = i % 2 == 0 ? AXIS_Y : along(random_direction(&s->dice), AXIS_Y, 1.5);
        amble_hit hit;
        EXPECT(cast_ray(s, plus(seam, from), times(from, -2), NULL, &hit));
        EXPECT_VECTOR(hit.point, seam, 1e-4);
    }
}

/* Long casts are made in parts, and a face may lie exactly where one part ends. */
static void rays_meet_a_face_at_any_whole_distance(scene *s) {
    add_block(s, vec(0, -1, -1), vec(1, 1, 1));
    for (int metres = 1; metres <= 64; metres++) {
        amble_hit hit;
        EXPECT(cast_ray(s, vec(-metres, 0, 0), vec(100, 0, 0), NULL, &hit));
        EXPECT_NEAR(hit.distance, metres, 1e-4);
    }
}

static void long_casts_keep_their_precision(scene *s) {
    const double far = 0.9 * AMBLE_MAX_DISTANCE;
    add_block(s, vec(far, -1, -1), vec(far + 1, 1, 1));
    amble_hit hit;
    EXPECT(cast_ray(s, ZERO, vec(far + 9, 0, 0), NULL, &hit));
    EXPECT_NEAR(hit.distance, far, 0.02);
    amble_capsule ball = world_capsule(s, (amble_capsule){ZERO, ZERO, 0.5});
    amble_bool found = false;
    EXPECT_OK(amble_world_cast_capsule(s->world, &ball, world_vector(s, vec(far + 9, 0, 0)), NULL,
                                       &hit, sizeof hit, &found));
    EXPECT(found);
    EXPECT_NEAR(hit.distance, far - 0.5, 0.02);
}

/* Exercises the broad phase as bodies come, move and go. */
static void queries_follow_a_changing_world(scene *s) {
    enum { BALLS = 120 };
    amble_shape_id shape = sphere_shape(s, 0.5);
    amble_body_id balls[BALLS] = {0};
    amble_vec3 centers[BALLS];
    for (int round = 0; round < 1500; round++) {
        int i = random_below(&s->dice, BALLS);
        int change = random_below(&s->dice, 4);
        centers[i] = random_within(&s->dice, 6);
        if (balls[i].generation == 0) {
            amble_body_def def = shape_def(shape, world_point(s, centers[i]));
            EXPECT_OK(amble_body_create(s->world, &def, &balls[i]));
        } else if (change == 0) {
            EXPECT_OK(amble_body_destroy(s->world, balls[i]));
            balls[i].generation = 0;
        } else if (change == 1) {
            EXPECT_OK(
                amble_body_teleport(s->world, balls[i], world_point(s, centers[i]), UNTURNED));
        } else {
            move_body(s, balls[i], centers[i], UNTURNED);
        }
        if (round % 7 == 0) {
            step(s);
        }
        amble_vec3 center = random_within(&s->dice, 6);
        amble_capsule probe = world_capsule(s, (amble_capsule){center, center, 2});
        int surely = 0;
        int maybe = 0;
        for (int k = 0; k < BALLS; k++) {
            surely += balls[k].generation > 0 && distance(centers[k], center) < 2.5 - MILLIMETRE;
            maybe += balls[k].generation > 0 && distance(centers[k], center) < 2.5 + MILLIMETRE;
        }
        uint32_t count = 0;
        EXPECT_OK(
            amble_world_find_overlaps(s->world, &probe, NULL, NULL, sizeof(amble_hit), 0, &count));
        EXPECT_BETWEEN(count, surely, maybe);
    }
}

/* A velocity that fades in every tick ends up this small. */
static void denormal_ray_does_not_overflow(scene *s) {
    const triangle face = {{vec(0, 0, 0), vec(2, 0, 0), vec(0, 2, 2)}};
    add_body(s, shape_def(mesh_shape(s, &face, 1), ZERO));
    amble_hit hit;
    EXPECT_EQUAL(feclearexcept(FE_OVERFLOW), 0);
    EXPECT(!cast_ray(s, vec(0.5, 1, 0.2), vec(0, -1e-310, 0), NULL, &hit));
    EXPECT_EQUAL(fetestexcept(FE_OVERFLOW), 0);
}

SUITE(queries, TEST(denormal_ray_does_not_overflow, 1, ONE_VARIANT),
      TEST(query_def_chooses_what_is_met, 1, FEW_VARIANTS),
      TEST(overlaps_come_in_order_of_index, 1, FEW_VARIANTS),
      TEST(touching_is_a_hit_only_when_moving_in, 1, FEW_VARIANTS),
      TEST(ray_leaves_a_solid, 1, FEW_VARIANTS),
      TEST(rays_do_not_slip_between_triangles, 1, EVERY_FRAME),
      TEST(rays_meet_a_face_at_any_whole_distance, 1, EVERY_VARIANT),
      TEST(long_casts_keep_their_precision, 1, FEW_VARIANTS),
      TEST(queries_follow_a_changing_world, 1, FEW_VARIANTS));
