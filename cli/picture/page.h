/* The layout that both pictures share: a heading, a view with labels on it, and a key below. */
#ifndef TOOL_PAGE_H
#define TOOL_PAGE_H

#include "picture/canvas.h"

enum { PAGE_MAX_LABELS = 96 };

typedef struct page_label {
    area box;
    color background, ink;
    char text[320]; /* empty where the box only keeps labels away */
} page_label;

typedef struct page {
    canvas image;
    area view;
    page_label labels[PAGE_MAX_LABELS];
    size_t label_count;
    double key_end; /* pixels from the left */
} page;

/* It needs freeing even after a failure. */
bool page_create(page *sheet, int view_width, int view_height, problem *error);
void page_free(page *sheet);

/* The title is the last part of `path`. */
void page_write_heading(page *sheet, const char *path, const char *subtitle);

/* A stroke of `length` pixels, or a dot for 0, and what it means. */
void page_add_key(page *sheet, color paint, double length, const char *meaning);
void page_draw_scale(page *sheet, double pixels_per_metre);

void page_draw_dot(page *sheet, spot at, color paint);

/* Keeps labels off a dot that one of them will point at. */
void page_protect_dot(page *sheet, spot at);

/* Points at `at` from `offset` pixels away, or from nearby if other labels are there. It is left
 * out if there is no room. */
void page_add_label(page *sheet, spot at, spot offset, color background, color ink,
                    const char *text);

/* Call it last, so that no label is crossed by the line of another. */
void page_draw_labels(page *sheet);

/* The largest of 1, 2 or 5 times a power of ten that is at most `most`. */
double round_length(double most);

#endif
