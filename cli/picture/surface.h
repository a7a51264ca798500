/* A software rasteriser: the nearest triangle at each sample, seen without perspective. */
#ifndef TOOL_SURFACE_H
#define TOOL_SURFACE_H

#include "algebra/vector.h"
#include "picture/canvas.h"

/* Samples along each side of a pixel. */
enum { SAMPLES_PER_PIXEL = 2 };

typedef struct camera {
    amble_vec3 centre;          /* m; appears in the middle */
    amble_vec3 right, up, back; /* unit; back points at the viewer */
    double scale;               /* samples in a metre */
} camera;

typedef struct sample {
    float height; /* m towards the viewer; minus infinity where there is nothing */
    color paint;
    signed char normal[3]; /* in world axes and 127ths, on the viewer's side */
    bool turned_away;
} sample;

typedef struct surface {
    camera view;
    int width, height;
    sample *samples;
} surface;

/* `up` need only lean the right way. */
camera camera_look(amble_vec3 back, amble_vec3 up);

/* Metres right of, above and in front of the centre. */
amble_vec3 camera_measure(const camera *view, amble_vec3 point);

/* Centres a box that camera_measure gave, and scales it to fill so many samples. */
void camera_frame(camera *view, amble_bounds measured, double width, double height);

/* It needs freeing even after a failure. */
bool surface_create(surface *target, const camera *view, int width, int height, problem *error);
void surface_free(surface *target);

/* With `cut_away`, a triangle's back shows only where there is no front, which opens up rooms. */
void surface_draw(surface *target, const amble_vec3 corners[3], color paint, bool cut_away);

/* To (x, y) in samples and the height, and back. */
amble_vec3 surface_project(const surface *target, amble_vec3 point);
amble_vec3 surface_unproject(const surface *target, int x, int y);

/* Beyond the edges there is nothing. */
static inline sample surface_get(const surface *target, double x, double y) {
    return x >= 0 && y >= 0 && x < target->width && y < target->height
               ? target->samples[(ptrdiff_t)y * target->width + (ptrdiff_t)x]
               : (sample){.height = -INFINITY};
}

static inline amble_vec3 sample_normal(const sample *at) {
    return vector_scale(vector_make(at->normal[0], at->normal[1], at->normal[2]), 1 / 127.0);
}

/* Whether something is more than `slack` metres in front of the point. */
bool surface_hides(const surface *target, amble_vec3 point, double slack);

/* From 0 to 1: how much of a crease or a silhouette lies at the sample. */
double surface_edge(const surface *target, int x, int y);

/* The pixel for a point when the surface fills `view`. */
spot surface_locate(const surface *target, area view, amble_vec3 point);
void surface_paint(canvas *image, area view, shade_fn shade, const void *context);

#endif
