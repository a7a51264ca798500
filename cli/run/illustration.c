#include "run/illustration.h"

#include <string.h>

#include "algebra/vector.h"
#include "picture/page.h"
#include "picture/solids.h"
#include "run/diorama.h"

enum { VIEW_WIDTH = 1752, MAX_BODY_LABELS = 32, MAX_EVENT_LABELS = 16 };

static const color ground_paints[] = {[AMBLE_GROUND_AIR] = 0x2563eb,
                                      [AMBLE_GROUND_SLIDING] = 0xea7a0c,
                                      [AMBLE_GROUND_STABLE] = 0x12925a};

typedef struct artist {
    page sheet;
    diorama model;
    double metres_per_pixel;
} artist;

typedef struct extent_finder {
    const artist *work;
    amble_bounds bounds; /* in pixels */
} extent_finder;

typedef struct pen {
    artist *work;
    color paint;
} pen;

static spot locate(const artist *work, amble_vec3 point) {
    return surface_locate(&work->model.seen, work->sheet.view, point);
}

static void draw_stretch(artist *work, amble_vec3 from, amble_vec3 to, double width, color paint) {
    const bool hidden = surface_hides(&work->model.seen, to, 0.5 + 4 * work->metres_per_pixel);
    canvas_line(&work->sheet.image, locate(work, from), locate(work, to),
                hidden ? width / 2 : width, paint, hidden ? 0.35 : 1);
}

static void draw_character_way(artist *work, const track *way) {
    for (int outline = 1; outline >= 0; outline--) {
        for (size_t i = 1; i < way->count; i++) {
            const track_point *point = &way->points[i];
            if (!point->teleported) {
                draw_stretch(work, point[-1].pose.position, point->pose.position, outline ? 6 : 3.4,
                             outline ? COLOR_WHITE : ground_paints[point->ground]);
            }
        }
    }
}

static void draw_body_way(artist *work, const track *way, color paint) {
    const double dot_spacing = 7 * work->metres_per_pixel;
    amble_vec3 latest = way->points[0].pose.position;
    for (size_t i = 1; i < way->count; i++) {
        const amble_vec3 at = way->points[i].pose.position;
        if (vector_distance(at, latest) > dot_spacing) {
            draw_stretch(work, at, at, 3, color_mix(paint, COLOR_INK, 0.35));
            latest = at;
        }
    }
}

static void outline_sensor(void *context, const amble_vec3 corners[3]) {
    const pen *with = context;
    artist *work = with->work;
    /* The longest edge is the diagonal of a face. */
    size_t longest = 0;
    for (size_t i = 1; i < 3; i++) {
        if (vector_distance(corners[i], corners[(i + 1) % 3]) >
            vector_distance(corners[longest], corners[(longest + 1) % 3])) {
            longest = i;
        }
    }
    for (size_t i = longest + 1; i < longest + 3; i++) {
        canvas_line(&work->sheet.image, locate(work, corners[i % 3]),
                    locate(work, corners[(i + 1) % 3]), 1, with->paint, 0.45);
    }
}

static void draw_ways(artist *work) {
    const stage *live = work->model.live;
    for (uint32_t i = 0; i < live->script->body_count; i++) {
        const scene_body *body = &live->script->bodies[i];
        if (body->sensor) {
            solid_visit(work->model.live->script, &body->shape, scene_body_start_pose(body),
                        outline_sensor, &(pen){work, diorama_body_color(body)});
        }
    }
    for (uint32_t i = 0; i < live->mover_count && i < RECORDED_TRACKS; i++) {
        const bool dynamic = live->script->bodies[live->movers[i]].kind == AMBLE_BODY_DYNAMIC;
        draw_body_way(work, &work->model.film->movers[i],
                      dynamic ? COLOR_DYNAMIC : COLOR_KINEMATIC);
    }
    for (uint32_t i = 0; i < live->script->character_count && i < RECORDED_TRACKS; i++) {
        draw_character_way(work, &work->model.film->characters[i]);
    }
}

static void measure_triangle(void *context, const amble_vec3 corners[3]) {
    extent_finder *finder = context;
    for (size_t i = 0; i < 3; i++) {
        const spot at = locate(finder->work, corners[i]);
        aabb_include(&finder->bounds, vector_make(at.x, at.y, 0));
    }
}

/* Hangs the label below the body, unless it is so large that it needs none. */
static void label_body(artist *work, const scene_body *body) {
    extent_finder finder = {work, aabb_empty()};
    solid_visit(work->model.live->script, &body->shape, scene_body_start_pose(body),
                measure_triangle, &finder);
    const amble_vec3 size = vector_subtract(finder.bounds.max, finder.bounds.min);
    const amble_vec3 middle = vector_mix(finder.bounds.min, finder.bounds.max, 0.5);
    if (size.x < VIEW_WIDTH / 2.0) {
        const spot at = {middle.x, middle.y + size.y / 8};
        page_add_label(&work->sheet, at, (spot){0, size.y * 3 / 8 + 18}, COLOR_WHITE, COLOR_INK,
                       body->name);
    }
}

