#include "picture/page.h"

#include <math.h>
#include <string.h>

enum {
    MARGIN = 24,
    HEADING_HEIGHT = 60,
    KEY_HEIGHT = 52,
    LABEL_HEIGHT = 22,
    TEXT_SIZE = 14,
    LABEL_PADDING = 9
};

bool page_create(page *sheet, int view_width, int view_height, problem *error) {
    *sheet =
        (page){.view = {MARGIN, HEADING_HEIGHT, MARGIN + view_width, HEADING_HEIGHT + view_height},
               .key_end = MARGIN};
    return canvas_create(&sheet->image, view_width + 2 * MARGIN,
                         view_height + HEADING_HEIGHT + KEY_HEIGHT, error);
}

void page_free(page *sheet) {
    canvas_free(&sheet->image);
}

static void draw_outside_view(page *sheet) {
    canvas_clip(&sheet->image, (area){0, 0, sheet->image.width, sheet->image.height});
}

void page_write_heading(page *sheet, const char *path, const char *subtitle) {
    draw_outside_view(sheet);
    const char *slash = strrchr(path, '/');
    const double width =
        canvas_text(&sheet->image, (spot){MARGIN, 30}, 24, COLOR_INK, slash ? slash + 1 : path);
    canvas_text(&sheet->image, (spot){MARGIN + width + 18, 33}, 15, COLOR_FAINT_INK, subtitle);
}

static double key_middle(const page *sheet) {
    return sheet->view.bottom + KEY_HEIGHT / 2.0;
}

void page_add_key(page *sheet, color paint, double length, const char *meaning) {
    draw_outside_view(sheet);
    const spot from = {sheet->key_end + 6, key_middle(sheet)};
    canvas_line(&sheet->image, from, (spot){from.x + length, from.y}, length > 0 ? 4 : 12, paint,
                1);
    const spot text = {from.x + length + 12, from.y};
    sheet->key_end = text.x + canvas_text(&sheet->image, text, TEXT_SIZE, COLOR_INK, meaning) + 22;
}

double round_length(double most) {
    const double power = pow(10, floor(log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

void page_draw_scale(page *sheet, double pixels_per_metre) {
    draw_outside_view(sheet);
    const double metres = round_length(160 / pixels_per_metre);
    const double y = key_middle(sheet);
    const double ends[2] = {sheet->view.right - metres * pixels_per_metre, sheet->view.right};
    canvas_line(&sheet->image, (spot){ends[0], y}, (spot){ends[1], y}, 2, COLOR_INK, 1);
    for (size_t i = 0; i < 2; i++) {
        canvas_line(&sheet->image, (spot){ends[i], y - 4}, (spot){ends[i], y + 4}, 2, COLOR_INK, 1);
    }
    char text[32];
    (void)snprintf(text, sizeof text, "%g m", metres);
    const double width = canvas_measure_text(&sheet->image, TEXT_SIZE, text);
    canvas_text(&sheet->image, (spot){ends[0] - width - 10, y}, TEXT_SIZE, COLOR_INK, text);
}

void page_draw_dot(page *sheet, spot at, color paint) {
    canvas_disc(&sheet->image, at, 6.5, COLOR_WHITE);
    canvas_disc(&sheet->image, at, 4.7, paint);
}

void page_protect_dot(page *sheet, spot at) {
    if (sheet->label_count < PAGE_MAX_LABELS) {
        sheet->labels[sheet->label_count++].box = (area){at.x - 5, at.y - 5, at.x + 5, at.y + 5};
    }
}

static bool has_room(const page *sheet, area box) {
    const area *view = &sheet->view;
    const double gap = 3;
    bool room = box.left > view->left && box.right < view->right && box.top > view->top &&
                box.bottom < view->bottom;
    for (size_t i = 0; room && i < sheet->label_count; i++) {
        const area *other = &sheet->labels[i].box;
        room = box.left > other->right + gap || other->left > box.right + gap ||
               box.top > other->bottom + gap || other->top > box.bottom + gap;
    }
    return room;
}

/* Tries straight out, then the opposite way, then level with the point, and further each round. */
static bool find_room(const page *sheet, spot at, spot offset, double width, area *box) {
    static const spot turns[] = {{0, 1},    {0.5, 1},   {-0.5, 1}, {0, -1},
                                 {0.5, -1}, {-0.5, -1}, {-0.8, 0}, {0.8, 0}};
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
            const double reach = offset.y + copysign(round * (LABEL_HEIGHT + 5), offset.y);
            const spot middle = {at.x + offset.x + turns[i].x * width, at.y + turns[i].y * reach};
            *box = (area){middle.x - width / 2, middle.y - LABEL_HEIGHT / 2.0, middle.x + width / 2,
                          middle.y + LABEL_HEIGHT / 2.0};
            if (has_room(sheet, *box)) {
                return true;
            }
        }
    }
    return false;
}

static color rim_of(const page_label *label) {
    return color_mix(label->background, COLOR_INK, 0.45);
}

void page_add_label(page *sheet, spot at, spot offset, color background, color ink,
                    const char *text) {
    page_label label = {.background = background, .ink = ink};
    (void)snprintf(label.text, sizeof label.text, "%s", text);
    const double width =
        canvas_measure_text(&sheet->image, TEXT_SIZE, label.text) + 2 * LABEL_PADDING;
    if (sheet->label_count == PAGE_MAX_LABELS || !find_room(sheet, at, offset, width, &label.box)) {
        return;
    }
    sheet->labels[sheet->label_count++] = label;
    const double radius = LABEL_HEIGHT / 2.0;
    const spot end = {fmin(fmax(at.x, label.box.left + radius), label.box.right - radius),
                      label.box.top + radius};
    canvas_line(&sheet->image, at, end, 1.2, rim_of(&label), 1);
}

void page_draw_labels(page *sheet) {
    const double radius = LABEL_HEIGHT / 2.0;
    for (size_t i = 0; i < sheet->label_count; i++) {
        const page_label *label = &sheet->labels[i];
        const spot left = {label->box.left + radius, label->box.top + radius};
        const spot right = {label->box.right - radius, left.y};
        if (label->text[0]) {
            canvas_line(&sheet->image, left, right, LABEL_HEIGHT, rim_of(label), 1);
            canvas_line(&sheet->image, left, right, LABEL_HEIGHT - 2, label->background, 1);
            canvas_text(&sheet->image, (spot){label->box.left + LABEL_PADDING, left.y}, TEXT_SIZE,
                        label->ink, label->text);
        }
    }
}
