#include "roam/map.h"

#include "algebra/vector.h"
#include "picture/page.h"
#include "picture/surface.h"

enum { VIEW_WIDTH = 1352, MIN_HEIGHT = 500, MAX_HEIGHT = 1150, BORDER = 50, LABELLED_PLACES = 5 };

#define COLOR_VOID 0xe3e7ecU
#define COLOR_PATH 0x1f4fa8U
#define PATH_COVER 0.11 /* pixels of path for each pixel of level; more hides the level */

static const struct marker {
    color paint;
    const char *meaning;
} markers[FINDING_KINDS] = {[FINDING_FELL_OUT] = {0xf08a0c, "fell out"},
                            [FINDING_STUCK] = {0x9333ea, "stuck"},
                            [FINDING_FALSE_CRUSH] = {0x0d9488, "false crush"},
                            [FINDING_PENETRATION] = {0xe11d2e, "overlap"},
                            [FINDING_CROSSING] = {COLOR_INK, "crossing"}};

typedef struct map {
    page sheet;
    surface terrain;
    double lowest, highest; /* m towards the viewer, of what can be seen */
    double level_pixels;
} map;

static color tint_height(double share) {
    static const color stops[] = {0xa9cdb4, 0xd2dfb0, 0xf1e6b8, 0xf0cfa4, 0xf8f1ea};
    const size_t last = COUNT_OF(stops) - 1;
    const double place = fmin(fmax(share, 0), 0.9999) * last;
    return color_mix(stops[(size_t)place], stops[(size_t)place + 1], place - floor(place));
}

/* From 0 to 1: how much the surroundings rise above the plane of a sample. */
static double find_enclosure(const surface *terrain, int x, int y, double height) {
    static const int steps[][2] = {{3, 0}, {0, 3}, {5, 5}, {5, -5}, {11, 4}, {-4, 11}};
    double sum = 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const int across = steps[i][0];
        const int down = steps[i][1];
        const double rise = fmax(surface_get(terrain, x + across, y + down).height, height - 1) +
                            fmax(surface_get(terrain, x - across, y - down).height, height - 1) -
                            2 * height;
        sum += fmin(fmax(rise * terrain->view.scale / (2 * (abs(across) + abs(down))), 0), 1);
    }
    const size_t count = COUNT_OF(steps);
    return sum / count;
}

static color shade(const void *context, int x, int y) {
    const map *chart = context;
    const sample at = surface_get(&chart->terrain, x, y);
    if (isinf(at.height)) {
        return COLOR_VOID;
    }
    const amble_vec3 sun = {-0.5, 0.707, -0.5};
    const color tint =
        tint_height((at.height - chart->lowest) / fmax(chart->highest - chart->lowest, 1));
    const double light = 0.52 + 0.62 * vector_dot(sample_normal(&at), sun) -
                         0.35 * find_enclosure(&chart->terrain, x, y, at.height);
    return color_mix(color_mix(0x35405c, tint, light), COLOR_INK,
                     0.4 * surface_edge(&chart->terrain, x, y));
}

static spot locate(const map *chart, amble_vec3 point) {
    return surface_locate(&chart->terrain, chart->sheet.view, point);
}

static void survey_heights(map *chart) {
    const surface *terrain = &chart->terrain;
    chart->lowest = HUGE_VAL;
    chart->highest = -HUGE_VAL;
    for (size_t i = 0; i < (size_t)terrain->width * terrain->height; i++) {
        const double height = terrain->samples[i].height;
        if (isfinite(height)) {
            chart->lowest = fmin(chart->lowest, height);
            chart->highest = fmax(chart->highest, height);
            chart->level_pixels += 1.0 / (SAMPLES_PER_PIXEL * SAMPLES_PER_PIXEL);
        }
    }
}

static bool draw_terrain(map *chart, const level *mesh, problem *error) {
    camera view = camera_look(vector_make(0, 1, 0), vector_make(0, 0, -1));
    amble_bounds bounds = aabb_empty();
    aabb_include(&bounds, camera_measure(&view, mesh->bounds.min));
    aabb_include(&bounds, camera_measure(&view, mesh->bounds.max));
    const double shape = (bounds.max.y - bounds.min.y) / (bounds.max.x - bounds.min.x);
    const int height = (int)fmin(fmax(VIEW_WIDTH * shape, MIN_HEIGHT), MAX_HEIGHT);
    camera_frame(&view, bounds, SAMPLES_PER_PIXEL * (VIEW_WIDTH - 2 * BORDER),
                 SAMPLES_PER_PIXEL * (height - 2 * BORDER));
    if (!page_create(&chart->sheet, VIEW_WIDTH, height, error) ||
        !surface_create(&chart->terrain, &view, SAMPLES_PER_PIXEL * VIEW_WIDTH,
                        SAMPLES_PER_PIXEL * height, error)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        amble_vec3 corners[3];
        level_get_triangle(mesh, i, corners);
        surface_draw(&chart->terrain, corners, COLOR_WHITE, true);
    }
    survey_heights(chart);
    surface_paint(&chart->sheet.image, chart->sheet.view, shade, chart);
    return true;
}

