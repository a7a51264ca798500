/* JSON text to a tree, with errors that a person can act on. */
#ifndef TOOL_JSON_TEXT_H
#define TOOL_JSON_TEXT_H

#include <jansson.h>

#include "support/problem.h"

typedef struct json_list_limit {
    const char *key; /* at any depth */
    size_t most;     /* items */
} json_list_limit;

typedef struct json_limits {
    int nesting;                  /* arrays and objects within one another */
    const json_list_limit *lists; /* ends in a null key; may be null */
} json_limits;

/* Every number becomes a real. A failure gives null, and a message that starts with the line. */
json_t *json_text_parse(const char *text, size_t size, size_t flags, json_limits limits,
                        problem *error);

#endif
