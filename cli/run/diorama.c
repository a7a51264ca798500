#include "run/diorama.h"

#include "algebra/vector.h"
#include "picture/solids.h"

#define ELEVATION 0.52     /* of the viewpoint, as a slope */
#define SIDEWAYS 0.3       /* the same for its turn away from square on */
#define FRAME_MARGIN 2.4   /* m round each way: a character's height and a little */
#define GHOST_SPACING 1.5  /* m between the places where a character is drawn */
#define GHOSTS 11U         /* of all characters together */
#define SCENERY_SHARE 0.75 /* a body larger than this share of the action may be cropped */
#define FLUSH 1e-3         /* m; a volume's face this near a solid one does not tint it */
enum { SHADOW_SAMPLES = 2400, MIN_HEIGHT = 420, MAX_HEIGHT = 1000 };

typedef struct brush {
    surface *target;
    color paint;
    bool cut_away;
} brush;

typedef struct framing {
    const camera *view;
    amble_bounds bounds; /* as the camera measures */
} framing;

static void paint_triangle(void *context, const amble_vec3 corners[3]) {
    const brush *with = context;
    surface_draw(with->target, corners, with->paint, with->cut_away);
}

static void draw_character(surface *target, const scene *script, uint32_t character,
                           amble_pose foot, double height, color paint) {
    const amble_character_def *def = &script->characters[character].def;
    static const scene_shape_kind kinds[] = {[AMBLE_CHARACTER_CAPSULE] = SCENE_CAPSULE,
                                             [AMBLE_CHARACTER_CYLINDER] = SCENE_CYLINDER,
                                             [AMBLE_CHARACTER_BOX] = SCENE_BOX};
    scene_shape shape = {kinds[def->shape], .size = {2 * def->radius, height, 2 * def->radius},
                         .radius = def->radius, .height = height};
    const amble_vec3 middle = vector_add(def->center_offset, vector_make(0, height / 2, 0));
    foot.position = vector_add(foot.position, rotation_apply(foot.rotation, middle));
    if (def->length > 0) {
        shape.height = def->length;
        foot.rotation = rotation_multiply(foot.rotation, rotation_about(vector_make(1, 0, 0), 90));
    }
    brush with = {target, paint, false};
    solid_visit(script, &shape, foot, paint_triangle, &with);
}

static void draw_ghosts(const diorama *model, surface *target, uint32_t character) {
    const scene *script = model->live->script;
    const track *way = &model->film->characters[character];
    const size_t count = 1 + GHOSTS / script->character_count;
    const amble_vec3 end = way->points[way->count - 1].pose.position;
    amble_vec3 latest = end;
    for (size_t ghost = 0; ghost < count; ghost++) {
        const track_point *point = &way->points[ghost * way->count / count];
        if (vector_distance(point->pose.position, latest) > GHOST_SPACING &&
            vector_distance(point->pose.position, end) > GHOST_SPACING) {
            draw_character(target, script, character, point->pose, point->height,
                           color_mix(COLOR_CHARACTER, COLOR_WHITE, 0.5));
            latest = point->pose.position;
        }
    }
}

color diorama_body_color(const scene_body *body) {
    static const color sensor_paints[] = {[AMBLE_VOLUME_NONE] = COLOR_SENSOR,
                                          [AMBLE_VOLUME_WATER] = COLOR_WATER,
                                          [AMBLE_VOLUME_LADDER] = COLOR_LADDER};
    static const color paints[] = {[AMBLE_BODY_STATIC] = COLOR_FIXED,
                                   [AMBLE_BODY_KINEMATIC] = COLOR_KINEMATIC,
                                   [AMBLE_BODY_DYNAMIC] = COLOR_DYNAMIC};
    if (body->sensor) {
        return sensor_paints[body->volume];
    }
    if (body->one_way) {
        return COLOR_ONE_WAY;
    }
    const bool belt = body->kind == AMBLE_BODY_STATIC && vector_length(body->surface_velocity) > 0;
    return belt ? COLOR_KINEMATIC : paints[body->kind];
}

static void draw_body(const scene *script, const scene_body *body, surface *target) {
    brush with = {target, diorama_body_color(body), body->shape.from_file};
    solid_visit(script, &body->shape, scene_body_start_pose(body), paint_triangle, &with);
}