/* Bodies that share a name, such as the steps of a stair, share a label. */
static void label_bodies(artist *work) {
    const scene *script = work->model.live->script;
    const char *labelled[MAX_BODY_LABELS];
    size_t count = 0;
    for (uint32_t i = 0; i < script->body_count && count < MAX_BODY_LABELS; i++) {
        bool fresh = script->bodies[i].named;
        for (size_t j = 0; fresh && j < count; j++) {
            fresh = strcmp(labelled[j], script->bodies[i].name) != 0;
        }
        if (fresh) {
            labelled[count++] = script->bodies[i].name;
            label_body(work, &script->bodies[i]);
        }
    }
}

static void label_story(artist *work, const timeline *story) {
    const scene *script = work->model.live->script;
    const spot overhead = {0, -fmin(2.2 / work->metres_per_pixel, 240) - 16};
    for (uint32_t i = 0; i < script->character_count && i < MAX_EVENT_LABELS; i++) {
        const spot at = locate(work, stage_character_state(work->model.live, i).position);
        page_add_label(&work->sheet, at, overhead, color_mix(COLOR_CHARACTER, COLOR_INK, 0.15),
                       COLOR_WHITE, script->characters[i].name);
    }
    for (uint32_t i = 0, count = 0; i < story->count && count < MAX_EVENT_LABELS; i++) {
        const timeline_line *line = &story->lines[i];
        if (line->striking) {
            char text[SCENE_MAX_NAME + 64];
            (void)snprintf(text, sizeof text, "%.1f s  %s%s%s", line->tick / script->tick_rate,
                           line->verb, line->other ? " " : "", line->other ? line->other : "");
            page_add_label(&work->sheet, locate(work, line->position), overhead, COLOR_INK,
                           COLOR_WHITE, text);
            page_draw_dot(&work->sheet, locate(work, line->position), COLOR_INK);
            page_protect_dot(&work->sheet, locate(work, line->position));
            count++;
        }
    }
}

static void add_key_if_used(artist *work, color paint, const char *meaning) {
    const scene *script = work->model.live->script;
    for (uint32_t i = 0; i < script->body_count; i++) {
        if (diorama_body_color(&script->bodies[i]) == paint) {
            page_add_key(&work->sheet, paint, 0, meaning);
            return;
        }
    }
}

static void draw_margins(artist *work, const char *scene_path) {
    const scene *script = work->model.live->script;
    char subtitle[100];
    (void)snprintf(subtitle, sizeof subtitle, "%g s at %g Hz; bodies are shown where they start",
                   script->tick_count / script->tick_rate, script->tick_rate);
    page *sheet = &work->sheet;
    page_write_heading(sheet, scene_path, subtitle);
    page_add_key(sheet, ground_paints[AMBLE_GROUND_STABLE], 24, "stable");
    page_add_key(sheet, ground_paints[AMBLE_GROUND_SLIDING], 24, "sliding");
    page_add_key(sheet, ground_paints[AMBLE_GROUND_AIR], 24, "in the air");
    page_add_key(sheet, COLOR_CHARACTER, 0, "character");
    page_add_key(sheet, COLOR_KINEMATIC, 0, "kinematic body or conveyor");
    page_add_key(sheet, COLOR_DYNAMIC, 0, "body with mass");
    page_add_key(sheet, COLOR_SENSOR, 0, "sensor");
    add_key_if_used(work, COLOR_WATER, "water");
    add_key_if_used(work, COLOR_LADDER, "ladder");
    add_key_if_used(work, COLOR_ONE_WAY, "one-way");
    page_draw_scale(sheet, 1 / work->metres_per_pixel);
}

bool illustration_write(const char *scene_path, const stage *live, const recording *film,
                        const timeline *story, output_file *file, problem *error) {
    artist work = {0};
    bool done =
        diorama_create(&work.model, live, film, VIEW_WIDTH, error) &&
        page_create(&work.sheet, VIEW_WIDTH, work.model.seen.height / SAMPLES_PER_PIXEL, error);
    if (done) {
        work.metres_per_pixel = SAMPLES_PER_PIXEL / work.model.seen.view.scale;
        surface_paint(&work.sheet.image, work.sheet.view, diorama_shade, &work.model);
        draw_ways(&work);
        label_story(&work, story);
        label_bodies(&work);
        page_draw_labels(&work.sheet);
        draw_margins(&work, scene_path);
        done = canvas_write_png(&work.sheet.image, file, error);
    }
    page_free(&work.sheet);
    diorama_free(&work.model);
    return done;
}
