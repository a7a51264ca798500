/* Seeded queries at random shapes, held against the double-precision reference. Every other
 * instruction set must then give the same bits as the scalar one. */
#include <string.h>

#include "support/runner.h"

#define TOLERANCE (0.5 * MILLIMETRE)

enum { SHAPES = 8, QUERIES = 24, SOUP = 27 };

/* ALIGNED kinds keep to a coarse lattice, as do their queries, so that edges, axes and motions are
 * often exactly parallel, collinear or touching. */
enum {
    TRIANGLE,
    DEGENERATE_TRIANGLE,
    HUGE_TRIANGLE,
    TRIANGLE_SOUP,
    SOLID_BOX,
    SPHERE,
    CAPSULE,
    POINT_HULL,
    ROUNDED_HULL,
    FLAT_HULL,
    ALIGNED_TRIANGLE,
    ALIGNED_BOX,
    ALIGNED_CAPSULE,
    ALIGNED_HULL,
    KIND_COUNT
};

typedef struct trial {
    const figure *shape;
    amble_capsule capsule; /* in the shape's frame, as is all else here */
    amble_vec3 travel;
    amble_hit hit;
    amble_bool found;
} trial;

static bool is_aligned(const scene *s) {
    return s->case_index % KIND_COUNT >= ALIGNED_TRIANGLE;
}

/* Exact as floats, so that a mesh and its reference are the same. */
static amble_vec3 random_point(scene *s, double reach) {
    double grain = is_aligned(s) ? 0.5 : 0x1p-14;
    amble_vec3 point = times(random_within(&s->dice, reach), 1 / grain);
    return times(vec(round(point.x), round(point.y), round(point.z)), grain);
}

static amble_shape_id random_mesh(scene *s, int kind) {
    triangle faces[SOUP];
    int count = kind == TRIANGLE_SOUP ? SOUP : 1;
    for (int i = 0; i < count; i++) {
        amble_vec3 center = count > 1 ? random_point(s, 1.5) : ZERO;
        for (int k = 0; k < 3; k++) {
            faces[i].corners[k] = plus(center, random_point(s, count > 1 ? 0.6 : 1.5));
        }
    }
    amble_vec3 *corner = faces[0].corners;
    if (kind == HUGE_TRIANGLE) {
        corner[0] = times(corner[0], 128);
        corner[1] = times(corner[1], 128);
        corner[2] = times(plus(corner[0], corner[1]), -1);
    } else if (kind == DEGENERATE_TRIANGLE) {
        int flaw = random_below(&s->dice, 4); /* a point, a repeated corner, a line, a sliver */
        corner[1] = flaw == 0 ? corner[0] : corner[1];
        corner[2] = flaw <= 1 ? corner[1] : times(plus(corner[0], corner[1]), 0.5);
        corner[2].y += flaw == 3 ? 0x1p-16 : 0;
    }
    return mesh_shape(s, faces, count);
}

static amble_shape_id random_hull(scene *s, int kind) {
    amble_vec3 points[12];
    int count = 1 + random_below(&s->dice, kind == POINT_HULL ? 11 : 8);
    bool on_a_line = kind == FLAT_HULL && random_below(&s->dice, 3) == 0;
    for (int i = 0; i < count; i++) {
        amble_vec3 point = random_point(s, 1.2);
        point.z = on_a_line ? point.x / 2 : point.z;
        point.y = kind == FLAT_HULL ? point.x - point.z : point.y;
        points[i] = point;
    }
    points[count] = points[0];
    double margin = kind == ROUNDED_HULL ? random_between(&s->dice, 0.01, 0.4) : 0;
    return hull_shape(s, points, count + 1, margin);
}

static amble_shape_id random_shape(scene *s) {
    int kind = s->case_index % KIND_COUNT;
    amble_vec3 size = random_point(s, 2);
    size = vec(fabs(size.x) + 0.5, fabs(size.y) + 0.5, fabs(size.z) + 0.5);
    switch (kind) {
    case SOLID_BOX:
    case ALIGNED_BOX:
        s->variant.geometry = BOX;
        return box_shape(s, size);
    case SPHERE:
        return sphere_shape(s, size.x / 2);
    case CAPSULE:
    case ALIGNED_CAPSULE:
        return capsule_shape(s, size.x / 4, size.x / 2 + size.y - 0.5);
    case POINT_HULL:
    case ROUNDED_HULL:
    case FLAT_HULL:
    case ALIGNED_HULL:
        return random_hull(s, kind);
    default:
        return random_mesh(s, kind);
    }
}

static amble_vec3 random_span(scene *s, double reach) {
    amble_vec3 span = random_point(s, reach);
    int keep = is_aligned(s) ? random_below(&s->dice, 4) : 3;
    return keep == 3 ? span : vec(span.x * (keep == 0), span.y * (keep == 1), span.z * (keep == 2));
}

