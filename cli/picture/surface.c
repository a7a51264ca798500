#include "picture/surface.h"

#include "support/array.h"

camera camera_look(amble_vec3 back, amble_vec3 up) {
    camera view = {.back = vector_unit(back), .scale = 1};
    view.right = vector_unit(vector_cross(up, view.back));
    view.up = vector_cross(view.back, view.right);
    return view;
}

amble_vec3 camera_measure(const camera *view, amble_vec3 point) {
    const amble_vec3 offset = vector_subtract(point, view->centre);
    return vector_make(vector_dot(offset, view->right), vector_dot(offset, view->up),
                       vector_dot(offset, view->back));
}

static amble_vec3 camera_place(const camera *view, amble_vec3 measured) {
    const amble_vec3 aside = vector_add_scaled(view->centre, view->right, measured.x);
    return vector_add_scaled(vector_add_scaled(aside, view->up, measured.y), view->back,
                             measured.z);
}

void camera_frame(camera *view, amble_bounds measured, double width, double height) {
    const amble_vec3 size = vector_subtract(measured.max, measured.min);
    view->centre = camera_place(view, vector_mix(measured.min, measured.max, 0.5));
    view->scale = fmin(width / fmax(size.x, 1e-6), height / fmax(size.y, 1e-6));
}

bool surface_create(surface *target, const camera *view, int width, int height, problem *error) {
    const size_t count = (size_t)width * height;
    *target = (surface){*view, width, height, array_create(count, sizeof(sample))};
    for (size_t i = 0; target->samples && i < count; i++) {
        target->samples[i] = (sample){.height = -INFINITY};
    }
    return target->samples || OUT_OF_MEMORY(error);
}

void surface_free(surface *target) {
    free(target->samples);
    target->samples = NULL;
}

amble_vec3 surface_project(const surface *target, amble_vec3 point) {
    const amble_vec3 measured = camera_measure(&target->view, point);
    return vector_make(target->width / 2.0 + measured.x * target->view.scale,
                       target->height / 2.0 - measured.y * target->view.scale, measured.z);
}

amble_vec3 surface_unproject(const surface *target, int x, int y) {
    const double scale = target->view.scale;
    return camera_place(&target->view, vector_make((x + 0.5 - target->width / 2.0) / scale,
                                                   (target->height / 2.0 - y - 0.5) / scale,
                                                   surface_get(target, x, y).height));
}

static int first_sample(double edge, int size) {
    return (int)fmin(fmax(ceil(edge - 0.5), 0), size);
}

static void fill_row(surface *target, const amble_vec3 points[3], int y, sample fresh) {
    amble_vec3 left = {HUGE_VAL, 0, 0};
    amble_vec3 right = {-HUGE_VAL, 0, 0};
    for (size_t i = 0; i < 3; i++) {
        /* Always from the upper end, so that triangles that share an edge leave no gap. */
        const bool descends = points[i].y < points[(i + 1) % 3].y;
        const amble_vec3 top = points[descends ? i : (i + 1) % 3];
        const amble_vec3 bottom = points[descends ? (i + 1) % 3 : i];
        if (top.y <= y + 0.5 && y + 0.5 < bottom.y) {
            const amble_vec3 cut = vector_mix(top, bottom, (y + 0.5 - top.y) / (bottom.y - top.y));
            left = cut.x < left.x ? cut : left;
            right = cut.x > right.x ? cut : right;
        }
    }
    const int end = first_sample(right.x, target->width);
    sample *row = target->samples + (size_t)y * target->width;
    for (int x = first_sample(left.x, target->width); x < end; x++) {
        fresh.height =
            (float)(left.z + (right.z - left.z) * (x + 0.5 - left.x) / (right.x - left.x));
        /* The margin lets the first of two flush faces win throughout. */
        if (fresh.turned_away == row[x].turned_away || isinf(row[x].height)
                ? fresh.height > row[x].height + 1e-4F
                : row[x].turned_away) {
            row[x] = fresh;
        }
    }
}

void surface_draw(surface *target, const amble_vec3 corners[3], color paint, bool cut_away) {
    amble_vec3 normal = vector_unit(triangle_normal(corners));
    const bool turned_away = vector_dot(normal, target->view.back) < 0;
    normal = vector_scale(normal, turned_away ? -127 : 127);
    const sample fresh = {.paint = paint,
                          .normal = {(signed char)lround(normal.x), (signed char)lround(normal.y),
                                     (signed char)lround(normal.z)},
                          .turned_away = turned_away && cut_away};
    amble_vec3 points[3];
    amble_bounds bounds = aabb_empty();
    for (size_t i = 0; i < 3; i++) {
        points[i] = surface_project(target, corners[i]);
        aabb_include(&bounds, points[i]);
    }
    const int end = first_sample(bounds.max.y, target->height);
    for (int y = first_sample(bounds.min.y, target->height); y < end; y++) {
        fill_row(target, points, y, fresh);
    }
}

bool surface_hides(const surface *target, amble_vec3 point, double slack) {
    const amble_vec3 seen = surface_project(target, point);
    return surface_get(target, seen.x, seen.y).height > seen.z + slack;
}

double surface_edge(const surface *target, int x, int y) {
    const sample here = surface_get(target, x, y);
    const double leap = 1.5 / target->view.scale;
    double strength = 0;
    for (int axis = 0; axis < 2; axis++) {
        const sample before = surface_get(target, x - axis, y - !axis);
        const sample after = surface_get(target, x + axis, y + !axis);
        /* On a plane, however steep, the two differences cancel. */
        const double bend = (double)before.height + after.height - 2.0 * here.height;
        const bool smooth = vector_dot(sample_normal(&before), sample_normal(&after)) > 0.9;
        if (!(fabs(bend) < (smooth ? 4 * leap : leap)) || before.paint != after.paint) {
            return 1;
        }
        strength = smooth ? strength : 0.5;
    }
    return strength;
}

spot surface_locate(const surface *target, area view, amble_vec3 point) {
    const amble_vec3 seen = surface_project(target, point);
    return (spot){view.left + seen.x / SAMPLES_PER_PIXEL, view.top + seen.y / SAMPLES_PER_PIXEL};
}

_Static_assert(SAMPLES_PER_PIXEL == 2, "shade_pixel takes four samples");

typedef struct shader {
    shade_fn shade;
    const void *context;
} shader;

/* Where one diagonal agrees, as it does nearly everywhere, the other is not shaded. */
static color shade_pixel(const void *sampler, int column, int row) {
    const shade_fn shade = ((const shader *)sampler)->shade;
    const void *context = ((const shader *)sampler)->context;
    const int x = SAMPLES_PER_PIXEL * column;
    const int y = SAMPLES_PER_PIXEL * row;
    const color first = shade(context, x, y);
    const color last = shade(context, x + 1, y + 1);
    if (first == last) {
        return first;
    }
    const color across = color_mix(shade(context, x + 1, y), shade(context, x, y + 1), 0.5);
    return color_mix(color_mix(first, last, 0.5), across, 0.5);
}

void surface_paint(canvas *image, area view, shade_fn shade, const void *context) {
    canvas_clip(image, view);
    canvas_fill(image, view, shade_pixel, &(shader){shade, context});
}