/* Lines of constant x or z, so that printed coordinates can be found. */
static void draw_grid(map *chart, bool along_z) {
    const camera *view = &chart->terrain.view;
    const area box = chart->sheet.view;
    const double spacing = round_length(250 * SAMPLES_PER_PIXEL / view->scale);
    const double middle = round((along_z ? view->centre.x : view->centre.z) / spacing);
    for (int i = -8; i <= 8; i++) {
        const double value = (middle + i) * spacing + 0.0;
        const spot at = locate(chart, vector_make(value, 0, value));
        const spot from = along_z ? (spot){at.x, box.top} : (spot){box.left, at.y};
        const spot to = along_z ? (spot){at.x, box.bottom} : (spot){box.right, at.y};
        canvas_line(&chart->sheet.image, from, to, 1, COLOR_INK, 0.1);
        char text[40];
        (void)snprintf(text, sizeof text, "%s %.9g", along_z ? "x" : "z", value);
        canvas_text(&chart->sheet.image, (spot){from.x + 5, from.y + 11}, 12, COLOR_FAINT_INK,
                    text);
    }
}

static size_t draw_paths(map *chart, const crowd *herd) {
    double ink = PATH_COVER * chart->level_pixels;
    size_t count = 0;
    for (; count < CROWD_TRACKS && herd->tracks[count].count > 0 && ink > 0; count++) {
        const track *way = &herd->tracks[count];
        for (size_t i = 1; i < way->count; i++) {
            const amble_vec3 at = way->points[i].pose.position;
            const spot from = locate(chart, way->points[i - 1].pose.position);
            const spot to = locate(chart, at);
            if (!way->points[i].teleported) {
                const bool covered = surface_hides(&chart->terrain, at, herd->def.work.height);
                canvas_line(&chart->sheet.image, from, to, 1.1, COLOR_PATH, covered ? 0.15 : 0.45);
                ink -= hypot(to.x - from.x, to.y - from.y);
            }
        }
    }
    return count;
}

static void draw_findings(map *chart, const findings *found) {
    for (finding_kind kind = FINDING_FELL_OUT; kind < FINDING_KINDS; kind++) {
        for (size_t i = 0; i < found->counts[kind]; i++) {
            const spot at = locate(chart, found->places[kind][i].position);
            page_draw_dot(&chart->sheet, at, markers[kind].paint);
            if (i < LABELLED_PLACES) {
                page_protect_dot(&chart->sheet, at);
            }
        }
    }
    for (finding_kind kind = FINDING_KINDS - 1; kind >= FINDING_FELL_OUT; kind--) {
        for (size_t i = 0; i < found->counts[kind] && i < LABELLED_PLACES; i++) {
            char text[40];
            (void)snprintf(text, sizeof text, "%s %zu", markers[kind].meaning, i + 1);
            page_add_label(&chart->sheet, locate(chart, found->places[kind][i].position),
                           (spot){0, -26}, color_mix(markers[kind].paint, COLOR_INK, 0.2),
                           COLOR_WHITE, text);
        }
    }
}

static void draw_margins(map *chart, const char *level_path, const crowd *herd, size_t paths) {
    page *sheet = &chart->sheet;
    const uint32_t characters = herd->def.work.character_count;
    char text[120];
    (void)snprintf(text, sizeof text, "%u character%s for %g s, seen from above", characters,
                   characters == 1 ? "" : "s", (double)herd->tick / herd->def.work.tick_rate);
    page_write_heading(sheet, level_path, text);
    (void)snprintf(text, sizeof text, "%zu of the paths", paths);
    page_add_key(sheet, COLOR_PATH, 24, text);
    const workload_tally tally = workload_get_tally(herd->work);
    const uint64_t totals[FINDING_KINDS] = {tally.flickers,     tally.fell_out,
                                            tally.stuck,        tally.false_crushes,
                                            tally.penetrations, tally.crossings};
    const finding_kind end = herd->def.work.check ? FINDING_KINDS : FINDING_FALSE_CRUSH;
    for (finding_kind kind = FINDING_FELL_OUT; kind < end; kind++) {
        if (kind == FINDING_FALSE_CRUSH && totals[kind] == 0) {
            continue;
        }
        (void)snprintf(text, sizeof text, "%s: %.0f", markers[kind].meaning, (double)totals[kind]);
        page_add_key(sheet, markers[kind].paint, 0, text);
    }
    page_add_key(sheet, tint_height(0), 0, "low");
    page_add_key(sheet, tint_height(0.75), 0, "high");
    page_draw_scale(sheet, chart->terrain.view.scale / SAMPLES_PER_PIXEL);
}

bool map_write(const char *level_path, const level *mesh, const crowd *herd, output_file *file,
               problem *error) {
    map chart = {0};
    bool done = draw_terrain(&chart, mesh, error);
    if (done) {
        draw_grid(&chart, true);
        draw_grid(&chart, false);
        const size_t paths = draw_paths(&chart, herd);
        draw_findings(&chart, herd->found);
        page_draw_labels(&chart.sheet);
        draw_margins(&chart, level_path, herd, paths);
        done = canvas_write_png(&chart.sheet.image, file, error);
    }
    surface_free(&chart.terrain);
    page_free(&chart.sheet);
    return done;
}