static trial random_trial(scene *s, const figure *shape, double spread_out) {
    trial t = {.shape = shape};
    t.capsule.a = random_point(s, spread_out);
    t.capsule.b = plus(t.capsule.a, random_below(&s->dice, 6) ? random_span(s, 1.2) : ZERO);
    t.capsule.radius = is_aligned(s) ? 0.25 * (1 + random_below(&s->dice, 2))
                                     : random_between(&s->dice, 0.05, 0.6);
    t.travel = is_aligned(s) ? random_span(s, 4) : along(random_point(s, 1.5), t.capsule.a, -1.5);
    return t;
}

static double gap_after(const trial *t, amble_vec3 shift) {
    amble_vec3 a = plus(t->capsule.a, shift);
    return segment_to_figure(a, plus(t->capsule.b, shift), t->shape, 100) - t->capsule.radius;
}

static void expect_point_on_the_shape(const trial *t) {
    EXPECT_NEAR(segment_to_figure(t->hit.point, t->hit.point, t->shape, 1), 0, TOLERANCE);
    EXPECT_NEAR(length(t->hit.normal), 1, 1e-5);
    EXPECT_NEAR(length(t->hit.surface_normal), 1, 1e-5);
}

static void check_capsule_cast(const trial *t) {
    if (gap_after(t, ZERO) < -1e-9) {
        return;
    }
    amble_vec3 way = unit(t->travel);
    double free_run = t->found ? t->hit.distance : length(t->travel);
    EXPECT_BETWEEN(free_run, 0, length(t->travel) + 1e-5);
    /* A gap cannot close faster than the capsule moves, so these strides miss no overlap. */
    double gone = 0;
    while (gone < free_run) {
        gone = fmin(free_run, gone + fmax(gap_after(t, times(way, gone)), 0.02));
        EXPECT_AT_LEAST(gap_after(t, times(way, gone)), -TOLERANCE);
    }
    if (t->found) {
        amble_vec3 shift = times(way, free_run);
        EXPECT_NEAR(gap_after(t, shift), 0, TOLERANCE);
        expect_point_on_the_shape(t);
        EXPECT_AT_MOST(dot(t->hit.normal, way), 0.001);
        amble_vec3 point = minus(t->hit.point, shift);
        double radius = t->capsule.radius;
        EXPECT_NEAR(segment_to_segment(point, point, t->capsule.a, t->capsule.b), radius,
                    TOLERANCE);
        /* In a graze, a gap of g leaves the contact's place open by sqrt(2 r g); g is 0.05 mm. */
        amble_vec3 on_axis = along(point, t->hit.normal, radius);
        EXPECT_AT_MOST(segment_to_segment(on_axis, on_axis, t->capsule.a, t->capsule.b),
                       sqrt(2 * (radius + t->shape->margin) * 0.05 * MILLIMETRE));
    }
}

static void check_ray_cast(const trial *t) {
    amble_vec3 origin = t->capsule.a;
    if (segment_to_figure(origin, origin, t->shape, 1) < TOLERANCE) {
        return;
    }
    amble_vec3 way = unit(t->travel);
    double free_run = t->found ? t->hit.distance - 4 * TOLERANCE : length(t->travel);
    double gap = segment_to_figure(origin, along(origin, way, fmax(free_run, 0)), t->shape, 1);
    EXPECT(t->shape->margin > 0 ? gap > -TOLERANCE : gap > 0);
    if (t->found) {
        expect_point_on_the_shape(t);
        EXPECT_VECTOR(t->hit.point, along(origin, way, t->hit.distance), TOLERANCE);
        EXPECT_AT_MOST(dot(t->hit.normal, way), 0.001);
    }
}

/* How far the capsule must go along `way` to be wholly beyond a convex shape. */
static double escape_distance(const trial *t, amble_vec3 way) {
    double extent = -INFINITY;
    for (int i = 0; i < 3 * t->shape->count; i++) {
        extent = fmax(extent, dot(t->shape->triangles[i / 3].corners[i % 3], way));
    }
    return extent + t->shape->margin + t->capsule.radius -
           fmin(dot(t->capsule.a, way), dot(t->capsule.b, way));
}

static bool has_volume(const figure *shape) {
    const amble_vec3 *first = shape->triangles[0].corners;
    amble_vec3 normal = unit(cross(minus(first[1], first[0]), minus(first[2], first[0])));
    for (int i = 0; i < 3 * shape->count; i++) {
        if (fabs(dot(minus(shape->triangles[i / 3].corners[i % 3], first[0]), normal)) > 1e-6) {
            return true;
        }
    }
    return false;
}

/* Once the axis is inside a solid, the shortest way out is along a face's normal, or across both
 * the axis and an edge. A flat piece is left only along its normal, since its edges usually lead
 * into its neighbours. */
static void expect_no_shorter_way_out(const trial *t) {
    int way_count = has_volume(t->shape) ? 4 : 2;
    for (int i = 0; i < 3 * t->shape->count; i++) {
        const amble_vec3 *corner = t->shape->triangles[i / 3].corners;
        amble_vec3 edge = minus(corner[(i + 1) % 3], corner[i % 3]);
        amble_vec3 ways[] = {cross(edge, minus(corner[(i + 2) % 3], corner[i % 3])),
                             cross(edge, minus(t->capsule.b, t->capsule.a))};
        for (int k = 0; k < way_count; k++) {
            if (length(ways[k / 2]) > 1e-9) {
                amble_vec3 way = times(unit(ways[k / 2]), k % 2 == 0 ? 1 : -1);
                EXPECT_AT_MOST(t->hit.distance, escape_distance(t, way) + TOLERANCE);
            }
        }
    }
}

