#include "picture/canvas.h"

#include <math.h>

#define FARTHEST_PIXEL 4e6 /* Cairo's coordinates are fixed point, and wrap round */

static unsigned channel(color paint, unsigned index) {
    return paint >> (16 - 8 * index) & 0xffU;
}

color color_mix(color a, color b, double share) {
    share = share > 0 ? fmin(share, 1) : 0;
    color mixed = 0;
    for (unsigned i = 0; i < 3; i++) {
        const double from = channel(a, i);
        mixed = mixed << 8U | (unsigned)(from + (channel(b, i) - from) * share + 0.5);
    }
    return mixed;
}

static void use_paint(canvas *image, color paint, double opacity) {
    cairo_set_source_rgba(image->pen, channel(paint, 0) / 255.0, channel(paint, 1) / 255.0,
                          channel(paint, 2) / 255.0, opacity);
}

static bool check_status(cairo_status_t status, problem *error) {
    return status == CAIRO_STATUS_SUCCESS ||
           PROBLEM(error, "cannot draw the picture: %s", cairo_status_to_string(status));
}

bool canvas_create(canvas *image, int width, int height, problem *error) {
    cairo_surface_t *pixels = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    *image = (canvas){width, height, cairo_create(pixels)};
    cairo_surface_destroy(pixels);
    cairo_set_line_cap(image->pen, CAIRO_LINE_CAP_ROUND);
    cairo_select_font_face(image->pen, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           CAIRO_FONT_WEIGHT_NORMAL);
    /* The desktop's settings for its own screen would give the letters coloured edges. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(image->pen, options);
    cairo_font_options_destroy(options);
    use_paint(image, COLOR_PAPER, 1);
    cairo_paint(image->pen);
    return check_status(cairo_status(image->pen), error);
}

void canvas_free(canvas *image) {
    cairo_destroy(image->pen);
    image->pen = NULL;
}

void canvas_clip(canvas *image, area box) {
    cairo_reset_clip(image->pen);
    cairo_rectangle(image->pen, box.left, box.top, box.right - box.left, box.bottom - box.top);
    cairo_clip(image->pen);
}

void canvas_fill(canvas *image, area box, shade_fn shade, const void *context) {
    cairo_surface_t *pixels = cairo_get_target(image->pen);
    cairo_surface_flush(pixels);
    color *start = (color *)(void *)cairo_image_surface_get_data(pixels);
    const ptrdiff_t stride = cairo_image_surface_get_stride(pixels) / (int)sizeof *start;
    for (int y = 0; y < box.bottom - box.top; y++) {
        for (int x = 0; x < box.right - box.left; x++) {
            start[((int)box.top + y) * stride + (int)box.left + x] = shade(context, x, y);
        }
    }
    cairo_surface_mark_dirty(pixels);
}

void canvas_line(canvas *image, spot from, spot to, double width, color paint, double opacity) {
    if (!(hypot(from.x, from.y) < FARTHEST_PIXEL && hypot(to.x, to.y) < FARTHEST_PIXEL)) {
        return;
    }
    use_paint(image, paint, opacity);
    cairo_set_line_width(image->pen, width);
    cairo_move_to(image->pen, from.x, from.y);
    cairo_line_to(image->pen, to.x, to.y);
    cairo_stroke(image->pen);
}

void canvas_disc(canvas *image, spot centre, double radius, color paint) {
    canvas_line(image, centre, centre, 2 * radius, paint, 1);
}

typedef struct printable {
    char text[512];
} printable;

/* Cairo gives up the whole picture over text that is not UTF-8, as a file's name may be. */
static printable make_printable(canvas *image, const char *text) {
    printable shown;
    (void)snprintf(shown.text, sizeof shown.text, "%s", text);
    cairo_glyph_t *glyphs = NULL;
    int count = 0;
    const bool valid =
        cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(image->pen), 0, 0, shown.text, -1,
                                         &glyphs, &count, NULL, NULL, NULL) == CAIRO_STATUS_SUCCESS;
    cairo_glyph_free(glyphs);
    for (char *at = shown.text; !valid && *at; at++) {
        *at = (unsigned char)*at < 0x80 ? *at : '?';
    }
    return shown;
}

double canvas_measure_text(canvas *image, double size, const char *text) {
    cairo_text_extents_t extents;
    cairo_set_font_size(image->pen, size);
    cairo_text_extents(image->pen, make_printable(image, text).text, &extents);
    return extents.x_advance;
}

double canvas_text(canvas *image, spot at, double size, color paint, const char *text) {
    const double width = canvas_measure_text(image, size, text);
    use_paint(image, paint, 1);
    cairo_move_to(image->pen, at.x, round(at.y + 0.35 * size));
    cairo_show_text(image->pen, make_printable(image, text).text);
    cairo_new_path(image->pen);
    return width;
}

/* A short write is found when the file is finished. */
static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned size) {
    (void)fwrite(bytes, 1, size, stream);
    return CAIRO_STATUS_SUCCESS;
}

bool canvas_write_png(const canvas *image, output_file *file, problem *error) {
    return check_status(cairo_status(image->pen), error) &&
           check_status(cairo_surface_write_to_png_stream(cairo_get_target(image->pen), write_bytes,
                                                          file->stream),
                        error) &&
           output_file_finish(file, error);
}
