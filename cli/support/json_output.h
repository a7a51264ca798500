/* The one object that `--json` prints. */
#ifndef TOOL_JSON_OUTPUT_H
#define TOOL_JSON_OUTPUT_H

#include <jansson.h>
#include <stdio.h>

#include "support/problem.h"

/* Null in place of a number that is not finite. */
json_t *json_output_number(double number);
json_t *json_output_vector(amble_vec3 vector);

/* Sixteen hexadecimal digits, since JSON numbers lose bits. */
json_t *json_output_hash(uint64_t hash);

/* Prints a line and frees the object. A null object means that memory ran out. */
bool json_output_print(FILE *out, json_t *object, problem *error);

#endif
