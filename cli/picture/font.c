#include "picture/font.h"

#include <math.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_easy_font.h>
#pragma GCC diagnostic pop

#include "support/array.h"

#define MAX_FONT_SIZE (64U << 20U) /* bytes */

void font_open(font *face) {
    static const char *const paths[] = {
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
        "/System/Library/Fonts/Supplemental/Arial.ttf"};
    problem ignored;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (input_file_read(paths[i], MAX_FONT_SIZE, &face->file, &ignored) && face->file.size &&
            stbtt_InitFont(&face->outlines, (const unsigned char *)face->file.bytes, 0)) {
            return;
        }
        font_close(face);
    }
}

void font_close(font *face) {
    free(face->file.bytes);
    face->file = (input_file){0};
}

static int take_code_point(const char **text) {
    unsigned code = (unsigned char)*(*text)++;
    const unsigned extra = (unsigned)(code >= 0xc0) + (code >= 0xe0) + (code >= 0xf0);
    code &= extra ? 0x3fU >> extra : 0xffU;
    for (unsigned i = 0; i < extra && ((unsigned char)**text & 0xc0U) == 0x80; i++) {
        code = code << 6U | ((unsigned char)*(*text)++ & 0x3fU);
    }
    return (int)code;
}

static double draw_outline(const font *face, canvas *image, spot at, double size, color paint,
                           int code) {
    const float scale = stbtt_ScaleForMappingEmToPixels(&face->outlines, (float)size);
    int width = 0;
    int height = 0;
    int left = 0;
    int top = 0;
    unsigned char *cover = image ? stbtt_GetCodepointBitmapSubpixel(
                                       &face->outlines, scale, scale, (float)(at.x - floor(at.x)),
                                       0, code, &width, &height, &left, &top)
                                 : NULL;
    for (int i = 0; cover && i < width * height; i++) {
        canvas_blend(image, (int)floor(at.x) + left + i % width,
                     (int)round(at.y + 0.35 * size) + top + i / width, paint, cover[i] / 255.0);
    }
    stbtt_FreeBitmap(cover, NULL);
    int advance = 0;
    stbtt_GetCodepointHMetrics(&face->outlines, code, &advance, NULL);
    return advance * (double)scale;
}

static double draw_built_in(canvas *image, spot at, double size, color paint, int code) {
    enum { FLOATS_IN_QUAD = 16, OPPOSITE_CORNER = 8, MOST_QUADS = 32 };
    char letter[2] = {(char)(code >= ' ' && code <= '~' ? code : '?'), '\0'};
    float quads[MOST_QUADS][FLOATS_IN_QUAD];
    const int count = image ? stb_easy_font_print(0, -4, letter, NULL, quads, sizeof quads) : 0;
    const double scale = size / 10;
    for (int i = 0; i < count; i++) {
        const float *low = quads[i];
        const float *high = quads[i] + OPPOSITE_CORNER;
        canvas_line(image, (spot){at.x + (low[0] + 0.5) * scale, at.y + (low[1] + 0.5) * scale},
                    (spot){at.x + (high[0] - 0.5) * scale, at.y + (high[1] - 0.5) * scale}, scale,
                    paint, 1);
    }
    return stb_easy_font_width(letter) * scale;
}

double font_draw(const font *face, canvas *image, spot at, double size, color paint,
                 const char *text) {
    const double start = at.x;
    while (*text) {
        const int code = take_code_point(&text);
        at.x += face->file.bytes ? draw_outline(face, image, at, size, paint, code)
                                 : draw_built_in(image, at, size, paint, code);
    }
    return at.x - start;
}
