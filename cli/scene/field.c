#include "scene/field.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "algebra/vector.h"
#include "amble/character.h"
#include "support/suggest.h"

field field_member(const field *object, const char *key) {
    return (field){json_object_get(object->value, key), object, key, 0, object->error};
}

field field_item(const field *list, size_t index) {
    return (field){json_array_get(list->value, index), list, NULL, index, list->error};
}

static void append_path(const field *place, char *text, size_t size) {
    if (!place->parent) {
        return;
    }
    append_path(place->parent, text, size);
    const size_t used = strlen(text);
    if (place->key) {
        (void)snprintf(text + used, size - used, "%s%s", used ? "." : "", place->key);
    } else {
        (void)snprintf(text + used, size - used, "[%zu]", place->index);
    }
}

void field_locate_problem(field place) {
    char path[200] = "";
    append_path(&place, path, sizeof path);
    if (path[0]) {
        problem_write_prefix(place.error, "%s", path);
    }
}

static bool refuse_type(field place, const char *expected) {
    const json_t *value = place.value;
    if (json_is_string(value)) {
        return FIELD_PROBLEM(place, "expected %s, but found the text \"%.40s\"", expected,
                             json_string_value(value));
    }
    if (json_is_array(value)) {
        return FIELD_PROBLEM(place, "expected %s, but found a list of %zu", expected,
                             json_array_size(value));
    }
    return FIELD_PROBLEM(place, "expected %s, but found %s", expected,
                         json_is_object(value)   ? "an object"
                         : json_is_number(value) ? "a number"
                         : json_is_null(value)   ? "null"
                         : json_is_true(value)   ? "true"
                                                 : "false");
}

bool field_require(field place) {
    return place.value || FIELD_PROBLEM(place, "this key is required");
}

/* Stops at `key` itself if it is known; otherwise offers every known key to `best`, if given. */
static bool find_key(const char *key, const char *const *keys, bool with_settings,
                     suggestion *best) {
    for (uint32_t setting = 0;;) {
        const amble_setting *next =
            !*keys && with_settings
                ? amble_character_def_setting(setting++, sizeof(amble_character_def))
                : NULL;
        const char *known = *keys ? *keys++ : next ? next->name : NULL;
        if (!known || strcmp(key, known) == 0) {
            return known != NULL;
        }
        if (best) {
            suggestion_offer(best, known);
        }
    }
}

bool field_check_keys(field object, const char *const *keys, bool with_settings) {
    if (!json_is_object(object.value)) {
        return refuse_type(object, "an object in braces");
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object.value, key, value) {
        if (!find_key(key, keys, with_settings, NULL)) {
            suggestion best = {.typed = key};
            find_key(key, keys, with_settings, &best);
            return FIELD_PROBLEM(field_member(&object, key),
                                 "unknown key \"%.60s\"; did you mean \"%s\"?", key, best.nearest);
        }
    }
    return true;
}

bool field_read_list(field list, size_t limit, uint32_t *count) {
    if (list.value && !json_is_array(list.value)) {
        return refuse_type(list, "a list in square brackets");
    }
    if (json_array_size(list.value) > limit) {
        return FIELD_PROBLEM(list, "%zu items are more than the limit of %zu",
                             json_array_size(list.value), limit);
    }
    *count = (uint32_t)json_array_size(list.value);
    return true;
}

bool field_read_bool(field place, bool *flag) {
    if (!json_is_boolean(place.value)) {
        return !place.value || refuse_type(place, "true or false");
    }
    *flag = json_is_true(place.value);
    return true;
}

bool field_read_number(field place, double min, double max, double *number) {
    if (!json_is_number(place.value)) {
        return !place.value || refuse_type(place, "a number");
    }
    const double value = json_number_value(place.value);
    if (value < min) {
        return min == 0 ? FIELD_PROBLEM(place, "%.15g is negative; it must be 0 or more", value)
                        : FIELD_PROBLEM(place, "%.15g is below the limit of %.15g", value, min);
    }
    if (value > max) {
        return FIELD_PROBLEM(place, "%.15g is above the limit of %.15g", value, max);
    }
    *number = value;
    return true;
}

bool field_read_positive(field place, double max, double *number) {
    if (json_is_number(place.value) && json_number_value(place.value) <= 0) {
        return FIELD_PROBLEM(place, "must be positive, but is %g", json_number_value(place.value));
    }
    return field_read_number(place, 1e-9, max, number);
}

bool field_read_whole(field place, double min, double max, uint64_t *whole) {
    double number = 0;
    if (!place.value || !field_read_number(place, min, max, &number)) {
        return !place.value;
    }
    *whole = (uint64_t)number;
    return number == floor(number) || FIELD_PROBLEM(place, "%g is not a whole number", number);
}

bool field_read_text(field place, const char **text) {
    if (!json_is_string(place.value)) {
        return !place.value || refuse_type(place, "text in quotes");
    }
    *text = json_string_value(place.value);
    return (*text)[0] || FIELD_PROBLEM(place, "must not be empty");
}

bool field_read_word(field place, const char *const *words, uint32_t *index) {
    char expected[100] = "";
    for (uint32_t i = 0; words[i]; i++) {
        if (json_is_string(place.value) &&
            strcasecmp(json_string_value(place.value), words[i]) == 0) {
            *index = i;
            return true;
        }
        const size_t used = strlen(expected);
        (void)snprintf(expected + used, sizeof expected - used, "%s\"%s\"", i ? " or " : "",
                       words[i]);
    }
    return !place.value || refuse_type(place, expected);
}

bool field_read_numbers(field list, const char *shape, size_t count, double limit,
                        double *numbers) {
    if (json_array_size(list.value) != count) {
        return !list.value || refuse_type(list, shape);
    }
    for (size_t i = 0; i < count; i++) {
        if (!field_read_number(field_item(&list, i), -limit, limit, &numbers[i])) {
            return false;
        }
    }
    return true;
}

bool field_read_vector(field list, double limit, amble_vec3 *vector) {
    double numbers[3] = {vector->x, vector->y, vector->z};
    const bool done = field_read_numbers(list, "[x, y, z]", 3, limit, numbers);
    *vector = vector_make(numbers[0], numbers[1], numbers[2]);
    return done;
}

bool field_read_direction(field list, amble_vec3 *direction) {
    if (!list.value || !field_read_vector(list, AMBLE_MAX_COORDINATE, direction)) {
        return !list.value;
    }
    const double length = vector_length(*direction);
    *direction = vector_unit(*direction);
    return length > 1e-100 || FIELD_PROBLEM(list, "a direction must not be zero");
}
