/* A picture in memory, with smooth-edged strokes. Coordinates are pixels from the top left. */
#ifndef TOOL_CANVAS_H
#define TOOL_CANVAS_H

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
    unsigned char *pixels; /* red, green and blue for each */
    area clip;             /* nothing is painted outside it */
} canvas;

color color_mix(color a, color b, double share);

/* Starts as blank paper. It needs freeing even after a failure. */
bool canvas_create(canvas *image, int width, int height, problem *error);
void canvas_free(canvas *image);

void canvas_blend(canvas *image, int x, int y, color paint, double opacity);

/* With round ends, so a line of no length is a disc. */
void canvas_line(canvas *image, spot from, spot to, double width, color paint, double opacity);
void canvas_disc(canvas *image, spot centre, double radius, color paint);

bool canvas_write_png(const canvas *image, output_file *file, problem *error);

#endif
