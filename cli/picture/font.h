/* Text in one of the system's usual typefaces, or in a small built-in one if it has none. */
#ifndef TOOL_FONT_H
#define TOOL_FONT_H

#include <stb_truetype.h>

#include "picture/canvas.h"
#include "support/input_file.h"

typedef struct font {
    input_file file; /* empty for the built-in one */
    stbtt_fontinfo outlines;
} font;

void font_open(font *face);
void font_close(font *face);

/* `at` is the middle of the text's left edge and `size` its height. Returns its width; a null
 * image only measures. */
double font_draw(const font *face, canvas *image, spot at, double size, color paint,
                 const char *text);

#endif