static void draw_solids(const diorama *model, surface *target) {
    const scene *script = model->live->script;
    for (uint32_t i = 0; i < script->body_count; i++) {
        if (!script->bodies[i].sensor) {
            draw_body(script, &script->bodies[i], target);
        }
    }
    for (uint32_t i = 0; i < script->character_count; i++) {
        const amble_character_state state = stage_character_state(model->live, i);
        draw_character(target, script, i, (amble_pose){state.position, state.rotation},
                       state.height, COLOR_CHARACTER);
        if (i < RECORDED_TRACKS) {
            draw_ghosts(model, target, i);
        }
    }
}

static void frame_triangle(void *context, const amble_vec3 corners[3]) {
    framing *frame = context;
    for (size_t i = 0; i < 3; i++) {
        aabb_include(&frame->bounds, camera_measure(frame->view, corners[i]));
    }
}

static amble_bounds grow(amble_bounds bounds, double margin) {
    const amble_vec3 step = {margin, margin, margin};
    return (amble_bounds){vector_subtract(bounds.min, step), vector_add(bounds.max, step)};
}

static amble_bounds measure_ways(const diorama *model, const camera *view) {
    amble_bounds bounds = aabb_empty();
    for (uint32_t i = 0; i < model->live->script->character_count; i++) {
        aabb_include(&bounds, camera_measure(view, stage_character_state(model->live, i).position));
        for (size_t j = 0; i < RECORDED_TRACKS && j < model->film->characters[i].count; j++) {
            aabb_include(&bounds,
                         camera_measure(view, model->film->characters[i].points[j].pose.position));
        }
    }
    return grow(bounds, FRAME_MARGIN);
}

/* The characters' ways, and the bodies near them that are not mere scenery, such as a vast floor.
 */
static amble_bounds measure_action(const diorama *model, const camera *view) {
    const scene *script = model->live->script;
    amble_bounds bounds = measure_ways(model, view);
    const double size = vector_distance(bounds.min, bounds.max);
    const amble_vec3 middle = vector_mix(bounds.min, bounds.max, 0.5);
    for (uint32_t i = 0; i < script->body_count; i++) {
        framing frame = {view, aabb_empty()};
        solid_visit(script, &script->bodies[i].shape, scene_body_start_pose(&script->bodies[i]),
                    frame_triangle, &frame);
        const amble_bounds body = grow(frame.bounds, FRAME_MARGIN / 4);
        if (script->character_count == 0 ||
            (vector_distance(body.min, body.max) < SCENERY_SHARE * size &&
             vector_distance(vector_mix(body.min, body.max, 0.5), middle) < size)) {
            aabb_include(&bounds, body.min);
            aabb_include(&bounds, body.max);
        }
    }
    return bounds.min.x <= bounds.max.x ? bounds : grow((amble_bounds){0}, FRAME_MARGIN);
}

static camera look_level(amble_vec3 up) {
    const amble_vec3 across = fabs(up.x) < 0.9 ? vector_make(1, 0, 0) : vector_make(0, 1, 0);
    return camera_look(vector_cross(across, up), up);
}

/* Looks across the longer side of the action, from above and a little to the left. */
static camera choose_viewpoint(const diorama *model) {
    const amble_vec3 up = model->up;
    const camera level_view = look_level(up);
    const amble_bounds bounds = measure_action(model, &level_view);
    const bool deep = bounds.max.z - bounds.min.z > 1.3 * (bounds.max.x - bounds.min.x);
    const amble_vec3 back = deep ? vector_scale(level_view.right, -1) : level_view.back;
    const amble_vec3 aside = vector_add_scaled(back, vector_cross(back, up), SIDEWAYS);
    return camera_look(vector_add_scaled(aside, up, ELEVATION), up);
}

static amble_vec3 find_up(const scene *script) {
    const amble_vec3 up = vector_unit(vector_scale(script->gravity.vector, -1));
    return script->gravity.towards_point || vector_length(up) == 0 ? vector_make(0, 1, 0) : up;
}

/* The sun's view covers all that the viewer's does, however far that reaches into the scene. */
static bool cast_shadows(diorama *model, problem *error) {
    const camera *view = &model->seen.view;
    const amble_vec3 side = vector_add_scaled(vector_scale(view->back, 0.55), view->right, 0.45);
    model->light = vector_unit(vector_add(model->up, side));
    camera sun = camera_look(model->light, view->up);
    sun.centre = view->centre;
    amble_bounds bounds = grow((amble_bounds){0}, FRAME_MARGIN);
    const int stride = 8;
    for (int y = 0; y < model->seen.height; y += stride) {
        for (int x = 0; x < model->seen.width; x += stride) {
            if (isfinite(surface_get(&model->seen, x, y).height)) {
                aabb_include(&bounds, camera_measure(&sun, surface_unproject(&model->seen, x, y)));
            }
        }
    }
    camera_frame(&sun, grow(bounds, 1), SHADOW_SAMPLES, SHADOW_SAMPLES);
    if (!surface_create(&model->lit, &sun, SHADOW_SAMPLES, SHADOW_SAMPLES, error)) {
        return false;
    }
    draw_solids(model, &model->lit);
    return true;
}

