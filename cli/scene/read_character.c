#include "algebra/vector.h"
#include "scene/reader.h"

/* Null for a setting that is only ever a number. */
static const char *const *words_for(const amble_setting *setting) {
    static const char *const face_modes[] = {"motion", "look", "neither", NULL};
    static const char *const shapes[] = {"capsule", "cylinder", "box", NULL};
    static const char *const anchors[] = {"foot", "center", "head", NULL};
    switch (setting->offset) {
    case offsetof(amble_character_def, face_mode):
        return face_modes;
    case offsetof(amble_character_def, shape):
        return shapes;
    case offsetof(amble_character_def, resize_anchor):
        return anchors;
    default:
        return NULL;
    }
}

static bool read_count(field place, const amble_setting *setting, uint32_t *value) {
    if (words_for(setting) && !json_is_number(place.value)) {
        return field_read_word(place, words_for(setting), value);
    }
    if (setting->type == AMBLE_SETTING_BOOL) {
        bool flag = false;
        const bool done = field_read_bool(place, &flag);
        *value = flag;
        return done;
    }
    uint64_t whole = 0;
    const bool done = field_read_whole(place, setting->min, setting->max, &whole);
    *value = (uint32_t)whole;
    return done;
}

static bool read_settings(const field *object, amble_character_def *def) {
    bool done = true;
    for (uint32_t i = 0; done && amble_character_def_setting(i, sizeof(amble_character_def)); i++) {
        const amble_setting *setting = amble_character_def_setting(i, sizeof(amble_character_def));
        const field place = field_member(object, setting->name);
        void *target = (char *)def + setting->offset;
        if (place.value) {
            done = setting->type == AMBLE_SETTING_DOUBLE
                       ? field_read_number(place, setting->min, setting->max, target)
                       : read_count(place, setting, target);
        }
    }
    return done;
}

static bool check_size(const field *object, const amble_character_def *def) {
    const bool lies = def->length > 0;
    const field place = field_member(object, lies ? "length" : "height");
    const double size = lies ? def->length : def->height;
    if (lies && def->shape != AMBLE_CHARACTER_CAPSULE) {
        return FIELD_PROBLEM(place, "only a capsule can lie down");
    }
    return size >= 2 * def->radius ||
           FIELD_PROBLEM(place, "%g m is less than two radii, with a radius of %g m", size,
                         def->radius);
}

static bool read_placing(const field *object, amble_character_def *def) {
    const field position = field_member(object, "position");
    return field_require(position) &&
           field_read_vector(position, AMBLE_MAX_COORDINATE, &def->position) &&
           field_read_direction(field_member(object, "facing"), &def->facing) &&
           field_read_direction(field_member(object, "up"), &def->up) &&
           field_read_vector(field_member(object, "center_offset"), AMBLE_MAX_SHAPE_COORDINATE,
                             &def->center_offset) &&
           field_read_vector(field_member(object, "plane_normal"), AMBLE_MAX_COORDINATE,
                             &def->plane_normal) &&
           field_read_whole(field_member(object, "layers"), 0, MAX_LAYER_BITS, &def->layers) &&
           field_read_whole(field_member(object, "mask"), 0, MAX_LAYER_BITS, &def->mask);
}

static bool ever_looks(const scene_character *character) {
    for (uint32_t i = 0; i < character->input_count; i++) {
        if (vector_length(character->inputs[i].command.look) > 0) {
            return true;
        }
    }
    return false;
}

bool read_character(scene_reader *reader, field object, scene_character *character) {
    static const char *const keys[] = {"name",          "position", "facing", "up",
                                       "center_offset", "layers",   "mask",   "input",
                                       "plane_normal",  NULL};
    amble_character_def *def = &character->def;
    amble_character_def_init(def, sizeof *def);
    if (!field_check_keys(object, keys, true) ||
        !read_name(reader, object, "character", true, &character->name) ||
        !read_placing(&object, def) || !read_settings(&object, def) || !check_size(&object, def) ||
        !read_inputs(reader->script, field_member(&object, "input"), character)) {
        return false;
    }
    if (!json_object_get(object.value, "face_mode") && ever_looks(character)) {
        def->face_mode = AMBLE_FACE_LOOK;
    }
    return true;
}
