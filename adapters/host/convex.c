/* Any convex shape, as the hull of its support points.
 *
 * They are sampled on a globe of directions. A corner that stands out only over a narrow range of
 * directions can hide between the samples, so each of the globe's triangles is then searched. */
#include "algebra/vector.h"
#include "host/builder.h"

/* The globe has this many steps from pole to pole, and twice as many round it, so no direction is
 * more than 8 degrees from a sample. That leaves a sphere within ALLOWED_GAP. */
enum { GLOBE_STEPS = 16, GLOBE_COLUMNS = 2 * GLOBE_STEPS };

/* A share of the shape's radius. */
#define ALLOWED_GAP 0.01

/* It ends the search for a support function that is not truly one. */
enum { MAX_SPLITS = 6 };

typedef struct sample {
    amble_vec3 direction, point;
} sample;

typedef struct sampler {
    amble_builder *builder;
    amble_support_fn support;
    const void *context;
    double allowed_gap; /* m */
} sampler;

/* Adds the support point if it lies too far beyond `known`. */
static bool add_if_beyond(const sampler *shape, amble_vec3 direction, amble_vec3 known,
                          sample *found) {
    if (!(vector_length(direction) > 0)) {
        return false;
    }
    found->direction = vector_unit(direction);
    found->point = shape->support(shape->context, found->direction);
    if (!(vector_dot(found->direction, vector_subtract(found->point, known)) >
          shape->allowed_gap)) {
        return false;
    }
    amble_builder_add_point(shape->builder, found->point);
    return true;
}

/* The direction between theirs in which the two points are equally far. */
static amble_vec3 level_direction(const sample *one, const sample *other) {
    const amble_vec3 edge = vector_subtract(other->point, one->point);
    return vector_add_scaled(
        vector_scale(one->direction, fmax(vector_dot(other->direction, edge), 0)), other->direction,
        fmax(-vector_dot(one->direction, edge), 0));
}

static bool lies_between(amble_vec3 direction, const sample corners[3]) {
    for (int i = 0; i < 3; i++) {
        const amble_vec3 side = vector_cross(corners[i].direction, corners[(i + 1) % 3].direction);
        if (!(vector_dot(side, direction) > 0)) {
            return false;
        }
    }
    return true;
}

/* The shape stands out most in a direction in which two of the points, or all three, are equally
 * far. The directions run counter-clockwise. */
static void search_between(const sampler *shape, const sample corners[3], int splits_left) {
    if (splits_left == 0) {
        return;
    }
    sample found;
    for (int i = 0; i < 3; i++) {
        const sample *a = &corners[i], *b = &corners[(i + 1) % 3], *c = &corners[(i + 2) % 3];
        if (add_if_beyond(shape, level_direction(a, b), a->point, &found)) {
            search_between(shape, (sample[]){*a, found, *c}, splits_left - 1);
            search_between(shape, (sample[]){found, *b, *c}, splits_left - 1);
            return;
        }
    }
    const amble_vec3 normal =
        triangle_normal((amble_vec3[]){corners[0].point, corners[1].point, corners[2].point});
    if (lies_between(normal, corners) && add_if_beyond(shape, normal, corners[0].point, &found)) {
        for (int i = 0; i < 3; i++) {
            search_between(shape, (sample[]){corners[i], corners[(i + 1) % 3], found},
                           splits_left - 1);
        }
    }
}

/* Returns the bounds of the points. The first and last rings are the poles. */
static amble_bounds sample_globe(const sampler *shape, sample globe[][GLOBE_COLUMNS]) {
    /* Built from square roots alone, so that it does not depend on the C library's sine. */
    double sine[GLOBE_COLUMNS], cosine[GLOBE_COLUMNS];
    double step_cosine = -1;
    for (int steps = 1; steps < GLOBE_STEPS; steps *= 2) {
        step_cosine = sqrt((1 + step_cosine) / 2);
    }
    const double step_sine = sqrt(1 - step_cosine * step_cosine);
    sine[0] = 0;
    cosine[0] = 1;
    for (int i = 1; i < GLOBE_COLUMNS; i++) {
        sine[i] = sine[i - 1] * step_cosine + cosine[i - 1] * step_sine;
        cosine[i] = cosine[i - 1] * step_cosine - sine[i - 1] * step_sine;
    }

    sine[GLOBE_STEPS] = 0;
    cosine[GLOBE_STEPS] = -1;

    amble_bounds bounds = aabb_empty();
    for (int ring = 0; ring <= GLOBE_STEPS; ring++) {
        for (int i = 0; i < GLOBE_COLUMNS; i++) {
            if (i > 0 && ring % GLOBE_STEPS == 0) {
                globe[ring][i] = globe[ring][0];
                continue;
            }
            const amble_vec3 direction = {sine[ring] * cosine[i], cosine[ring],
                                          sine[ring] * sine[i]};
            globe[ring][i] = (sample){direction, shape->support(shape->context, direction)};
            amble_builder_add_point(shape->builder, globe[ring][i].point);
            aabb_include(&bounds, globe[ring][i].point);
        }
    }
    return bounds;
}

void amble_builder_add_convex(amble_builder *builder, const amble_pose *pose,
                              amble_support_fn support, const void *context, double margin) {
    sampler shape = {builder, support, context, 0};
    sample globe[GLOBE_STEPS + 1][GLOBE_COLUMNS];
    const amble_bounds bounds = sample_globe(&shape, globe);
    const amble_vec3 size = vector_subtract(bounds.max, bounds.min);
    shape.allowed_gap = ALLOWED_GAP * fmax(size.x, fmax(size.y, size.z)) / 2;
    for (int ring = 0; ring < GLOBE_STEPS; ring++) {
        const sample *upper = globe[ring], *lower = globe[ring + 1];
        for (int i = 0; i < GLOBE_COLUMNS; i++) {
            const int next = (i + 1) % GLOBE_COLUMNS;
            search_between(&shape, (sample[]){upper[i], lower[next], lower[i]}, MAX_SPLITS);
            search_between(&shape, (sample[]){upper[i], upper[next], lower[next]}, MAX_SPLITS);
        }
    }
    amble_builder_add_hull(builder, pose, margin);
}