static void check_penetration(const trial *t) {
    double gap = gap_after(t, ZERO);
    if (!t->found) {
        EXPECT_AT_LEAST(gap, -TOLERANCE);
        return;
    }
    EXPECT_AT_MOST(gap, TOLERANCE);
    EXPECT_NEAR(length(t->hit.normal), 1, 1e-5);
    EXPECT_AT_LEAST(t->hit.distance, -gap - TOLERANCE);
    if (gap > TOLERANCE - t->capsule.radius - t->shape->margin) {
        EXPECT_NEAR(t->hit.distance, -gap, TOLERANCE);
        expect_point_on_the_shape(t);
    }
    if (t->shape->filled || t->shape->count == 1) {
        EXPECT_AT_LEAST(gap_after(t, times(t->hit.normal, t->hit.distance)), -TOLERANCE);
        expect_no_shorter_way_out(t);
    }
}

typedef enum query_kind { CAPSULE_CAST, RAY_CAST, PENETRATION } query_kind;

static void ask(const scene *s, amble_pose pose, query_kind kind, trial *t) {
    amble_capsule capsule = {out_of_frame(pose, t->capsule.a), out_of_frame(pose, t->capsule.b),
                             t->capsule.radius};
    amble_vec3 travel = rotate(pose.rotation, t->travel);
    amble_hit *hit = &t->hit;
    if (kind == CAPSULE_CAST) {
        EXPECT_OK(amble_world_cast_capsule(s->world, &capsule, travel, NULL, hit, sizeof *hit,
                                           &t->found));
    } else if (kind == RAY_CAST) {
        EXPECT_OK(
            amble_world_cast_ray(s->world, capsule.a, travel, NULL, hit, sizeof *hit, &t->found));
    } else {
        EXPECT_OK(
            amble_world_find_penetration(s->world, &capsule, NULL, hit, sizeof *hit, &t->found));
    }
}

/* On the scalar path it checks each answer and keeps it; on another it compares the bits. Returns
 * how many queries found something. */
static int run_queries(scene *s, query_kind kind, amble_hit *answers) {
    static void (*const checks[])(const trial *) = {check_capsule_cast, check_ray_cast,
                                                    check_penetration};
    amble_simd simd = amble_world_get_simd(s->world);
    int found = 0;
    for (int shape_index = 0; shape_index < SHAPES; shape_index++) {
        amble_shape_id shape = random_shape(s);
        amble_body_id body = add_body(s, shape_def(shape, ZERO));
        for (int i = 0; i < QUERIES; i++, answers++) {
            describe(s, "%s, shape %d, query %d", amble_simd_name(simd), shape_index, i);
            trial t = random_trial(s, s->figures[shape.index], kind == PENETRATION ? 1 : 2.5);
            ask(s, s->frame, kind, &t);
            found += t.found != 0;
            if (simd != AMBLE_SIMD_SCALAR) {
                EXPECT(memcmp((const char *)answers, (const char *)&t.hit, sizeof t.hit) == 0);
                continue;
            }
            *answers = t.hit;
            EXPECT(!t.found || AMBLE_SAME(t.hit.body, body));
            t.hit = scene_hit(s, t.hit);
            checks[kind](&t);
        }
        EXPECT_OK(amble_body_destroy(s->world, body));
    }
    return found;
}

static void run_on_each_path(scene *s, query_kind kind) {
    amble_hit *answers = scene_allocate(s, sizeof *answers * SHAPES * QUERIES);
    dice start = s->dice;
    EXPECT(scene_reopen_with_simd(s, AMBLE_SIMD_SCALAR));
    int found = run_queries(s, kind, answers);
    bool too_thin_for_rays =
        kind == RAY_CAST && (s->case_index % KIND_COUNT == FLAT_HULL ||
                             s->case_index % KIND_COUNT == DEGENERATE_TRIANGLE);
    EXPECT(found > 0 || too_thin_for_rays);
    for (amble_simd simd = AMBLE_SIMD_SCALAR + 1; amble_simd_name(simd); simd++) {
        s->dice = start;
        if (scene_reopen_with_simd(s, simd)) {
            EXPECT_EQUAL(run_queries(s, kind, answers), found);
        }
    }
}

static void capsule_casts(scene *s) {
    run_on_each_path(s, CAPSULE_CAST);
}

static void ray_casts(scene *s) {
    run_on_each_path(s, RAY_CAST);
}

static void penetrations(scene *s) {
    run_on_each_path(s, PENETRATION);
}

/* A ray exactly along a surface may count as either, so rays leave the ALIGNED kinds out. */
SUITE(kernels, TEST(capsule_casts, 2 * KIND_COUNT, FEW_VARIANTS),
      TEST(ray_casts, ALIGNED_TRIANGLE, FEW_VARIANTS),
      TEST(penetrations, 2 * KIND_COUNT, FEW_VARIANTS));
