/* JSON text to a tree, with errors that a person can act on. */
#ifndef TOOL_JSON_TEXT_H
#define TOOL_JSON_TEXT_H

#include <jansson.h>

#include "support/problem.h"

/* Every number becomes a real. A failure gives null, and a message that starts with the line. */
json_t *json_text_parse(const char *text, size_t size, size_t flags, int max_nesting,
                        problem *error);

#endif
