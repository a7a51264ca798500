/* A value in a scene file that knows its key path, so that a mistake can be pointed at.
 * Each reader leaves its target alone, and succeeds, if the value is absent. */
#ifndef TOOL_FIELD_H
#define TOOL_FIELD_H

#include <jansson.h>

#include "support/problem.h"

typedef struct field {
    json_t *value; /* null if absent */
    const struct field *parent;
    const char *key; /* null for an item of a list */
    size_t index;
    problem *error;
} field;

/* The parent must outlive the result. */
field field_member(const field *object, const char *key);
field field_item(const field *list, size_t index);

/* Puts the key path before the message. */
void field_locate_problem(field place);
#define FIELD_PROBLEM(place, ...)                                                                  \
    (problem_write((place).error, __VA_ARGS__), field_locate_problem(place), false)

bool field_require(field place);

/* An object with no keys but `keys`, which ends in null, and the character settings if asked. */
bool field_check_keys(field object, const char *const *keys, bool with_settings);
bool field_read_list(field list, size_t limit, uint32_t *count);

bool field_read_bool(field place, bool *flag);
bool field_read_number(field place, double min, double max, double *number);
bool field_read_positive(field place, double max, double *number);
bool field_read_whole(field place, double min, double max, uint64_t *whole);
bool field_read_text(field place, const char **text);

/* The index of one of `words`, which ends in null. */
bool field_read_word(field place, const char *const *words, uint32_t *index);

/* `shape` shows what is expected, such as "[radius, height]". */
bool field_read_numbers(field list, const char *shape, size_t count, double limit, double *numbers);
bool field_read_vector(field list, double limit, amble_vec3 *vector);

/* Of any length but zero; gives it at unit length. */
bool field_read_direction(field list, amble_vec3 *direction);

#endif
