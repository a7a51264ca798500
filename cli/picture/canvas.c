#include "picture/canvas.h"

#include <math.h>
#include <stb_image_write.h>

#include "support/array.h"

static unsigned channel(color paint, unsigned index) {
    return paint >> (16 - 8 * index) & 0xffU;
}

static unsigned mix_channel(unsigned a, unsigned b, double share) {
    return (unsigned)(a + ((double)b - a) * share + 0.5);
}

color color_mix(color a, color b, double share) {
    share = share > 0 ? fmin(share, 1) : 0;
    color mixed = 0;
    for (unsigned i = 0; i < 3; i++) {
        mixed = mixed << 8U | mix_channel(channel(a, i), channel(b, i), share);
    }
    return mixed;
}

bool canvas_create(canvas *image, int width, int height, problem *error) {
    *image =
        (canvas){width, height, array_create((size_t)width * height, 3), {0, 0, width, height}};
    if (!image->pixels) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < 3 * (size_t)width * height; i++) {
        image->pixels[i] = (unsigned char)channel(COLOR_PAPER, i % 3);
    }
    return true;
}

void canvas_free(canvas *image) {
    free(image->pixels);
    image->pixels = NULL;
}

void canvas_blend(canvas *image, int x, int y, color paint, double opacity) {
    const area *clip = &image->clip;
    if (x < clip->left || x >= clip->right || y < clip->top || y >= clip->bottom ||
        !(opacity > 0)) {
        return;
    }
    unsigned char *pixel = image->pixels + 3 * ((size_t)y * image->width + x);
    for (unsigned i = 0; i < 3; i++) {
        pixel[i] = (unsigned char)mix_channel(pixel[i], channel(paint, i), fmin(opacity, 1));
    }
}

static int clamp_pixel(double value, int size) {
    return (int)fmin(fmax(value, 0), size);
}

void canvas_line(canvas *image, spot from, spot to, double width, color paint, double opacity) {
    const double reach = width / 2 + 0.5;
    const spot along = {to.x - from.x, to.y - from.y};
    const double squared = fmax(along.x * along.x + along.y * along.y, 1e-12);
    const int left = clamp_pixel(fmin(from.x, to.x) - reach, image->width);
    const int right = clamp_pixel(fmax(from.x, to.x) + reach + 1, image->width);
    const int bottom = clamp_pixel(fmax(from.y, to.y) + reach + 1, image->height);
    for (int y = clamp_pixel(fmin(from.y, to.y) - reach, image->height); y < bottom; y++) {
        for (int x = left; x < right; x++) {
            const spot offset = {x + 0.5 - from.x, y + 0.5 - from.y};
            const double share =
                fmin(fmax((offset.x * along.x + offset.y * along.y) / squared, 0), 1);
            const spot gap = {offset.x - share * along.x, offset.y - share * along.y};
            const double covered = fmin(reach - sqrt(gap.x * gap.x + gap.y * gap.y), 1);
            canvas_blend(image, x, y, paint, covered * opacity);
        }
    }
}

void canvas_disc(canvas *image, spot centre, double radius, color paint) {
    canvas_line(image, centre, centre, 2 * radius, paint, 1);
}

static void write_bytes(void *stream, void *bytes, int size) {
    /* A short write is found when the file is finished. */
    (void)fwrite(bytes, 1, (size_t)size, stream);
}

bool canvas_write_png(const canvas *image, output_file *file, problem *error) {
    return stbi_write_png_to_func(write_bytes, file->stream, image->width, image->height, 3,
                                  image->pixels, 3 * image->width)
               ? output_file_finish(file, error)
               : OUT_OF_MEMORY(error);
}
