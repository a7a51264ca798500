#include "harness.h"
#include "levels/checker.h"
#include "levels/distance.h"
#include "support/random.h"

static const amble_vec3 flat[3] = {{0, 0, 0}, {0, 0, 4}, {4, 0, 0}};

static amble_vec3 random_point(random_stream *stream, double reach) {
    const double x = random_between(stream, -reach, reach);
    const double y = random_between(stream, -reach, reach);
    return vector_make(x, y, random_between(stream, -reach, reach));
}

static void distances_match_geometry(void **state) {
    (void)state;
    const struct {
        amble_vec3 a, b;
        double distance;
    } cases[] = {
        {{1, 2, 1}, {1, 5, 1}, 2},        /* over the face */
        {{1, -3, 1}, {9, -3, 1}, 3},      /* parallel, under it */
        {{1, -1, 1}, {1, 1, 1}, 0},       /* through it, with both ends clear */
        {{-3, -1, -4}, {-3, 1, -4}, 5},   /* past a corner */
        {{3, -1, 3}, {3, 1, 3}, sqrt(2)}, /* past the long edge */
        {{-1, 0, -9}, {-1, 0, 9}, 1},     /* along an edge, in the plane */
        {{-1, 0, 1}, {9, 0, 1}, 0},       /* across it, in the plane */
        {{1, 0.5, 1}, {1, 0.5, 1}, 0.5},  /* a point */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_near(segment_triangle_distance(cases[i].a, cases[i].b, flat), cases[i].distance,
                    1e-12);
    }
}

