/* Turns a character's list of changes into one complete input for each tick that has any. */
#include "algebra/vector.h"
#include "scene/reader.h"
#include "support/array.h"

#define MAX_FORCE 1e9 /* N or N s */

typedef struct cue {
    double at; /* s */
    uint32_t index;
} cue;

static int compare_cues(const void *first, const void *second) {
    const cue *a = first;
    const cue *b = second;
    return a->at != b->at ? (a->at > b->at) - (a->at < b->at)
                          : (a->index > b->index) - (a->index < b->index);
}

static bool read_cues(const field *list, uint32_t count, cue *cues) {
    static const char *const keys[] = {
        "at",      "move", "forward",     "look",         "force",   "height",
        "gravity", "up",   "jump",        "release_jump", "impulse", "teleport",
        "launch",  "mode", "root_motion", "drop_through", NULL};
    for (uint32_t i = 0; i < count; i++) {
        const field item = field_item(list, i);
        cues[i].index = i;
        if (!field_check_keys(item, keys, false) ||
            !field_read_number(field_member(&item, "at"), 0, 1e15, &cues[i].at)) {
            return false;
        }
    }
    qsort(cues, count, sizeof *cues, compare_cues);
    return true;
}

static bool read_press(field place, amble_bool *pressed) {
    bool flag = false;
    const bool done = field_read_bool(place, &flag);
    *pressed = *pressed || flag;
    return done;
}

static bool read_command(const field *item, double radius, amble_command *command) {
    const field height = field_member(item, "height");
    return field_read_vector(field_member(item, "move"), AMBLE_MAX_SPEED, &command->move) &&
           field_read_vector(field_member(item, "look"), AMBLE_MAX_COORDINATE, &command->look) &&
           field_read_number(field_member(item, "forward"), -AMBLE_MAX_SPEED, AMBLE_MAX_SPEED,
                             &command->forward) &&
           read_press(field_member(item, "jump"), &command->jump) &&
           read_press(field_member(item, "release_jump"), &command->release_jump) &&
           field_read_number(height, 0, 1000, &command->height) &&
           (command->height == 0 || command->height >= 2 * radius ||
            FIELD_PROBLEM(height, "%g m is less than two radii, with a radius of %g m",
                          command->height, radius));
}

static bool read_mode(field place, scene_input *input) {
    static const char *const words[] = {"walk", "fly", NULL};
    static const amble_mode modes[] = {AMBLE_MODE_WALK, AMBLE_MODE_FLY};
    uint32_t word = 0;
    const bool done = field_read_word(place, words, &word);
    if (place.value) {
        input->has_mode = true;
        input->mode = modes[word];
    }
    return done;
}

static bool read_root_motion(field place, scene_input *input) {
    if (!place.value) {
        return true;
    }
    input->has_root_motion = !json_is_null(place.value);
    return !input->has_root_motion ||
           field_read_vector(place, AMBLE_MAX_SPEED, &input->root_motion);
}

static bool read_abilities(const field *item, scene_input *input) {
    const field launch = field_member(item, "launch");
    bool drops = false;
    const bool done = field_read_vector(launch, AMBLE_MAX_SPEED, &input->launch) &&
                      field_read_bool(field_member(item, "drop_through"), &drops) &&
                      read_mode(field_member(item, "mode"), input) &&
                      read_root_motion(field_member(item, "root_motion"), input);
    input->has_launch = input->has_launch || launch.value;
    input->drop_through = input->drop_through || drops;
    return done;
}

static bool read_change(const field *item, double radius, scene_input *input) {
    const field teleport = field_member(item, "teleport");
    const field gravity = field_member(item, "gravity");
    const field up = field_member(item, "up");
    input->has_teleport = input->has_teleport || teleport.value;
    input->has_gravity = input->has_gravity || gravity.value;
    input->has_up = input->has_up || up.value;
    amble_vec3 impulse = {0};
    const bool done = read_command(item, radius, &input->command) &&
                      field_read_vector(field_member(item, "force"), MAX_FORCE, &input->force) &&
                      field_read_vector(field_member(item, "impulse"), MAX_FORCE, &impulse) &&
                      field_read_vector(teleport, AMBLE_MAX_COORDINATE, &input->teleport) &&
                      field_read_vector(up, AMBLE_MAX_COORDINATE, &input->up) &&
                      read_gravity(gravity, &input->gravity) && read_abilities(item, input);
    input->impulse = vector_add(input->impulse, impulse);
    return done;
}

static bool merge_cues(const scene *script, const field *list, const cue *cues, uint32_t count,
                       scene_character *character) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t tick = (uint32_t)fmin(tick_at(script, cues[i].at), UINT32_MAX);
        scene_input input = scene_input_at(character, tick);
        const field item = field_item(list, cues[i].index);
        if (!read_change(&item, character->def.radius, &input)) {
            return false;
        }
        if (i == 0 || character->inputs[character->input_count - 1].tick != tick) {
            character->input_count++;
        }
        character->inputs[character->input_count - 1] = input;
    }
    return true;
}

bool read_inputs(const scene *script, field list, scene_character *character) {
    uint32_t count = 0;
    if (!field_read_list(list, SCENE_MAX_INPUTS, &count)) {
        return false;
    }
    cue *cues = array_create(count, sizeof *cues);
    character->inputs = array_create(count, sizeof *character->inputs);
    const bool done = ((cues && character->inputs) || OUT_OF_MEMORY(list.error)) &&
                      read_cues(&list, count, cues) &&
                      merge_cues(script, &list, cues, count, character);
    free(cues);
    return done;
}
