/* A picture in memory, drawn by Cairo. Coordinates are pixels from the top left. */
#ifndef TOOL_CANVAS_H
#define TOOL_CANVAS_H

#include <cairo.h>

#include "support/output_file.h"

typedef uint32_t color; /* 0xRRGGBB */

#define COLOR_INK 0x1d2433U
#define COLOR_FAINT_INK 0x5d6779U
#define COLOR_PAPER 0xf6f4efU
#define COLOR_WHITE 0xffffffU

typedef struct spot {
    double x, y;
} spot;

typedef struct area {
    double left, top, right, bottom;
} area;

typedef struct canvas {
    int width, height;
    cairo_t *pen;
} canvas;

typedef color (*shade_fn)(const void *context, int x, int y);

color color_mix(color a, color b, double share);

/* Starts as blank paper. It needs freeing even after a failure. */
bool canvas_create(canvas *image, int width, int height, problem *error);
void canvas_free(canvas *image);

/* Lines and text are then drawn only within the box. */
void canvas_clip(canvas *image, area box);

/* Sets each pixel of a box within the picture. `shade` counts from the box's top left. */
void canvas_fill(canvas *image, area box, shade_fn shade, const void *context);

/* With round ends, so a line of no length is a disc. */
void canvas_line(canvas *image, spot from, spot to, double width, color paint, double opacity);
void canvas_disc(canvas *image, spot centre, double radius, color paint);

/* `at` is the middle of the text's left edge and `size` its height. Both return its width. */
double canvas_text(canvas *image, spot at, double size, color paint, const char *text);
double canvas_measure_text(canvas *image, double size, const char *text);

bool canvas_write_png(const canvas *image, output_file *file, problem *error);

#endif