static void a_triangle_without_area_is_a_line_or_a_point(void **state) {
    (void)state;
    const amble_vec3 line[3] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
    const amble_vec3 point[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    const amble_vec3 a = {5, -1, 4};
    const amble_vec3 b = {5, 1, 4};
    assert_near(segment_triangle_distance(a, b, line), 5, 1e-12);
    assert_near(segment_triangle_distance(a, b, point), sqrt(41), 1e-12);
}

static void distances_agree_with_dense_sampling(void **state) {
    (void)state;
    enum { STEPS = 24 };
    random_stream stream = random_make(1, 0);
    for (int round = 0; round < 100; round++) {
        amble_vec3 p[5];
        for (size_t i = 0; i < COUNT_OF(p); i++) {
            p[i] = random_point(&stream, 0.5);
        }
        double sampled = HUGE_VAL;
        for (int i = 0; i < (STEPS + 1) * (STEPS + 1) * (STEPS + 1); i++) {
            const int steps[3] = {i % (STEPS + 1), i / (STEPS + 1) % (STEPS + 1),
                                  i / (STEPS + 1) / (STEPS + 1)};
            const amble_vec3 on_edge = vector_mix(p[0], p[1], (double)steps[0] / STEPS);
            sampled =
                fmin(sampled, vector_distance(vector_mix(on_edge, p[2], (double)steps[1] / STEPS),
                                              vector_mix(p[3], p[4], (double)steps[2] / STEPS)));
        }
        /* Each of three shares is within half a step, along a line no longer than the diagonal. */
        const double slack = 3 * sqrt(3) / (2 * STEPS);
        assert_near(segment_triangle_distance(p[3], p[4], p), sampled - slack / 2,
                    slack / 2 + 1e-12);
    }
}

/* From the equations of its surfaces, for a figure that stands at the origin facing +Z. */
static double gap_to_point(const figure *body, amble_vec3 point) {
    const double above = fabs(point.y - body->height / 2) - body->height / 2;
    if (body->shape == AMBLE_CHARACTER_BOX) {
        return fmax(above, fmax(fabs(point.x), fabs(point.z)) - body->radius);
    }
    if (body->shape == AMBLE_CHARACTER_CYLINDER) {
        return fmax(above, hypot(point.x, point.z) - body->radius);
    }
    const double ahead = fmax(fabs(point.z) - body->length / 2 + body->radius, 0);
    return vector_length(vector_make(point.x, point.y - body->radius, ahead)) - body->radius;
}

static const figure figures[] = {
    {AMBLE_CHARACTER_CYLINDER, 0.3, 0.9, 0, .up.y = 1, .facing.z = 1},
    {AMBLE_CHARACTER_BOX, 0.3, 0.9, 0, .up.y = 1, .facing.z = 1},
    {AMBLE_CHARACTER_CAPSULE, 0.25, 0.5, 1.6, .up.y = 1, .facing.z = 1},
};

static void gaps_of_each_shape_agree_with_dense_sampling(void **state) {
    (void)state;
    enum { STEPS = 100 };
    random_stream stream = random_make(3, 0);
    int overlaps = 0;
    for (size_t round = 0; round < 300; round++) {
        const figure *upright = &figures[round % COUNT_OF(figures)];
        const amble_quat turn = rotation_about(vector_unit(random_point(&stream, 1)), 70);
        figure turned = *upright;
        turned.foot = random_point(&stream, 100);
        turned.up = rotation_apply(turn, upright->up);
        turned.facing = rotation_apply(turn, upright->facing);
        amble_vec3 own[3], corners[3];
        for (size_t i = 0; i < 3; i++) {
            own[i] = vector_add(random_point(&stream, 0.8), vector_make(0, 0.4, 0));
            corners[i] = vector_add(turned.foot, rotation_apply(turn, own[i]));
        }
        double sampled = HUGE_VAL;
        for (int along = 0; along <= STEPS; along++) {
            const amble_vec3 on_edge = vector_mix(own[0], own[1], (double)along / STEPS);
            for (int across = 0; across <= STEPS; across++) {
                sampled = fmin(sampled, gap_to_point(upright, vector_mix(on_edge, own[2],
                                                                         (double)across / STEPS)));
            }
        }
        const double slack = 1.6 * sqrt(3) / STEPS;
        assert_near(figure_gap_to_triangle(&turned, corners, 2), sampled - slack / 2,
                    slack / 2 + 1e-7);
        overlaps += sampled < 0;
    }
    assert_in_range(overlaps, 50, 280);
}

static void gaps_between_twins_follow_their_facings(void **state) {
    (void)state;
    const amble_vec3 diagonal = {sqrt(0.5), 0, sqrt(0.5)};
    const amble_vec3 beside = {2, 0, 0};
    assert_near(figure_gap_to_twin(&figures[0], beside, diagonal), 1.4, 1e-12);
    assert_near(figure_gap_to_twin(&figures[0], vector_make(0, 1, 0), diagonal), 0.1, 1e-12);
    assert_near(figure_gap_to_twin(&figures[1], beside, diagonal), 1.7 - 0.3 * sqrt(2), 1e-12);
    assert_near(figure_gap_to_twin(&figures[2], beside, vector_make(0, 0, 1)), 1.5, 1e-12);
    assert_near(figure_gap_to_twin(&figures[2], beside, vector_make(1, 0, 0)), 0.95, 1e-12);
}

static void the_tree_finds_what_a_full_search_does(void **state) {
    (void)state;
    random_stream stream = random_make(2, 0);
    level mesh = {0};
    problem error;
    for (int i = 0; i < 301; i++) {
        const amble_vec3 middle = random_point(&stream, 10);
        add_rectangle(&mesh, middle, random_point(&stream, 2), random_point(&stream, 2));
    }
    checker *check = NULL;
    assert_true(checker_create(&mesh, &check, &error));
    int crossings = 0;
    for (int round = 0; round < 300; round++) {
        const amble_vec3 a = random_point(&stream, 10);
        const amble_vec3 b = vector_add(a, random_point(&stream, 2));
        double nearest = HUGE_VAL;
        for (uint32_t i = 0; i < mesh.triangle_count; i++) {
            amble_vec3 corners[3];
            level_get_triangle(&mesh, i, corners);
            nearest = fmin(nearest, segment_triangle_distance(a, b, corners));
        }
        const amble_vec3 up = vector_unit(vector_subtract(b, a));
        const figure capsule = {.radius = 0.25,
                                .height = vector_distance(a, b) + 0.5,
                                .foot = vector_add_scaled(a, up, -0.25),
                                .up = up,
                                .facing = vector_unit(vector_cross(up, a))};
        checker_hit hit = {.distance = 0.75};
        assert_int_equal(checker_find_nearest(check, &capsule, 0.75, &hit), nearest < 1);
        assert_near(hit.distance + 0.25, fmin(nearest, 1), 1e-12);
        assert_int_equal(checker_find_crossing(check, a, b, NULL), nearest == 0);
        crossings += nearest == 0;
    }
    assert_true(crossings > 5);
    checker_destroy(check);
    level_free(&mesh);
}

static void nothing_slips_through_a_seam(void **state) {
    (void)state;
    level mesh = {0};
    add_rectangle(&mesh, vector_make(0, 0, 0), vector_make(0, 0, 1), vector_make(1, 0, 0));
    checker *check = NULL;
    problem error;
    assert_true(checker_create(&mesh, &check, &error));
    for (int i = 1; i < 1000; i++) {
        const double t = i / 1000.0;
        checker_hit hit;
        assert_true(checker_find_crossing(check, vector_make(t - 0.3, 0.4, t),
                                          vector_make(t + 0.3, -0.4, t), &hit));
        assert_near(hit.distance, 0.5, 1e-12);
    }
    checker_destroy(check);
    level_free(&mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_match_geometry),
        cmocka_unit_test(a_triangle_without_area_is_a_line_or_a_point),
        cmocka_unit_test(distances_agree_with_dense_sampling),
        cmocka_unit_test(gaps_of_each_shape_agree_with_dense_sampling),
        cmocka_unit_test(gaps_between_twins_follow_their_facings),
        cmocka_unit_test(the_tree_finds_what_a_full_search_does),
        cmocka_unit_test(nothing_slips_through_a_seam),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
