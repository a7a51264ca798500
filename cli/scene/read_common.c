/* What bodies, characters, inputs and the scene itself read alike. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "scene/reader.h"

double tick_at(const scene *script, double seconds) {
    /* 0.1 s at 30 Hz is tick 3, though the product is a hair over. */
    return ceil(seconds * script->tick_rate - 1e-6);
}

static bool check_name(field place, const char *name) {
    if (strlen(name) > SCENE_MAX_NAME) {
        return FIELD_PROBLEM(place, "longer than the limit of %d bytes", SCENE_MAX_NAME);
    }
    for (const char *at = name; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '\x7f') {
            return FIELD_PROBLEM(place, "must not hold a line break, tab or other control code");
        }
    }
    return true;
}

bool read_name(scene_reader *reader, field owner, const char *kind, bool traced, char **name) {
    char numbered[40];
    (void)snprintf(numbered, sizeof numbered, "%s%zu", kind, owner.index);
    const char *text = numbered;
    const field place = field_member(&owner, "name");
    if (!field_read_text(place, &text) || !check_name(place, text)) {
        return false;
    }
    if (traced && json_object_get(reader->traced_names, text)) {
        return FIELD_PROBLEM(place,
                             "the name \"%s\" is used twice; each character and moving body needs "
                             "its own, to be told apart in the trace",
                             text);
    }
    *name = strdup(text);
    return (*name && (!traced || json_object_set(reader->traced_names, text, json_true()) == 0)) ||
           OUT_OF_MEMORY(owner.error);
}

bool read_gravity(field place, scene_gravity *gravity) {
    if (!json_is_object(place.value)) {
        gravity->towards_point = gravity->towards_point && !place.value;
        return field_read_vector(place, MAX_ACCELERATION, &gravity->vector);
    }
    static const char *const keys[] = {"towards", "strength", NULL};
    const field towards = field_member(&place, "towards");
    *gravity = (scene_gravity){.towards_point = true, .strength = 9.81};
    return field_check_keys(place, keys, false) && field_require(towards) &&
           field_read_vector(towards, AMBLE_MAX_COORDINATE, &gravity->vector) &&
           field_read_number(field_member(&place, "strength"), -MAX_ACCELERATION, MAX_ACCELERATION,
                             &gravity->strength);
}