static bool draw_volumes(diorama *model, problem *error) {
    const scene *script = model->live->script;
    const surface *seen = &model->seen;
    for (uint32_t i = 0; i < script->body_count; i++) {
        if (script->bodies[i].volume == AMBLE_VOLUME_NONE) {
            continue;
        }
        if (!model->volumes.samples &&
            !surface_create(&model->volumes, &seen->view, seen->width, seen->height, error)) {
            return false;
        }
        draw_body(script, &script->bodies[i], &model->volumes);
    }
    return true;
}

/* Level ground is chequered in whole metres, or tens of them from afar, to show the scale. */
static void lay_squares(diorama *model, double scale) {
    const double side = fmax(1, pow(10, ceil(log10(20 / scale))));
    const camera plan = look_level(model->up);
    model->squares[0] = vector_scale(plan.right, 1 / side);
    model->squares[1] = vector_scale(plan.back, 1 / side);
}

bool diorama_create(diorama *model, const stage *live, const recording *film, int width,
                    problem *error) {
    *model = (diorama){.live = live, .film = film, .up = find_up(live->script)};
    camera view = choose_viewpoint(model);
    const amble_bounds bounds = measure_action(model, &view);
    const double shape = (bounds.max.y - bounds.min.y) / (bounds.max.x - bounds.min.x);
    const int height = (int)fmin(fmax(width * shape, MIN_HEIGHT), MAX_HEIGHT);
    camera_frame(&view, bounds, SAMPLES_PER_PIXEL * width, SAMPLES_PER_PIXEL * height);
    if (!surface_create(&model->seen, &view, SAMPLES_PER_PIXEL * width, SAMPLES_PER_PIXEL * height,
                        error)) {
        return false;
    }
    lay_squares(model, view.scale);
    draw_solids(model, &model->seen);
    return draw_volumes(model, error) && cast_shadows(model, error);
}

void diorama_free(diorama *model) {
    surface_free(&model->seen);
    surface_free(&model->lit);
    surface_free(&model->volumes);
}

static double find_sunlight(const diorama *model, amble_vec3 point, amble_vec3 normal) {
    /* Lifted off the surface, or it would shade itself. */
    const double texel = 1 / model->lit.view.scale;
    const amble_vec3 seen =
        surface_project(&model->lit, vector_add_scaled(point, normal, 3 * texel));
    int open = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            open += surface_get(&model->lit, seen.x + x, seen.y + y).height < seen.z + texel;
        }
    }
    return open / 9.0 * fmax(vector_dot(normal, model->light), 0);
}

static bool on_dark_square(const diorama *model, amble_vec3 point) {
    const double squares =
        floor(vector_dot(point, model->squares[0])) + floor(vector_dot(point, model->squares[1]));
    return floor(squares / 2) != squares / 2;
}

static color shade_solid(const diorama *model, int x, int y) {
    const sample at = surface_get(&model->seen, x, y);
    if (isinf(at.height)) {
        return color_mix(0xd5e3f1, 0xeef2f4, (double)y / model->seen.height);
    }
    const amble_vec3 normal = sample_normal(&at);
    const amble_vec3 point = surface_unproject(&model->seen, x, y);
    const double skyward = vector_dot(normal, model->up);
    const bool dark = at.paint == COLOR_FIXED && skyward > 0.99 && on_dark_square(model, point);
    const double light = 0.55 + 0.12 * skyward + 0.38 * find_sunlight(model, point, normal);
    const color shaded = color_mix(0x232f52, at.paint, light * (dark ? 0.965 : 1));
    return color_mix(shaded, COLOR_INK, 0.4 * surface_edge(&model->seen, x, y));
}

color diorama_shade(const void *context, int x, int y) {
    const diorama *model = context;
    const color solid = shade_solid(model, x, y);
    const sample volume = surface_get(&model->volumes, x, y);
    if (volume.height <= surface_get(&model->seen, x, y).height + FLUSH) {
        return solid;
    }
    const double skyward = fabs(vector_dot(sample_normal(&volume), model->up));
    return color_mix(solid, volume.paint, 0.45 - 0.15 * skyward);
}
